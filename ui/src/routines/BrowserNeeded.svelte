<script lang="ts">
  import { untrack } from "svelte";
  import { BROWSER_MODES } from "../browser/modes";
  import { obstacleOf } from "../browser/obstacle";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import Switch from "../common/Switch.svelte";
  import type { BrowserView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  let { browser, profile }: { browser: BrowserView; profile: string | null } = $props();
  const { enabled, mode } = $derived(browser);
  const task = new Task();
  // The switch stays once it is on, and so does the focus.
  const wasOff = untrack(() => !browser.enabled);
  // A profile is opened in an isolated browser, whichever one is chosen.
  const obstacle = $derived(
    obstacleOf(profile === null ? browser : { ...browser, mode: "headed" }),
  );
</script>

{#if wasOff || !enabled || obstacle !== null}
  <Callout level={enabled && obstacle === null ? "success" : "warning"} role="status">
    {#if !enabled}
      A routine needs the browser, which is off.
    {:else if obstacle !== null}
      {obstacle}.
    {:else if profile !== null}
      The browser is on, and uses the profile “{profile}”.
    {:else}
      The browser is on: {BROWSER_MODES[mode].label}.
    {/if}
    {#snippet actions()}
      {#if enabled && profile === null}
        <button
          type="button"
          class="button small"
          aria-haspopup="dialog"
          onclick={() => shell.open("browser")}
        >
          Choose a browser
        </button>
      {/if}
      <Switch
        on={enabled}
        aria-label="Let Reins use a browser"
        onclick={() => task.dispatch({ type: "setBrowser", enabled: !enabled, mode })}
      />
    {/snippet}
  </Callout>
  <Failure message={task.error} />
{/if}
