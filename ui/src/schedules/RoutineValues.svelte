<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import { routines } from "../routines/store.svelte";
  import ValueFields from "../routines/ValueFields.svelte";
  import type { Draft } from "./draft.svelte";
  import { watchesFolder } from "./fields";

  let { draft }: { draft: Draft } = $props();
  const forRows = $derived(watchesFolder(draft.fields));
  const all = $derived(routines.named(draft.fields.routine)?.parameters ?? []);
  const parameters = $derived(all.filter(({ secret }) => !secret));
  const secrets = $derived(all.filter(({ secret }) => secret).map(({ name }) => name));
</script>

{#snippet token(text: string)}<code>{`{{${text}}}`}</code>{/snippet}

{#if parameters.length > 0}
  <div class="field" role="group" aria-label="Values">
    <ValueFields {parameters} typed={draft.typed} {forRows} />
    <p class="hint">
      A value may hold {@render token("date")} for the day of the run, {@render token("date-1")}
      for the day before, {@render token("date:%d.%m.%Y")} or {@render token("time")}.
    </p>
  </div>
{/if}
{#if secrets.length > 0}
  <Callout level={forRows ? "info" : "warning"} role="note">
    A secret is never stored, so it can only come from a column of a file: {secrets.join(", ")}.
    That needs “When a file arrives”.
  </Callout>
{/if}

<style>
  code {
    white-space: nowrap;
  }
</style>
