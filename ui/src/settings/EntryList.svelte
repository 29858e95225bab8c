<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import Suggestions from "../common/Suggestions.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { Command } from "../protocol";
  import { Task } from "../state/task.svelte";

  interface Entry {
    key: string;
    name: string;
    description?: string;
    remove: Command;
  }

  interface Props {
    title: string;
    explanation: string;
    entries: Entry[];
    whenEmpty: string;
    removeLabel: string;
    adding?: { label: string; example: string; button: string; command: (text: string) => Command };
    suggested?: { label: string; names: string[] };
  }

  let { title, explanation, entries, whenEmpty, removeLabel, adding, suggested }: Props = $props();
  const id = $props.id();
  const task = new Task();
  let heading: HTMLElement | undefined = $state();
  let text = $state("");

  const suggestions = $derived.by(() => {
    const names = (suggested?.names ?? []).filter(
      (name) => !entries.some((entry) => entry.name.toLowerCase() === name.toLowerCase()),
    );
    if (names.includes(text)) return names;
    return names.filter((name) => name.toLowerCase().includes(text.trim().toLowerCase()));
  });

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (adding && (await task.dispatch(adding.command(text.trim())))) text = "";
  }

  async function remove(entry: Entry): Promise<void> {
    if (await task.dispatch(entry.remove)) heading?.focus();
  }
</script>

<section class="field" aria-labelledby={id}>
  <div>
    <h3 {id} tabindex="-1" bind:this={heading}>{title}</h3>
    <p class="hint">{explanation}</p>
  </div>
  {#if entries.length === 0}
    <p class="empty muted">{whenEmpty}</p>
  {:else}
    <ul class="plain-list">
      {#each entries as entry (entry.key)}
        <li class="inline">
          <div>
            <Verbatim text={entry.name} />
            {#if entry.description}<p class="hint">{entry.description}</p>{/if}
          </div>
          <button
            class="button small"
            aria-label="{removeLabel} {entry.name}"
            onclick={() => remove(entry)}
          >
            {removeLabel}
          </button>
        </li>
      {/each}
    </ul>
  {/if}
  {#if adding}
    <form class="inline" onsubmit={add}>
      <input
        class="input"
        aria-label={adding.label}
        placeholder="Such as {adding.example}"
        autocapitalize="off"
        autocomplete="off"
        spellcheck="false"
        bind:value={text}
      />
      <button class="button" disabled={text.trim() === ""}>{adding.button}</button>
    </form>
  {/if}
  <Failure message={task.error} />
  {#if suggested && suggestions.length > 0}
    <p class="hint" aria-hidden="true">{suggested.label}</p>
    <Suggestions label={suggested.label} options={suggestions} bind:value={text} />
  {/if}
</section>

<style>
  section {
    gap: 7px;
  }

  h3 {
    outline: 0;
  }

  ul,
  .empty {
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  ul {
    background: var(--surface);
  }

  .empty {
    padding: 8px 11px;
    border: 1px dashed var(--line-strong);
  }

  li {
    justify-content: space-between;
    padding: 6px 6px 6px 11px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
