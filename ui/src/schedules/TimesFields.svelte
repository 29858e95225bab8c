<script lang="ts">
  import Choice from "../common/Choice.svelte";
  import { cronOf, hasTimeOfDay, LAST_COMMON_DAY, PERIODS, type Timing } from "./cron";
  import type { Draft } from "./draft.svelte";
  import NextTimes from "./NextTimes.svelte";
  import { twoDigits } from "./time";

  const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
  const MISSED = [
    { value: "once", label: "Run once", description: "As soon as Reins can" },
    { value: "skip", label: "Skip", description: "Wait for the next time" },
  ] as const;

  let { draft }: { draft: Draft } = $props();
  const fields = $derived(draft.fields);
  const timing = $derived(fields.timing);
  const id = $props.id();

  /** The expression starts from what was chosen, which shows how one is written. */
  function choose(every: Timing["every"]): void {
    if (every === "cron") timing.cron = cronOf(timing);
    timing.every = every;
  }
</script>

{#snippet clock(part: "hour" | "minute", label: string, length: number)}
  <select class="input" aria-label={label} bind:value={timing[part]}>
    {#each { length }, number (number)}<option value={number}>{twoDigits(number)}</option>{/each}
  </select>
{/snippet}

<div class="field">
  <label for={id}>How often</label>
  <div class="inline sentence">
    <select {id} class="input" aria-label="How often" bind:value={() => timing.every, choose}>
      {#each PERIODS as period (period)}<option value={period}>Every {period}</option>{/each}
      <option value="cron">Cron expression</option>
    </select>
    {#if timing.every === "week"}
      <span class="inline">
        on
        <select class="input" aria-label="Day of the week" bind:value={timing.weekday}>
          {#each WEEKDAYS as name, index (name)}
            <option value={(index + 1) % WEEKDAYS.length}>{name}</option>
          {/each}
        </select>
      </span>
    {:else if timing.every === "month"}
      <span class="inline">
        on
        <select class="input" aria-label="Day of the month" bind:value={timing.day}>
          {#each { length: LAST_COMMON_DAY }, index (index)}
            <option value={index + 1}>day {index + 1}</option>
          {/each}
          <option value="last">the last day</option>
        </select>
      </span>
    {:else if timing.every === "cron"}
      <input
        class="input expression"
        aria-label="Cron expression"
        aria-describedby="{id}-hint"
        autocapitalize="off"
        autocomplete="off"
        spellcheck="false"
        bind:value={timing.cron}
      />
    {/if}
    {#if hasTimeOfDay(timing)}
      <span class="inline">
        at
        <span class="inline clock">
          {@render clock("hour", "Hour", 24)}:{@render clock("minute", "Minute", 60)}
        </span>
      </span>
    {/if}
  </div>
  {#if timing.every === "cron"}
    <p class="hint" id="{id}-hint">
      For experts. Its five parts are the minute, hour, day, month and day of the week.
    </p>
  {/if}
  <NextTimes cron={cronOf(timing)} zone={fields.kept.zone} />
</div>
<Choice
  legend="If the computer is off or asleep at that time"
  options={MISSED}
  bind:value={fields.missed}
/>

<style>
  .sentence {
    flex-wrap: wrap;
    white-space: nowrap;
  }

  select {
    width: auto;
  }

  .clock {
    gap: 3px;
  }

  .expression {
    flex: 1 1 140px;
    font-family: var(--font-mono);
  }
</style>
