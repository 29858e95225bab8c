<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Item } from "../protocol";
  import BatchProgress from "./BatchProgress.svelte";
  import ResultsButton from "./ResultsButton.svelte";
  import { routines } from "./store.svelte";

  let { items }: { items: Item[] } = $props();

  // Until its card is answered, the counts are still those of the file before.
  const isUnapproved = $derived(
    items.some(
      (item) => item.type === "action" && item.tool === "routine.run" && item.status === "waiting",
    ),
  );
  const routine = $derived(routines.followed === null ? null : routines.named(routines.followed));
</script>

{#if routine?.rows && !isUnapproved}
  <div class="batch">
    <BatchProgress counts={routine.rows} name={routine.name}>
      <ResultsButton name={routine.name} />
      <button
        class="button quiet icon small"
        aria-label="Dismiss"
        onclick={() => (routines.followed = null)}
      >
        <X size={14} />
      </button>
    </BatchProgress>
  </div>
{/if}

<style>
  .batch {
    padding: 7px 6px 9px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }
</style>
