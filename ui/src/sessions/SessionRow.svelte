<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import type { SearchHit } from "../protocol";
  import { goToRun, shell } from "../state/shell.svelte";
  import { passageOf } from "./match";
  import { relativeTime } from "./relativeTime";
  import StatusBadge from "./StatusBadge.svelte";

  interface Props extends SearchHit {
    current: boolean;
    now: number;
    menuOpen: boolean;
    onmenu: (anchor: Element) => void;
  }

  let { session, excerpt, current, now, menuOpen, onmenu }: Props = $props();

  async function open(): Promise<void> {
    const [sessionId, passage] = [session.id, passageOf(excerpt, session.title)];
    await goToRun(session);
    if (passage !== null) shell.sought = { sessionId, passage };
  }
</script>

<li>
  <button
    class="open"
    aria-current={current ? "true" : undefined}
    title={session.title}
    data-entry
    onclick={() => shell.report(open())}
  >
    <span class="title truncate">{session.title}</span>
    <span class="inline hint">
      <StatusBadge status={session.status} />
      {relativeTime(session.updatedAt, now)}
    </span>
    {#if excerpt.length > 0}
      <span class="excerpt hint" dir="auto">
        {#each excerpt as piece, index (index)}
          {#if index % 2 === 1}<mark>{piece}</mark>{:else}{piece}{/if}
        {/each}
      </span>
    {/if}
  </button>
  <button
    class="button quiet icon small more"
    aria-label="Session actions for {session.title}"
    title="Rename, save, export or delete"
    aria-haspopup="menu"
    aria-expanded={menuOpen}
    onclick={(event) => onmenu(event.currentTarget)}
  >
    <Ellipsis size={15} />
  </button>
</li>

<style>
  li {
    position: relative;
  }

  .open {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1px;
    width: 100%;
    margin-bottom: 1px;
    padding: 7px 10px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    outline-offset: -2px;
  }

  li:hover .open:not([aria-current]) {
    background: var(--hover);
  }

  [aria-current] {
    border-color: var(--line);
    background: var(--surface);
    box-shadow: var(--shadow-small);
  }

  .title {
    padding-right: 22px;
    font-weight: 500;
  }

  .excerpt {
    overflow-wrap: anywhere;
  }

  mark {
    border-radius: 3px;
    background: var(--tan-line);
    color: var(--ink);
  }

  .more {
    position: absolute;
    top: 5px;
    right: 5px;
  }

  /* The icon is what hides, so that the button stays there for anything that looks for it. */
  @media (hover: hover) {
    li:not(:hover, :focus-within) .more[aria-expanded="false"] {
      color: transparent;
    }
  }
</style>
