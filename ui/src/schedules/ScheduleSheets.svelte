<script lang="ts">
  import { onDestroy } from "svelte";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import ApproveAgainSheet from "./ApproveAgainSheet.svelte";
  import FormSheet from "./FormSheet.svelte";
  import HistorySheet from "./HistorySheet.svelte";
  import ListSheet from "./ListSheet.svelte";
  import { dispatchSchedule, schedules } from "./store.svelte";

  const page = $derived(schedules.page);
  const schedule = $derived(
    page?.type === "new" ? undefined : schedules.list?.find(({ id }) => id === page?.id),
  );

  onDestroy(schedules.forgetPage);

  async function remove(id: number): Promise<void> {
    await dispatchSchedule({ type: "remove", id });
    schedules.showList();
  }
</script>

{#key page}
  {#if page?.type === "new"}
    <FormSheet schedule={null} routine={page.routine} />
  {:else if !page || !schedule}
    <ListSheet />
  {:else if page.type === "edit"}
    <FormSheet {schedule} />
  {:else if page.type === "approve"}
    <ApproveAgainSheet {schedule} />
  {:else if page.type === "history"}
    <HistorySheet {schedule} />
  {:else}
    <ConfirmDeletion
      title="Remove this schedule?"
      label="Remove schedule"
      onconfirm={() => remove(schedule.id)}
      onclose={schedules.back}
    >
      “{schedule.name}” will be removed, with its history.
    </ConfirmDeletion>
  {/if}
{/key}
