<script lang="ts">
  import { onMount, untrack } from "svelte";
  import ConfirmDiscard from "../common/ConfirmDiscard.svelte";
  import Sheet from "../common/Sheet.svelte";
  import type { ScheduleCard, ScheduleView } from "../protocol";
  import { routines } from "../routines/store.svelte";
  import { shell } from "../state/shell.svelte";
  import CardSheet from "./CardSheet.svelte";
  import { Draft } from "./draft.svelte";
  import { fieldsOf, newFields } from "./fields";
  import { preview } from "./preview";
  import ScheduleForm from "./ScheduleForm.svelte";
  import { schedules } from "./store.svelte";

  interface Props {
    /** Null for a new one. */
    schedule: ScheduleView | null;
    /** The routine that a new one begins with, in place of the first. */
    routine?: string | null;
  }

  let { schedule, routine = null }: Props = $props();
  const replaces = $derived(schedule?.id ?? null);
  const draft = untrack(begin);
  let card: ScheduleCard | null = $state.raw(null);
  let discarding = $state(false);

  // The list can be seconds old, and the form has a field for each parameter.
  onMount(() => void shell.report(routines.refresh()));

  function begin(): Draft {
    if (schedule) {
      const { task } = schedule;
      return new Draft(fieldsOf(schedule), task.type === "routine" ? task.values : []);
    }
    const first = routines.list?.find(({ error }) => error === null);
    return new Draft(newFields(routine ?? first?.name ?? null));
  }

  async function showCard(): Promise<void> {
    card = await preview(draft.setup(), replaces);
  }

  function close(): void {
    if (draft.changed) discarding = true;
    else schedules.back();
  }
</script>

{#if discarding}
  <ConfirmDiscard ondiscard={schedules.back} onkeep={() => (discarding = false)}>
    What you entered for this schedule has not been saved.
  </ConfirmDiscard>
{:else if card}
  <CardSheet {card} {replaces} onback={() => (card = null)} />
{:else}
  <Sheet title={schedule ? "Edit the schedule" : "New schedule"} onclose={close}>
    <ScheduleForm {draft} oncontinue={showCard} oncancel={schedules.back} />
  </Sheet>
{/if}
