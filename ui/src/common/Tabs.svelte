<script lang="ts" generics="Name extends string">
  import { moveFocus } from "./keys";

  interface Props {
    label: string;
    /** The tab `tab-<name>` controls the element `panel-<name>`, which the caller renders. */
    tabs: readonly [name: Name, label: string][];
    current: Name;
    onchoose: (name: Name) => void;
  }

  let { label, tabs, current, onchoose }: Props = $props();
</script>

<div role="tablist" aria-label={label} tabindex="-1" onkeydown={moveFocus}>
  {#each tabs as [name, text] (name)}
    {const selected = $derived(name === current)}
    <button
      id="tab-{name}"
      role="tab"
      aria-selected={selected}
      aria-controls="panel-{name}"
      tabindex={selected ? 0 : -1}
      data-initial-focus={selected ? "" : undefined}
      onclick={() => onchoose(name)}
    >
      {text}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding-inline: 10px;
    overflow: auto hidden;
    scrollbar-width: none;
    border-bottom: 1px solid var(--line);
  }

  button {
    position: relative;
    padding: 7px var(--tab-padding, 10px) 9px;
    border-radius: var(--radius-small);
    color: var(--ink-muted);
    font-weight: 550;
  }

  /* The ring hugs the label, however tall the bar is. */
  button:focus-visible {
    outline: 0;
  }

  button:focus-visible::before {
    position: absolute;
    inset: calc(50% - 14px) 2px calc(50% - 12px);
    border: 2px solid var(--accent);
    border-radius: var(--radius-small);
    content: "";
  }

  button:hover,
  [aria-selected="true"] {
    color: var(--ink);
  }

  [aria-selected="true"]::after {
    position: absolute;
    inset: auto var(--tab-padding, 10px) 0;
    border-top: 2px solid var(--accent);
    content: "";
  }

  @media (max-width: 460px) {
    button {
      padding-inline: 6px;
      font-size: var(--text-small);
      overflow-wrap: normal;
    }

    div {
      padding-inline: 14px 0;
    }

    [aria-selected="true"]::after {
      inset-inline: 6px;
    }
  }
</style>
