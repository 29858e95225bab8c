<script lang="ts">
  import DesktopChecks from "../desktop/DesktopChecks.svelte";
  import type { DesktopView } from "../protocol";
  import OnboardingPage from "./OnboardingPage.svelte";
  import StepButtons from "./StepButtons.svelte";

  let {
    desktop,
    onskip,
    onnext,
  }: { desktop: DesktopView; onskip: () => void; onnext: () => void } = $props();
</script>

<OnboardingPage
  title="Let Reins see the screen"
  why="To work in apps other than the browser, Reins has to see them. Its screenshots are sent to your model. Skip this if the browser is all you need."
>
  <DesktopChecks
    system={desktop.system}
    checks={desktop.checks.filter(({ ability }) => ability === "screen")}
  />
  <StepButtons {onskip}>
    <button class="button primary" onclick={onnext}>Next</button>
  </StepButtons>
</OnboardingPage>
