<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import Switch from "../common/Switch.svelte";
  import type { BrowserMode, BrowserView, SessionView } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  const OPTIONS = [
    { value: "headed", label: "Window", description: "Watch it as it works" },
    { value: "headless", label: "Headless", description: "It works out of sight" },
  ] as const;

  let { browser, session }: { browser: BrowserView; session: SessionView } = $props();
  const task = new Task();
  let shownMode: BrowserMode = $derived(browser.mode);

  async function save(enabled: boolean, mode: BrowserMode): Promise<void> {
    shownMode = mode;
    if (!(await task.dispatch({ type: "setBrowser", enabled, mode }))) shownMode = browser.mode;
  }
</script>

<div class="stack">
  <div class="inline main">
    <div class="field">
      <label for="browser-switch">Let Reins use a browser</label>
      <p class="hint" id="browser-timing">
        Turning it on applies from the next session. Turning it off applies at once.
      </p>
    </div>
    <Switch
      id="browser-switch"
      aria-label="Let Reins use a browser"
      aria-describedby="browser-timing"
      on={browser.enabled}
      onclick={() => save(!browser.enabled, browser.mode)}
    />
  </div>
  <Failure message={task.error} />
  {#if browser.enabled && !session.browser}
    <Callout level="warning" role="status">
      This session began without the browser.
      {#snippet actions()}
        <button class="button small" onclick={() => shell.report(goToSession(null))}>
          Start a new session
        </button>
      {/snippet}
    </Callout>
  {/if}
  <Choice
    legend="How it runs"
    options={OPTIONS}
    bind:value={() => shownMode, (mode) => save(browser.enabled, mode)}
  />
  {#if browser.problem !== null}
    <Callout level="error">{browser.problem}</Callout>
  {:else if browser.program !== null}
    <Callout level="success">Found <code>{browser.program}</code></Callout>
  {/if}
  <p class="muted">
    This is an isolated browser with a throw-away profile. It has none of your tabs, cookies or
    passwords, and keeps nothing once it closes.
  </p>
</div>

<style>
  .main {
    justify-content: space-between;
    padding: 11px 8px 11px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  .field {
    gap: 0;
  }
</style>
