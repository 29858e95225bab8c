<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import { Task } from "../state/task.svelte";

  let { host, allowed }: { host: string; allowed: boolean } = $props();
  const task = new Task();
</script>

<div class="stack">
  {#if allowed}
    <p class="hint" role="status">{host} is allowed now, so a new try can reach it.</p>
  {:else}
    <Callout level="info">
      This is a private address, which Reins reaches only if you allow it.
      {#snippet actions()}
        <button class="button small" onclick={() => task.dispatch({ type: "allowHost", host })}>
          Allow {host}
        </button>
      {/snippet}
    </Callout>
    <Failure message={task.error} />
  {/if}
</div>

<style>
  .stack {
    gap: 6px;
  }
</style>
