<script lang="ts">
  import BrowserSetup from "../browser/BrowserSetup.svelte";
  import { BrowserChoice } from "../browser/choice.svelte";
  import Callout from "../common/Callout.svelte";
  import Switch from "../common/Switch.svelte";
  import type { BrowserView, SessionView } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";

  let { browser, session }: { browser: BrowserView; session: SessionView } = $props();
  const choice = new BrowserChoice(() => browser);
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
      onclick={() => choice.setEnabled(!browser.enabled)}
    />
  </div>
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
  <BrowserSetup {browser} {choice} />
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
