<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import { chordOf } from "../common/chord";
  import Failure from "../common/Failure.svelte";
  import { chordLabel } from "../common/keys";
  import { reveal } from "../common/reveal";
  import type { DesktopView } from "../protocol";
  import { Task } from "../state/task.svelte";

  let { desktop }: { desktop: DesktopView } = $props();
  const id = $props.id();
  const task = new Task();
  /** Settings are replaced every few seconds, but only a new key may undo what was typed. */
  const saved = $derived(desktop.shortcut);
  let text = $derived(saved);
  let changed = $state(false);
  const proving = new Task();

  function edit(value: string): void {
    text = value;
    changed = false;
    task.error = null;
  }

  function onkeydown(event: KeyboardEvent): void {
    const chord = event.getModifierState("AltGraph") ? null : chordOf(event);
    if (chord === null) return;
    event.preventDefault();
    // The chord may be one of the window's own shortcuts.
    event.stopPropagation();
    edit(chord);
  }

  async function change(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    changed = await task.dispatch({ type: "setShortcut", shortcut: text.trim() });
  }
</script>

<form class="field" onsubmit={change}>
  <div>
    <label for={id}>Take-back key</label>
    <p class="hint" id="{id}-use">
      <kbd>{chordLabel(saved)}</kbd>
      {desktop.shortcutProblem === null ? "stops every run, from any app." : "does not work."}
    </p>
  </div>
  {#if desktop.shortcutProblem !== null}
    <Callout level="warning" role="status">{desktop.shortcutProblem}</Callout>
  {/if}
  {#if desktop.isBoundByUser}
    <div class="inline">
      <button
        type="button"
        class="button small"
        aria-disabled={proving.pending}
        onclick={() => proving.dispatch({ type: "proveShortcut" })}
      >
        {proving.pending ? `Press ${chordLabel(saved)} now` : "Test the key"}
      </button>
    </div>
    <Failure message={proving.error} />
  {/if}
  <div class="inline">
    <input
      {id}
      class="input"
      aria-label="Take-back key"
      aria-describedby="{id}-use {id}-how"
      placeholder="Such as Ctrl+Alt+K"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      bind:value={() => text, edit}
      {onkeydown}
    />
    <button class="button" disabled={text.trim() === ""}>Change key</button>
  </div>
  <p class="hint" id="{id}-how" role="status">
    {#if changed}
      The take-back key is now {chordLabel(saved)}.
    {:else}
      Press the new keys in the box, or type their names.
    {/if}
  </p>
  {#if task.error !== null}<div {@attach reveal}><Failure message={task.error} /></div>{/if}
</form>

<style>
  form {
    gap: 7px;
  }

  label {
    font-weight: 600;
  }

  kbd {
    color: var(--ink);
  }
</style>
