<script lang="ts">
  import type { Draft } from "./draft.svelte";
  import NumberField from "./NumberField.svelte";

  let { draft }: { draft: Draft } = $props();
  const fields = $derived(draft.fields);
  const id = $props.id();
</script>

{#snippet sites(key: "actSites" | "readSites", label: string, example: string)}
  <label for="{id}-{key}">{label}</label>
  <input
    id="{id}-{key}"
    class="input"
    aria-label={label}
    placeholder="Such as {example}"
    autocapitalize="off"
    autocomplete="off"
    spellcheck="false"
    bind:value={fields[key]}
  />
{/snippet}

<div class="field">
  <label for={id}>Request</label>
  <textarea
    {id}
    class="input"
    rows="3"
    aria-label="Request"
    placeholder="Such as: Read today’s headlines on news.example, and sum them up"
    bind:value={fields.text}></textarea>
</div>
<div class="field">
  {@render sites("actSites", "Sites where it may click and type", "shop.example, mail.example")}
  <label class="inline consent">
    <input type="checkbox" bind:checked={fields.allowsConsequences} />
    It may also pay, send, publish or delete there without asking
  </label>
</div>
<div class="field">
  {@render sites("readSites", "Sites that it may only read", "news.example")}
  <p class="hint">If it needs more than this, it asks in your inbox and waits.</p>
</div>
<NumberField
  label="Spending limit for each run, in dollars"
  hint="What the model may cost."
  min="0"
  step="any"
  bind:value={fields.maxSpend}
/>

<style>
  textarea.input {
    font: inherit;
  }

  label.consent {
    font-weight: inherit;
  }
</style>
