<script lang="ts">
  import Verbatim from "../common/Verbatim.svelte";
  import type { WaitingRun } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";

  let { runs }: { runs: WaitingRun[] } = $props();
  const id = $props.id();
</script>

<p class="muted">These scheduled runs go on once you answer.</p>
<ul class="rows" aria-label="Waiting runs">
  {#each runs as run, index (`${run.sessionId} ${run.id}`)}
    <li class="inline">
      <div id="{id}-{index}">
        <strong><Verbatim text={run.text} /></strong>
        <p class="hint">Schedule “{run.schedule}”</p>
      </div>
      <button
        class="button"
        aria-describedby="{id}-{index}"
        onclick={() => shell.report(goToSession(run.sessionId))}
      >
        Review
      </button>
    </li>
  {/each}
</ul>

<style>
  li {
    align-items: start;
    padding: 10px 12px;
  }

  div {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
