<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import { isComposing, moveFocus } from "../common/keys";
  import type { SessionSummary } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";
  import { relativeTime } from "./relativeTime";
  import StatusBadge from "./StatusBadge.svelte";

  let { sessions, openId }: { sessions: SessionSummary[]; openId: string } = $props();
  let filter = $state("");
  let now = $state(Date.now());
  let list: HTMLElement | undefined = $state();

  const matches = $derived.by(() => {
    const wanted = filter.trim().toLowerCase();
    return sessions.filter((session) => session.title.toLowerCase().includes(wanted));
  });

  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 30_000);
    return () => clearInterval(timer);
  });

  function onFilterKey(event: KeyboardEvent): void {
    const first = list?.querySelector("button");
    if (!first || isComposing(event)) return;
    if (event.key === "ArrowDown") first.focus();
    else if (event.key === "Enter") first.click();
    else return;
    event.preventDefault();
  }
</script>

{#if sessions.length === 0}
  <p class="muted">No sessions yet. One appears here with its first message.</p>
{:else}
  <label class="inline">
    <Search size={14} />
    <input
      type="search"
      aria-label="Filter sessions"
      placeholder="Filter"
      spellcheck="false"
      data-initial-focus
      bind:value={filter}
      onkeydown={onFilterKey}
    />
  </label>
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from its buttons) -->
  <ul class="plain-list" bind:this={list} onkeydown={moveFocus}>
    {#each matches as session (session.id)}
      <li>
        <button
          aria-current={session.id === openId ? "true" : undefined}
          title={session.title}
          onclick={() => shell.report(goToSession(session.id))}
        >
          <span class="title truncate">{session.title}</span>
          <span class="inline hint">
            <StatusBadge status={session.status} />
            {relativeTime(session.updatedAt, now)}
          </span>
        </button>
      </li>
    {:else}
      <li><p class="muted" role="status">No title contains “{filter.trim()}”.</p></li>
    {/each}
  </ul>
{/if}

<style>
  label {
    flex: none;
    height: 32px;
    margin-bottom: 6px;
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
    appearance: none;
  }

  input::-webkit-search-cancel-button {
    display: none;
  }

  ul {
    padding-block: 2px 10px;
    overflow-y: auto;
  }

  button {
    display: grid;
    gap: 1px;
    width: 100%;
    margin-bottom: 1px;
    padding: 7px 10px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    outline-offset: -2px;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current] {
    border-color: var(--line);
    background: var(--surface);
    box-shadow: var(--shadow-small);
  }

  .title {
    font-weight: 500;
  }

  p {
    padding: 8px 10px;
    overflow-wrap: anywhere;
  }
</style>
