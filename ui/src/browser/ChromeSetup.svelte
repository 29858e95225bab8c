<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import type { BrowserView } from "../protocol";
  import { chromeStatus } from "./chromeStatus";
  import ChromeSteps from "./ChromeSteps.svelte";

  let { browser }: { browser: BrowserView } = $props();
  const { chrome } = $derived(browser);
  const { level, headline, advice, stepsDone } = $derived(
    chromeStatus(chrome, browser.program !== null),
  );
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
