<script lang="ts">
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { Task } from "../state/task.svelte";
  import type { Draft } from "./draft.svelte";
  import { usualName, watchesFolder } from "./fields";
  import FolderFields from "./FolderFields.svelte";
  import RequestFields from "./RequestFields.svelte";
  import RoutineField from "./RoutineField.svelte";
  import RoutineValues from "./RoutineValues.svelte";
  import TimesFields from "./TimesFields.svelte";

  const TASKS = [
    { value: "routine", label: "A routine", description: "The same steps, with no model" },
    { value: "request", label: "A request", description: "The model does what you ask" },
  ] as const;
  const TRIGGERS = [
    { value: "times", label: "At set times", description: "Such as each day at 09:00" },
    { value: "folder", label: "When a file arrives", description: "For each of its rows" },
  ] as const;

  interface Props {
    draft: Draft;
    /** Rejects with a message for the user. */
    oncontinue: () => Promise<void>;
    oncancel: () => void;
  }

  let { draft, oncontinue, oncancel }: Props = $props();
  const fields = $derived(draft.fields);
  const id = $props.id();
  const task = new Task();

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void task.run(oncontinue);
  }
</script>

<form class="stack" novalidate {onsubmit}>
  <div class="start" tabindex="-1" data-initial-focus>
    <Choice legend="What to run" options={TASKS} bind:value={fields.task} />
  </div>
  {#if fields.task === "routine"}
    <RoutineField {draft} />
    <RoutineValues {draft} />
    <Choice legend="When" options={TRIGGERS} bind:value={fields.trigger} />
  {:else}
    <RequestFields {draft} />
  {/if}
  {#if watchesFolder(fields)}<FolderFields {draft} />{:else}<TimesFields {draft} />{/if}
  <div class="field">
    <label for={id}>Schedule name</label>
    <input
      {id}
      class="input"
      aria-label="Schedule name"
      placeholder={usualName(fields)}
      autocomplete="off"
      bind:value={() => fields.name ?? usualName(fields), (name) => (fields.name = name)}
    />
  </div>
  <SheetFoot>
    {#snippet notices()}<Failure message={task.error} />{/snippet}
    <button type="button" class="button" onclick={oncancel}>Cancel</button>
    <button class="button primary" aria-disabled={task.pending}>Continue</button>
  </SheetFoot>
</form>

<style>
  .start {
    outline: 0;
  }
</style>
