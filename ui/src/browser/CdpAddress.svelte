<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import type { BrowserView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { BROWSER_MODES } from "./modes";

  let { browser, onsaved }: { browser: BrowserView; onsaved: () => void } = $props();
  const id = $props.id();
  const task = new Task();
  let box: HTMLElement | undefined = $state();
  let address = $state("");

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (!(await task.dispatch({ type: "setCdpAddress", address: address.trim() }))) return;
    address = "";
    // Save is disabled now, and would lose the focus.
    box?.focus();
    onsaved();
  }
</script>

<form class="field" onsubmit={save}>
  <label for={id}>Debugging address</label>
  <div class="inline">
    <input
      {id}
      class="input"
      inputmode="url"
      aria-label="Debugging address"
      aria-describedby="{id}-hint"
      placeholder="Such as http://127.0.0.1:9222"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      bind:this={box}
      bind:value={address}
    />
    <button class="button" disabled={address.trim() === ""}>Save</button>
  </div>
  <p class="hint" id="{id}-hint" role="status">
    {#if browser.cdpOrigin !== null}
      Saved: <code>{browser.cdpOrigin}</code>. The rest is not shown, as it may hold a token.
    {:else}
      An http or ws address.
      {#if browser.mode !== "cdp"}
        Until you save one, the choice stays “{BROWSER_MODES[browser.mode].label}”.
      {/if}
    {/if}
  </p>
  <Failure message={task.error} />
</form>
