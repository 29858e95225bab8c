<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { HTMLInputAttributes } from "svelte/elements";

  let { value = $bindable(), ...attributes }: HTMLInputAttributes & { value: string } = $props();
</script>

<label class="inline">
  <Search size={14} />
  <!-- Not of the type "search", which keeps Esc from the sheet round it. -->
  <input role="searchbox" placeholder="Search" spellcheck="false" bind:value {...attributes} />
</label>

<style>
  label {
    flex: none;
    height: 32px;
    padding-inline: 10px;
    border-radius: var(--radius-small);
    background: var(--hover);
    color: var(--ink-muted);
  }

  label:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  input {
    flex: 1;
    min-width: 0;
    outline: 0;
    color: var(--ink);
  }
</style>
