<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import { moveFocus } from "../common/keys";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { cleanUpChoices, countDays, dueForCleanUp } from "./cleanUp";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import { countFiles } from "./size";
  import type { ArtifactStore } from "./store.svelte";

  let { store, keepDays }: { store: ArtifactStore; keepDays: number | null } = $props();
  const id = $props.id();
  const task = new Task();
  let proposed: number | null = $state(null);

  const allListed = $derived(store.listing?.omitted === 0);
  const due = $derived(
    proposed === null
      ? []
      : dueForCleanUp(store.listing?.artifacts ?? [], proposed, store.listedAt),
  );

  function choose(days: number | null): void {
    if (days === keepDays) return;
    proposed = days;
    if (days !== null && (due.length > 0 || !allListed)) shell.open("confirmCleanUp");
    else void task.run(() => store.setCleanUp(days));
  }

  async function confirm(): Promise<void> {
    await store.setCleanUp(proposed);
    shell.close();
  }
</script>

<div class="field clean-up">
  <strong {id}>Delete old files automatically</strong>
  <!-- Arrow keys only move the focus: passing over a choice must not delete anything. -->
  <div
    role="radiogroup"
    aria-labelledby={id}
    aria-describedby="{id}-hint"
    tabindex="-1"
    onkeydown={moveFocus}
  >
    {#each cleanUpChoices(keepDays) as days (days)}
      <button
        role="radio"
        aria-checked={days === keepDays}
        tabindex={days === keepDays ? 0 : -1}
        onclick={() => choose(days)}
      >
        {days === null ? "Off" : countDays(days)}
      </button>
    {/each}
  </div>
  <p class="hint" id="{id}-hint">Only a session's screenshots, traces and downloads go.</p>
  <Failure message={task.error} />
</div>

{#if shell.overlay === "confirmCleanUp" && proposed !== null}
  <ConfirmDeletion
    title="Delete files older than {countDays(proposed)}?"
    label="Delete old files"
    onconfirm={confirm}
  >
    {#if due.length === 0}
      Any file of a session that is already that old is deleted now, listed here or not.
    {:else}
      This deletes {allListed ? "" : "at least "}{countFiles(due.length)} now.
    {/if}
    Others follow as they reach that age.
  </ConfirmDeletion>
{/if}

<style>
  .clean-up {
    flex: none;
    padding: 11px 16px 12px;
    border-top: 1px solid var(--line);
  }

  strong {
    font-weight: 550;
  }

  [role="radiogroup"] {
    display: flex;
    padding: 2px;
    border-radius: 9px;
    background: var(--hover);
  }

  button {
    flex: 1;
    padding: 3px 4px;
    border: 1px solid transparent;
    border-radius: var(--radius-small);
    color: var(--ink-muted);
    font-size: var(--text-small);
    font-weight: 500;
    text-align: center;
    white-space: nowrap;
    outline-offset: -1px;
  }

  button:hover {
    color: var(--ink);
  }

  [aria-checked="true"] {
    border-color: var(--line-control);
    background: var(--surface);
    box-shadow: var(--shadow-small);
    color: var(--ink);
  }
</style>
