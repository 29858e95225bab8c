<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import Badge from "../common/Badge.svelte";
  import Failure from "../common/Failure.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { ScheduleView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import RunControls from "./RunControls.svelte";
  import Standing from "./Standing.svelte";
  import { badgeOf } from "./states";
  import { schedules } from "./store.svelte";
  import { stretchInWords } from "./time";

  let { schedule }: { schedule: ScheduleView } = $props();
  const { id, name, last } = $derived(schedule);
  const task = new Task();
</script>

<li class="field">
  <h3 tabindex="-1" data-initial-focus={id === schedules.visited ? "" : undefined}>
    <Verbatim text={name} />
  </h3>
  <Standing {schedule} />
  <!-- Always there, so that the first run does not move the buttons from under the pointer. -->
  <p class="inline hint last">
    {#if last}
      <span>Last: {stretchInWords(last.at, last.until)}</span>
      <Badge {...badgeOf(last, schedules.waiting)} />
    {:else}
      Not run yet
    {/if}
  </p>
  <div class="inline controls">
    <RunControls {schedule} {task} />
    <button
      class="button small history"
      aria-label="History of {name}"
      aria-haspopup="dialog"
      onclick={() => schedules.open({ type: "history", id })}
    >
      History
    </button>
    <button
      class="button quiet icon small"
      aria-label="Edit {name}"
      title="Edit"
      aria-haspopup="dialog"
      onclick={() => schedules.open({ type: "edit", id })}
    >
      <Pencil size={14} />
    </button>
    <button
      class="button quiet icon small"
      aria-label="Remove {name}"
      title="Remove"
      aria-haspopup="dialog"
      onclick={() => schedules.open({ type: "remove", id })}
    >
      <Trash size={14} />
    </button>
  </div>
  <Failure message={task.error} />
</li>

<style>
  li {
    padding: 10px 12px;
  }

  h3 {
    margin-bottom: -4px;
    outline: 0;
  }

  .last {
    flex-wrap: wrap;
    row-gap: 0;
  }

  .controls {
    flex-wrap: wrap;
    gap: 6px;
    margin-top: 3px;
  }

  .history {
    margin-right: auto;
  }
</style>
