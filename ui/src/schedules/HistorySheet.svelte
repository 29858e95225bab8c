<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Clock from "@lucide/svelte/icons/clock";
  import { onMount, tick, untrack } from "svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import { repeat } from "../common/repeat";
  import Sheet from "../common/Sheet.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { ScheduleView } from "../protocol";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { Latest } from "../state/latest.svelte";
  import { Task } from "../state/task.svelte";
  import { readHistory } from "./history";
  import OccurrenceRow from "./OccurrenceRow.svelte";
  import RunControls from "./RunControls.svelte";
  import Standing from "./Standing.svelte";
  import { schedules } from "./store.svelte";

  const LOOK_AGAIN_MS = 1000;

  let { schedule }: { schedule: ScheduleView } = $props();
  const latest = new Latest();
  const task = new Task();
  let list: HTMLElement | undefined = $state();
  let pages = 1;

  const routine = $derived(schedule.task.type === "routine" ? schedule.task.name : null);
  const last = $derived(JSON.stringify(schedule.last));
  const history = $derived(latest.reply?.type === "history" ? latest.reply : null);
  const isUnderWay = $derived(
    history?.occurrences.some(({ state }) => state === "waiting" || state === "running"),
  );

  const refresh = (): Promise<void> =>
    latest.follow(untrack(() => readHistory(schedule.id, pages)));

  // Only on opening: a later alert may come while nobody is looking.
  onMount(() => {
    if (schedule.alert !== null)
      void task.dispatchSchedule({ type: "dismissAlert", id: schedule.id });
  });

  // The core tells only of the last run, and an earlier one can be the one that is under way.
  $effect(() => {
    void last;
    if (isUnderWay) return repeat(refresh, LOOK_AGAIN_MS);
    void refresh();
  });

  /** The button moves past the earlier runs or goes, so the focus is put on the first of them. */
  async function showEarlier(): Promise<void> {
    const shown = history?.occurrences.length ?? 0;
    pages += 1;
    await refresh();
    await tick();
    list?.querySelectorAll<HTMLElement>(":scope > li")[shown]?.focus();
  }
</script>

<Sheet title="History of “{schedule.name}”" onclose={schedules.back}>
  <div class="stack">
    <div class="field" tabindex="-1" data-initial-focus><Standing {schedule} /></div>
    <Failure message={latest.error} />
    {#if history?.occurrences.length === 0}
      <Placeholder icon={Clock} title="It has not run yet">
        Each run is listed here, with what came of it.
      </Placeholder>
    {:else if history}
      <ul class="rows" aria-label="Runs" bind:this={list}>
        {#each history.occurrences as occurrence (occurrence.id)}
          <OccurrenceRow {occurrence} {routine} onretry={refresh} />
        {/each}
      </ul>
      {#if history.hasMore}
        <button class="button quiet small" onclick={showEarlier}>
          <ChevronDown size={13} /> Show earlier
        </button>
      {/if}
    {:else if latest.error === null}
      <Placeholder icon={Spinner} title="Reading the history…" />
    {/if}
    <SheetFoot>
      {#snippet notices()}<Failure message={task.error} />{/snippet}
      <button class="button small all" onclick={schedules.showList}>All schedules</button>
      <RunControls {schedule} {task} />
    </SheetFoot>
  </div>
</Sheet>

<style>
  .stack {
    gap: 12px;
  }

  .field {
    outline: 0;
  }

  .all {
    margin-right: auto;
  }
</style>
