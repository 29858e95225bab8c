<script lang="ts">
  import BrowserSetup from "../browser/BrowserSetup.svelte";
  import { BrowserChoice } from "../browser/choice.svelte";
  import type { BrowserView } from "../protocol";
  import OnboardingPage from "./OnboardingPage.svelte";

  let { browser, onfinish }: { browser: BrowserView; onfinish: () => void } = $props();
  const choice = new BrowserChoice(() => browser);

  async function turnOn(): Promise<void> {
    if (await choice.setEnabled(true)) onfinish();
  }
</script>

<OnboardingPage
  title="Choose a browser"
  why="Reins needs one to open pages, click and fill in forms for you. You can change this at any time in Settings."
>
  <BrowserSetup {browser} {choice} />
  <div class="inline buttons">
    <button class="button quiet" onclick={onfinish}>Skip</button>
    <button class="button primary" disabled={choice.needsAddress} onclick={turnOn}>
      Turn the browser on
    </button>
  </div>
</OnboardingPage>

<style>
  /* The set-up can be taller than the window, and the way on should never be out of sight. */
  .buttons {
    position: sticky;
    bottom: 0;
    justify-content: space-between;
    margin: -8px -4px -32px;
    padding: 12px 4px;
    border-top: 1px solid var(--line);
    background: var(--canvas);
  }

  .quiet {
    margin-left: -8px;
  }
</style>
