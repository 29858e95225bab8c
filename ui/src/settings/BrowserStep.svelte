<script lang="ts">
  import BrowserSetup from "../browser/BrowserSetup.svelte";
  import { BrowserChoice } from "../browser/choice.svelte";
  import type { BrowserView } from "../protocol";
  import OnboardingPage from "./OnboardingPage.svelte";
  import StepButtons from "./StepButtons.svelte";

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
  <StepButtons onskip={onfinish}>
    <button class="button primary" disabled={choice.needsAddress} onclick={turnOn}>
      Turn the browser on
    </button>
  </StepButtons>
</OnboardingPage>
