<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import Sheet from "../common/Sheet.svelte";
  import type { PendingAction } from "../protocol";
  import { schedules } from "../schedules/store.svelte";
  import WaitingRuns from "../schedules/WaitingRuns.svelte";
  import { shell } from "../state/shell.svelte";
  import PendingRow from "./PendingRow.svelte";

  let { pending, configError }: { pending: PendingAction[]; configError: string | null } = $props();
  /** Takes the focus from a row that goes. */
  let content: HTMLElement | undefined = $state();
</script>

<Sheet title="Inbox" onclose={shell.close}>
  <div class="stack" tabindex="-1" data-initial-focus bind:this={content}>
    {#if schedules.waiting.length > 0}<WaitingRuns runs={schedules.waiting} />{/if}
    {#if configError !== null}
      <Failure message={configError} />
    {:else if pending.length > 0}
      <p class="muted">
        A script may not publish, send or spend, so these wait for you. Review shows an approval
        card, and each runs at most once.
      </p>
      <ul class="rows" aria-label="Pending actions">
        {#each pending as action (action.id)}<PendingRow
            {action}
            ondismiss={() => content?.focus({ preventScroll: true })}
          />{/each}
      </ul>
    {:else if schedules.waiting.length === 0}
      <Placeholder icon={Inbox} title="Nothing is pending">
        When a scheduled run needs your answer, or a run from the command line would publish, send
        or spend, it waits here for you.
      </Placeholder>
    {/if}
  </div>
</Sheet>

<style>
  .stack {
    gap: 12px;
    outline: 0;
  }
</style>
