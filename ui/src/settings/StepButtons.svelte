<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    onskip: () => void;
    /** Why the way on is closed. */
    obstacle?: Snippet;
    children: Snippet;
  }

  let { onskip, obstacle, children }: Props = $props();
</script>

<div class="field bar">
  {@render obstacle?.()}
  <div class="inline">
    <button class="button quiet" onclick={onskip}>Skip</button>
    {@render children()}
  </div>
</div>

<style>
  /* The set-up can be taller than the window, and the way on should never be out of sight. */
  .bar {
    position: sticky;
    bottom: 0;
    gap: 10px;
    margin: -8px -4px -32px;
    padding: 12px 4px;
    border-top: 1px solid var(--line);
    background: var(--canvas);
  }

  .inline {
    justify-content: space-between;
  }

  .quiet {
    margin-left: -8px;
  }
</style>
