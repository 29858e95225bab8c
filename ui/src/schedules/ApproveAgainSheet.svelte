<script lang="ts">
  import { onMount } from "svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { ScheduleCard, ScheduleView } from "../protocol";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { Task } from "../state/task.svelte";
  import CardSheet from "./CardSheet.svelte";
  import { preview } from "./preview";
  import { schedules } from "./store.svelte";

  let { schedule }: { schedule: ScheduleView } = $props();
  const { id, name, trigger, task, profile, workspace, allowedHosts } = $derived(schedule);
  const loading = new Task();
  let card: ScheduleCard | null = $state.raw(null);

  onMount(() => {
    const setup = { name, trigger, task, profile, workspace, allowedHosts };
    void loading.run(async () => (card = await preview(setup, id)));
  });
</script>

{#if card}
  <CardSheet {card} replaces={id} onback={schedules.back} />
{:else}
  <Sheet title="Approve the schedule" onclose={schedules.back}>
    {#if loading.error === null}
      <Placeholder icon={Spinner} title="Reading the schedule…" />
    {:else}
      <div class="stack">
        <Failure message={loading.error} />
        <SheetFoot>
          <button class="button" onclick={schedules.back}>Back</button>
          <button class="button primary" onclick={() => schedules.open({ type: "edit", id })}>
            Edit the schedule
          </button>
        </SheetFoot>
      </div>
    {/if}
  </Sheet>
{/if}
