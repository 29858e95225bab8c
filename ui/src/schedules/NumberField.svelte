<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  interface Props extends HTMLInputAttributes {
    label: string;
    hint: string;
    value: number | null;
  }

  let { label, hint, value = $bindable(), ...attributes }: Props = $props();
  const id = $props.id();
</script>

<div class="inline">
  <div class="words">
    <label for={id}>{label}</label>
    <p class="hint" id="{id}-hint">{hint}</p>
  </div>
  <input
    {id}
    class="input"
    type="number"
    aria-label={label}
    aria-describedby="{id}-hint"
    {...attributes}
    bind:value
  />
</div>

<style>
  .words {
    flex: 1;
  }

  label {
    font-weight: 550;
  }

  input {
    width: 96px;
  }
</style>
