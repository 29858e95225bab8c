<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import Monitor from "@lucide/svelte/icons/monitor";
  import BrowserSetup from "../browser/BrowserSetup.svelte";
  import { BrowserChoice } from "../browser/choice.svelte";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import DesktopChecks from "../desktop/DesktopChecks.svelte";
  import DesktopProblem from "../desktop/DesktopProblem.svelte";
  import { lacksPermission } from "../desktop/permission";
  import TakeBackKey from "../desktop/TakeBackKey.svelte";
  import Profiles from "../profiles/Profiles.svelte";
  import type { SessionView, SettingsView } from "../protocol";
  import { missingFrom } from "../state/nextSession";
  import { goToSession, shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import SwitchRow from "./SwitchRow.svelte";

  let { settings, session }: { settings: SettingsView; session: SessionView } = $props();
  const id = $props.id();
  const { browser, desktop } = $derived(settings);
  const missing = $derived(missingFrom(session, settings));
  const choice = new BrowserChoice(() => browser);
  const task = new Task();
  let desktopHeading: HTMLElement | undefined = $state();

  function showChecks(): void {
    desktopHeading?.focus({ preventScroll: true });
    desktopHeading?.scrollIntoView();
  }
</script>

<div class="stack">
  <div class="field top">
    <div class="switches">
      <SwitchRow
        icon={Globe}
        label="Let Reins use a browser"
        aria-describedby="{id}-timing"
        on={browser.enabled}
        onclick={() => choice.setEnabled(!browser.enabled)}
      />
      <SwitchRow
        icon={Monitor}
        label="Let Reins use the desktop"
        aria-describedby="{id}-{desktop.problem === null ? 'timing' : 'problem'}"
        on={desktop.enabled}
        disabled={desktop.problem !== null && !desktop.enabled}
        onclick={() => task.dispatch({ type: "setComputer", enabled: !desktop.enabled })}
      />
    </div>
    <p class="hint" id="{id}-timing">
      Turning one on applies from the next session. Turning it off applies at once.
    </p>
    <Failure message={task.error} />
    {#if desktop.problem !== null}<DesktopProblem
        id="{id}-problem"
        problem={desktop.problem}
      />{/if}
    {#if desktop.enabled && lacksPermission(desktop)}
      <Callout level="warning" role="status">
        Desktop control still needs permission from {desktop.system}.
        {#snippet actions()}
          <button class="button small" onclick={showChecks}>Show what is missing</button>
        {/snippet}
      </Callout>
    {/if}
    {#if missing.length > 0}
      <Callout level="warning" role="status">
        This session began without {missing.join(" or ")}.
        {#snippet actions()}
          <button class="button small" onclick={() => shell.report(goToSession(null))}>
            Start a new session
          </button>
        {/snippet}
      </Callout>
    {/if}
  </div>
  <section class="stack">
    <h3>Browser</h3>
    <BrowserSetup {browser} {choice} />
  </section>
  <section class="stack">
    <h3>Profiles</h3>
    <Profiles profiles={browser.profiles} />
  </section>
  <section class="stack">
    <h3 class="inline" tabindex="-1" bind:this={desktopHeading}>
      Desktop <span class="tag">{desktop.system}</span>
    </h3>
    <DesktopChecks system={desktop.system} checks={desktop.checks} />
    <TakeBackKey {desktop} />
  </section>
</div>

<style>
  .top {
    gap: 7px;
  }

  .switches {
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  section {
    gap: 12px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }

  h3 {
    outline: 0;
    scroll-margin-top: 12px;
    font-size: var(--text-body);
  }
</style>
