<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Badge from "../common/Badge.svelte";
  import Failure from "../common/Failure.svelte";
  import FileChip from "../common/FileChip.svelte";
  import { baseName } from "../common/path";
  import Verbatim from "../common/Verbatim.svelte";
  import type { OccurrenceView } from "../protocol";
  import OutputValues from "../routines/OutputValues.svelte";
  import ResultsButton from "../routines/ResultsButton.svelte";
  import { routines } from "../routines/store.svelte";
  import { goToSession, shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { badgeOf } from "./states";
  import { schedules } from "./store.svelte";
  import { stretchInWords } from "./time";

  interface Props {
    occurrence: OccurrenceView;
    /** Null for a request. */
    routine: string | null;
    onretry: () => void;
  }

  let { occurrence, routine, onretry }: Props = $props();
  const { id, at, until, file, summary, sessionId, outputs, files } = $derived(occurrence);
  const task = new Task();
  let row: HTMLElement | undefined = $state();

  async function retry(): Promise<void> {
    if (!(await task.dispatchSchedule({ type: "retry", occurrence: id }))) return;
    // The button goes once the rows are under way.
    row?.focus();
    onretry();
  }

  async function repair(): Promise<void> {
    if (await task.dispatchSchedule({ type: "repair", occurrence: id }))
      await routines.showSession();
  }
</script>

<li class="field" tabindex="-1" bind:this={row}>
  <div class="inline head">
    <strong>{stretchInWords(at, until)}</strong>
    <Badge {...badgeOf(occurrence, schedules.waiting)} />
  </div>
  {#if file !== null}<p class="hint" title={file}><Verbatim text={baseName(file)} /></p>{/if}
  {#if summary !== ""}<p class="summary">{summary}</p>{/if}
  {#if outputs.length > 0}<OutputValues {outputs} />{/if}
  {#if files.length > 0}
    <ul class="inline plain-list wrapping" aria-label="Files">
      {#each files as path, index (index)}
        {const name = $derived(baseName(path))}
        <FileChip {name} {path}>
          <button
            class="button quiet icon small"
            aria-label="Show {name} in its folder"
            title="Show in its folder"
            onclick={() => task.dispatchSchedule({ type: "revealFile", occurrence: id, path })}
          >
            <FolderOpen size={13} />
          </button>
        </FileChip>
      {/each}
    </ul>
  {/if}
  <div class="inline wrapping">
    {#if sessionId !== null}
      <button
        class="button small"
        title="Open its session"
        onclick={() => shell.report(goToSession(sessionId))}
      >
        Open
      </button>
    {/if}
    {#if occurrence.rows && routine !== null}<ResultsButton name={routine} />{/if}
    {#if occurrence.canRetry}
      <button class="button small" aria-disabled={task.pending} onclick={retry}>
        Run the rest
      </button>
    {/if}
    {#if occurrence.canRepair}
      <button
        class="button small"
        title="Run it up to where the page differs, so that the model can finish it"
        aria-disabled={task.pending}
        onclick={repair}
      >
        Repair
      </button>
    {/if}
    {#if occurrence.drifted && routine !== null}
      <button
        class="button small"
        aria-haspopup="dialog"
        onclick={() => routines.open({ type: "review", source: { type: "open", name: routine } })}
      >
        Edit the routine
      </button>
    {/if}
  </div>
  <Failure message={task.error} />
</li>

<style>
  li {
    padding: 10px 12px;
    outline-offset: -2px;
  }

  .head {
    justify-content: space-between;
  }

  .summary {
    white-space: pre-wrap;
  }

  .wrapping {
    flex-wrap: wrap;
    gap: 6px;
  }

  .wrapping:not(:has(button)) {
    display: none;
  }
</style>
