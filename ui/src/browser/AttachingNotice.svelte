<script lang="ts">
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import type { Attaching, ChromeView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import ChromeSteps from "./ChromeSteps.svelte";
  import { USE_WINDOW_HINT } from "./modes";

  interface Props {
    attaching: Attaching;
    chrome: ChromeView;
    /** A recording keeps to the browser that it was started in, whatever Settings say. */
    isRecording: boolean;
  }

  let { attaching, chrome, isRecording }: Props = $props();

  function useWindow(): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type: "setBrowser", enabled: true, mode: "headed" }));
  }
</script>

<div class="notice">
  <Callout level="warning" role="status">
    <div class="stack">
      <p>
        <strong>
          {attaching === "consent"
            ? `Press Allow in ${chrome.name}’s prompt.`
            : `Turn on remote debugging in ${chrome.name}.`}
        </strong>
        Reins waits up to 60 seconds.
      </p>
      {#if attaching === "debugging"}<ChromeSteps {chrome} />{/if}
      {#if !isRecording}<p>
          <button class="button small" title={USE_WINDOW_HINT} onclick={useWindow}>
            Use a separate window instead
          </button>
        </p>{/if}
    </div>
  </Callout>
</div>

<style>
  /* In a low window, the composer and its Stop button must stay in reach. */
  .notice {
    max-height: 56vh;
    overflow-y: auto;
  }

  .stack {
    gap: 9px;
    padding-bottom: 3px;
  }
</style>
