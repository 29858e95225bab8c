<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Play from "@lucide/svelte/icons/play";
  import Trash from "@lucide/svelte/icons/trash";
  import Callout from "../common/Callout.svelte";
  import { countOf } from "../common/count";
  import Failure from "../common/Failure.svelte";
  import type { BrowserView, RoutineSummary } from "../protocol";
  import { schedules } from "../schedules/store.svelte";
  import { Task } from "../state/task.svelte";
  import BatchProgress from "./BatchProgress.svelte";
  import ResultsButton from "./ResultsButton.svelte";
  import { routines } from "./store.svelte";

  let { routine, browser }: { routine: RoutineSummary; browser: BrowserView } = $props();
  const { name, steps, sites, profile, error, rows } = $derived(routine);
  const task = new Task();
</script>

<li class="field">
  <div class="inline head">
    <div class="words">
      <h3>{name}</h3>
      {#if error === null}
        <p class="hint">{countOf(steps, "step")} on {sites.join(", ")}</p>
        {#if profile !== null}<p class="hint">Profile: {profile}</p>{/if}
      {/if}
    </div>
    {#if error === null}
      <button
        class="button small"
        aria-label="Run {name}"
        aria-disabled={task.pending}
        onclick={() => task.run(() => routines.start(name, browser))}
      >
        <Play size={12} /> Run
      </button>
      <button
        class="button small"
        aria-label="Schedule {name}"
        aria-haspopup="dialog"
        onclick={() => schedules.open({ type: "new", routine: name })}
      >
        Schedule
      </button>
    {/if}
    <button
      class="button quiet icon small"
      aria-label="Edit {name}"
      title="Edit"
      aria-haspopup="dialog"
      onclick={() => routines.open({ type: "review", source: { type: "open", name } })}
    >
      <Pencil size={14} />
    </button>
    <button
      class="button quiet icon small"
      aria-label="Delete {name}"
      title="Delete"
      aria-haspopup="dialog"
      onclick={() => routines.open({ type: "delete", name })}
    >
      <Trash size={14} />
    </button>
  </div>
  {#if error !== null}<Callout level="error" role="note">{error}</Callout>{/if}
  <Failure message={task.error} />
  {#if rows}<BatchProgress counts={rows}><ResultsButton {name} /></BatchProgress>{/if}
</li>

<style>
  li {
    gap: 8px;
    padding: 10px 8px 10px 12px;
  }

  .head {
    gap: 4px;
  }

  .words {
    flex: 1;
    min-width: 0;
  }
</style>
