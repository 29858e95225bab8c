<script lang="ts">
  import { moveFocus } from "./keys";

  let {
    label,
    options,
    value = $bindable(),
  }: { label: string; options: string[]; value: string } = $props();
</script>

<div class="suggestions" role="listbox" aria-label={label} tabindex="-1" onkeydown={moveFocus}>
  {#each options as option, index (option)}
    <button
      type="button"
      role="option"
      class="truncate"
      tabindex={index === 0 ? 0 : -1}
      aria-selected={option === value}
      onclick={() => (value = option)}
    >
      {option}
    </button>
  {/each}
</div>

<style>
  .suggestions {
    max-height: 132px;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  [role="option"] {
    display: block;
    width: 100%;
    padding: 4px 7px;
    border-radius: 6px;
    outline-offset: -2px;
  }

  [role="option"]:hover {
    background: var(--hover);
  }

  [role="option"][aria-selected="true"] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 550;
  }
</style>
