<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import { countOf } from "../common/count";
  import Failure from "../common/Failure.svelte";
  import { isComposing } from "../common/keys";
  import Switch from "../common/Switch.svelte";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import AddStep from "./AddStep.svelte";
  import { STEPS_ID, type Editor } from "./editor.svelte";
  import ParameterRow from "./ParameterRow.svelte";
  import SheetFoot from "./SheetFoot.svelte";
  import StepRow from "./StepRow.svelte";
  import { dispatchRoutine, routines } from "./store.svelte";

  let { editor, isRepair }: { editor: Editor; isRepair: boolean } = $props();
  const id = $props.id();
  const saving = new Task();
  let root: HTMLElement | undefined = $state();
  /** The name of another routine that the user has agreed to replace. */
  let replaceable: string | null = $state(null);

  const { parameters, steps, profile, problems } = $derived(editor.draft);
  const { exists, notes, name: ownName } = $derived(editor.proposal);
  const name = $derived(editor.name.trim());
  const isOwn = $derived(exists && name === ownName);
  const isTaken = $derived(!isOwn && !saving.pending && routines.named(name) !== undefined);
  const replace = $derived(isOwn || replaceable === name);
  const marked = $derived(steps.filter(({ judgement }) => judgement !== null).length);
  const ready = $derived(name !== "" && problems.length === 0 && (!isTaken || replace));

  async function save(): Promise<void> {
    await editor.settled();
    const refused = root?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (refused) return refused.focus();
    await dispatchRoutine({ type: "save", name, file: editor.draft.file, replace });
    shell.confirm(`Saved the routine “${name}”.`);
    routines.close();
    await shell.openPanel("routines");
  }

  function onNameKey(event: KeyboardEvent): void {
    // An Enter still held from opening the sheet lands here.
    if (event.key !== "Enter" || event.repeat || isComposing(event) || !ready) return;
    void saving.run(save);
  }
</script>

<div class="stack" bind:this={root}>
  <div class="field">
    <label for={id}>Name</label>
    <input
      {id}
      class="input"
      aria-label="Routine name"
      autocomplete="off"
      bind:value={editor.name}
      onkeydown={onNameKey}
      {@attach (input) => input.focus()}
    />
    {#if isTaken}
      <Callout level="warning" role="status">
        Another routine has this name.
        {#snippet actions()}
          <Switch on={replace} caution onclick={() => (replaceable = replace ? null : name)}>
            Replace it
          </Switch>
        {/snippet}
      </Callout>
    {:else if exists && !isOwn}
      <p class="hint">This saves a copy, and “{ownName}” stays as it is.</p>
    {:else if isRepair}
      <p class="hint">
        These are the steps that still worked, followed by the model’s. Saving replaces the routine.
      </p>
    {/if}
    {#if profile !== null}
      <p class="hint">It runs in the profile “{profile}”, with the sign-ins kept there.</p>
    {/if}
  </div>

  <div class="field" role="group" aria-label="Parameters">
    <h3>Parameters</h3>
    <p class="hint">
      What can differ from run to run. To add one, write <code>{"{{name}}"}</code> in a step’s field.
    </p>
    {#if parameters.length > 0}
      <ul class="rows">
        {#each parameters as parameter, index (index)}<ParameterRow {editor} {parameter} />{/each}
      </ul>
    {/if}
  </div>

  <div class="field" role="group" aria-label="Steps">
    <h3 id={STEPS_ID} tabindex="-1">
      Steps
      {#if marked > 0}<span class="tag attention">{countOf(marked, "step")} to check</span>{/if}
    </h3>
    {#if steps.length > 0}
      <ol class="rows">
        {#each steps as step, index (index)}<StepRow {editor} {step} {index} />{/each}
      </ol>
    {:else}
      <AddStep {editor} after={-1} />
    {/if}
    {#each notes as note, index (index)}<p class="hint">{note}</p>{/each}
  </div>

  <SheetFoot>
    {#snippet notices()}
      {#if problems.length > 0}
        <Callout level="warning" role="status">
          <ul class="plain-list problems">
            {#each problems as problem, index (index)}<li>{problem}</li>{/each}
          </ul>
        </Callout>
      {/if}
      <Failure message={editor.error ?? saving.error} />
    {/snippet}
    <button
      class="button primary"
      disabled={!ready}
      aria-disabled={saving.pending}
      onclick={() => saving.run(save)}
    >
      {#if !isOwn}Save routine{:else if isRepair}Save new version{:else}Save changes{/if}
    </button>
  </SheetFoot>
</div>

<style>
  h3 {
    display: flex;
    align-items: center;
    gap: 8px;
    outline: 0;
  }

  .problems {
    max-height: 4.5em;
    overflow-y: auto;
  }
</style>
