<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import type { ChromeView } from "../protocol";
  import { chromeStatus } from "./chromeStatus";
  import ChromeSteps from "./ChromeSteps.svelte";

  let { chrome }: { chrome: ChromeView } = $props();
  const { level, headline, advice, stepsDone } = $derived(chromeStatus(chrome));
</script>

<div class="stack">
  <Callout {level} role="status"><strong>{headline}</strong> {advice}</Callout>
  {#if stepsDone !== null}
    <ChromeSteps {chrome} />
    <p class="hint">
      While the box is ticked, any program on this computer can ask to control {chrome.name}. To
      turn debugging off again, untick it on the same page.
    </p>
  {/if}
</div>

<style>
  .stack {
    gap: 10px;
  }
</style>
