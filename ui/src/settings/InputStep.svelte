<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import DesktopChecks from "../desktop/DesktopChecks.svelte";
  import DesktopProblem from "../desktop/DesktopProblem.svelte";
  import TakeBackKey from "../desktop/TakeBackKey.svelte";
  import type { DesktopView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import OnboardingPage from "./OnboardingPage.svelte";
  import StepButtons from "./StepButtons.svelte";

  let { desktop, onfinish }: { desktop: DesktopView; onfinish: () => void } = $props();
  const id = $props.id();
  const task = new Task();

  async function turnOn(): Promise<void> {
    if (await task.dispatch({ type: "setComputer", enabled: true })) onfinish();
  }
</script>

<OnboardingPage
  title="Let Reins use the keyboard and mouse"
  why="Reins clicks and types as you would, and asks before it acts. One key gives you control back."
>
  <DesktopChecks
    system={desktop.system}
    checks={desktop.checks.filter(({ ability }) => ability !== "screen")}
  />
  <TakeBackKey {desktop} />
  <StepButtons onskip={onfinish}>
    {#snippet obstacle()}
      {#if desktop.problem !== null}
        <DesktopProblem {id} problem={desktop.problem} />
      {:else}
        <Failure message={task.error} />
      {/if}
    {/snippet}
    <button
      class="button primary"
      aria-describedby={desktop.problem === null ? undefined : id}
      disabled={desktop.problem !== null}
      onclick={turnOn}
    >
      Turn desktop control on
    </button>
  </StepButtons>
</OnboardingPage>
