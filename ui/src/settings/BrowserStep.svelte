<script lang="ts">
  import { onMount } from "svelte";
  import BrowserSetup from "../browser/BrowserSetup.svelte";
  import { BrowserChoice } from "../browser/choice.svelte";
  import { obstacleOf } from "../browser/obstacle";
  import type { BrowserView } from "../protocol";
  import OnboardingPage from "./OnboardingPage.svelte";
  import StepButtons from "./StepButtons.svelte";

  let { browser, onfinish }: { browser: BrowserView; onfinish: () => void } = $props();
  const choice = new BrowserChoice(() => browser);

  // A newcomer starts on a choice that works, if there is one.
  onMount(() => {
    if (obstacleOf(browser) !== null && browser.problem === null) choice.mode = "headed";
  });

  async function turnOn(): Promise<void> {
    if (await choice.setEnabled(true)) onfinish();
  }
</script>

<OnboardingPage
  title="Choose a browser"
  why="Reins needs one to open pages, click and fill in forms for you. Settings has more choices, and you can change yours at any time."
>
  <BrowserSetup {browser} {choice} brief />
  <StepButtons onskip={onfinish}>
    <button class="button primary" disabled={choice.needsAddress} onclick={turnOn}>
      Turn the browser on
    </button>
  </StepButtons>
</OnboardingPage>
