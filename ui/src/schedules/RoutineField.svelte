<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import { countOf } from "../common/count";
  import { routines } from "../routines/store.svelte";
  import type { Draft } from "./draft.svelte";

  let { draft }: { draft: Draft } = $props();
  const fields = $derived(draft.fields);
  const id = $props.id();
  const list = $derived(routines.list ?? []);
  const routine = $derived(routines.named(fields.routine));
</script>

{#if list.length === 0 && fields.routine === ""}
  <Callout level="info" role="note">
    You have no routines yet. To record one, type <code>/record</code> in the chat.
  </Callout>
{:else}
  <div class="field">
    <label for={id}>Routine</label>
    <select {id} class="input" aria-label="Routine" bind:value={fields.routine}>
      {#if !routine}
        <option value={fields.routine} disabled>{fields.routine || "Choose one"}</option>
      {/if}
      {#each list as { name } (name)}<option value={name}>{name}</option>{/each}
    </select>
    {#if routine?.error === null}
      <p class="hint">{countOf(routine.steps, "step")} on {routine.sites.join(", ")}</p>
    {:else if fields.routine !== ""}
      <Callout level="error" role="note">
        {routine?.error ?? "This routine has been deleted."}
      </Callout>
    {/if}
  </div>
{/if}
