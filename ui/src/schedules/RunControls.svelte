<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import type { ScheduleView } from "../protocol";
  import type { Task } from "../state/task.svelte";
  import { schedules } from "./store.svelte";

  let { schedule, task }: { schedule: ScheduleView; task: Task } = $props();
  const { id, name, state, trigger } = $derived(schedule);
  const isActive = $derived(state === "active");
  const verb = $derived(isActive ? "Pause" : "Resume");

  // The reply comes before the second click of two, which would run it again.
  function runNow({ detail }: MouseEvent): void {
    if (detail <= 1) void task.dispatchSchedule({ type: "runNow", id });
  }
</script>

{#if state === "needsApproval"}
  <button
    class="button small primary"
    aria-label="Approve again: {name}"
    aria-haspopup="dialog"
    onclick={() => schedules.open({ type: "approve", id })}
  >
    Approve again
  </button>
{:else}
  <button
    class="button small"
    aria-label="{verb} {name}"
    aria-disabled={task.pending}
    onclick={() => task.dispatchSchedule({ type: isActive ? "pause" : "resume", id })}
  >
    {verb}
  </button>
{/if}
{#if isActive && trigger.type === "times"}
  <button
    class="button small"
    aria-label="Run now: {name}"
    aria-disabled={task.pending}
    onclick={runNow}
  >
    <Play size={12} /> Run now
  </button>
{/if}
