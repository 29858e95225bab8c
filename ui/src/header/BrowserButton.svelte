<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import type { BrowserView, SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { browserState } from "./browserState";

  let { session, browser }: { session: SessionView; browser: BrowserView } = $props();
  const { label, tone } = $derived(browserState(browser, session));
</script>

<button
  class="button quiet"
  aria-label={label}
  title={label}
  aria-haspopup="dialog"
  onclick={() => shell.open("browser")}
>
  <span class="globe {tone}"><Globe size={16} /></span>
  <span class="label">{label}</span>
</button>

<style>
  .globe {
    position: relative;
    display: flex;
  }

  .globe:not(.off)::after {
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

  .globe.attention::after {
    border-radius: 3px;
    background: var(--tan);
  }

  @container (max-width: 620px) {
    .label {
      display: none;
    }
  }
</style>
