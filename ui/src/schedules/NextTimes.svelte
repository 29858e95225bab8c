<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import { Latest } from "../state/latest.svelte";
  import { dispatchSchedule } from "./store.svelte";
  import { timeInWords } from "./time";

  const TYPING_PAUSE_MS = 250;

  let { cron, zone }: { cron: string; zone: string | null } = $props();
  const latest = new Latest();
  const times = $derived(latest.reply?.type === "times" ? latest.reply : null);
  const isElsewhere = $derived(
    zone !== null && zone !== Intl.DateTimeFormat().resolvedOptions().timeZone,
  );

  $effect(() => {
    const command = { type: "checkTimes", cron, zone } as const;
    const timer = setTimeout(() => void latest.follow(dispatchSchedule(command)), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
</script>

{#if latest.error === null}
  <div class="hint" role="status" aria-label="Next times">
    {#if times}
      {#if isElsewhere}
        <p>It follows the clock in {zone}. The next times are by your own.</p>
      {/if}
      <div class="inline">
        Next:
        {#each times.next as at (at)}<span class="tag">{timeInWords(at)}</span>{/each}
      </div>
    {/if}
  </div>
{:else}
  <Failure message={latest.error} />
{/if}

<style>
  .hint {
    min-height: 20px;
  }

  .inline {
    flex-wrap: wrap;
    gap: 4px;
  }
</style>
