<script lang="ts">
  import type Globe from "@lucide/svelte/icons/globe";
  import { shell } from "../state/shell.svelte";
  import type { ToolState } from "./toolState";

  let { icon: Icon, label, tone, note }: ToolState & { icon: typeof Globe } = $props();
</script>

<button
  class="button quiet"
  aria-label={label}
  title={note ?? label}
  aria-haspopup="dialog"
  onclick={() => shell.open("browser")}
>
  <span class="symbol {tone}"><Icon size={16} /></span>
  <span class="label">{label}</span>
</button>

<style>
  .symbol {
    position: relative;
    display: flex;
  }

  .symbol:not(.off)::after {
    position: absolute;
    right: -4px;
    bottom: -3px;
    width: 11px;
    height: 11px;
    border: 2px solid var(--canvas);
    border-radius: 50%;
    background: var(--accent);
    content: "";
  }

  .symbol.attention::after {
    border-radius: 3px;
    background: var(--tan);
  }

  @container (max-width: 820px) {
    .label {
      display: none;
    }
  }
</style>
