<script lang="ts">
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import { routines } from "../routines/store.svelte";

  let { primary = false }: { primary?: boolean } = $props();
</script>

<button class={["button", { primary }]} aria-haspopup="dialog" onclick={() => routines.record()}>
  <CircleDot size={14} /> Record a routine
</button>
