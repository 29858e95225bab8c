<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import { dispatch } from "../backend";
  import { moveFocus } from "../common/keys";
  import { modal } from "../common/modal";
  import { MODE_NAMES, MODES } from "../common/modes";
  import type { Mode, SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";

  let { session }: { session: SessionView } = $props();
  let button: HTMLElement | undefined = $state();
  const open = $derived(shell.overlay === "modes");

  function choose(mode: Mode): void {
    shell.close();
    void shell.report(dispatch({ type: "setMode", sessionId: session.id, mode }));
  }
</script>

<button
  class="button quiet"
  aria-label="Mode: {MODES[session.mode].label}"
  title="Approval mode"
  aria-haspopup="menu"
  aria-expanded={open}
  disabled={session.readOnly}
  bind:this={button}
  onclick={() => shell.open("modes")}
>
  {MODES[session.mode].label}
  <ChevronDown size={13} />
</button>

{#if open}
  <dialog
    aria-label="Choose a mode"
    style:top="{(button?.getBoundingClientRect().bottom ?? 0) + 5}px"
    style:--anchor="{button?.getBoundingClientRect().left ?? 0}px"
    onclose={shell.close}
    {@attach modal}
  >
    <div role="menu" aria-label="Approval mode" tabindex="-1" onkeydown={moveFocus}>
      {#each MODE_NAMES as mode (mode)}
        {const current = $derived(mode === session.mode)}
        <button
          role="menuitemradio"
          aria-checked={current}
          aria-label={MODES[mode].label}
          aria-describedby="mode-{mode}"
          data-initial-focus={current ? "" : undefined}
          onclick={() => choose(mode)}
        >
          <span class="check">
            {#if current}<Check size={15} />{/if}
          </span>
          <strong>{MODES[mode].label}</strong>
          <span class="hint" id="mode-{mode}">{MODES[mode].summary}</span>
        </button>
      {/each}
    </div>
  </dialog>
{/if}

<style>
  dialog {
    --width: 372px;
    left: max(10px, min(var(--anchor), 100vw - var(--width) - 10px));
    width: var(--width);
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-large);
    color: inherit;
    animation: appear var(--quick);
  }

  dialog::backdrop {
    background: none;
  }

  [role="menu"] {
    padding: 5px;
  }

  [role="menuitemradio"] {
    display: grid;
    grid-template-columns: 23px 1fr;
    align-items: center;
    width: 100%;
    padding: 7px 8px;
    border-radius: var(--radius);
    outline-offset: -2px;
  }

  [role="menuitemradio"]:hover {
    background: var(--hover);
  }

  .check {
    display: flex;
    color: var(--accent);
  }

  .hint {
    grid-column: 2;
  }
</style>
