<script lang="ts">
  import Blocks from "@lucide/svelte/icons/blocks";
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import Inbox from "@lucide/svelte/icons/inbox";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import X from "@lucide/svelte/icons/x";
  import { shortcutLabel } from "../common/keys";
  import Mark from "../common/Mark.svelte";
  import type { SessionSummary } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";
  import SessionList from "./SessionList.svelte";

  interface Props {
    sessions: SessionSummary[];
    openId: string;
    /** How many actions are in the inbox. */
    pending: number;
    onclose?: () => void;
  }

  let { sessions, openId, pending, onclose }: Props = $props();
</script>

<nav aria-label="Sessions">
  <div class="top">
    <Mark size={26} />
    <strong>Reins</strong>
    <button
      class="button quiet icon"
      aria-label="New session"
      title="New session ({shortcutLabel('newSession')})"
      onclick={() => shell.report(goToSession(null))}
    >
      <SquarePen size={16} />
    </button>
    {#if onclose}
      <button class="button quiet icon" aria-label="Close" onclick={onclose}>
        <X size={16} />
      </button>
    {/if}
  </div>
  <SessionList {sessions} {openId} />
  <div class="places">
    <button class="button quiet" aria-haspopup="dialog" onclick={() => shell.open("inbox")}>
      <Inbox size={15} /> Inbox
      {#if pending > 0}<span class="tag attention">{pending}</span>{/if}
    </button>
    <button class="button quiet" aria-haspopup="dialog" onclick={() => shell.open("schedules")}>
      <CalendarClock size={15} /> Schedules
    </button>
    <button
      class="button quiet"
      title="Tools, MCP servers, language servers and DuckDB"
      aria-haspopup="dialog"
      onclick={() => shell.open("tools")}
    >
      <Blocks size={15} /> Extensions
    </button>
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    width: 264px;
    height: 100%;
    padding-inline: 10px;
    border-right: 1px solid var(--line);
    background: var(--sidebar);
  }

  .top {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--bar-height);
    padding-left: 6px;
  }

  .places {
    display: grid;
    margin: auto -10px 0;
    padding: 6px 10px;
    border-top: 1px solid var(--line);
  }

  .places .button {
    justify-content: start;
    gap: 8px;
    min-height: 30px;
  }

  strong {
    flex: 1;
    margin-left: 7px;
    font-size: var(--text-body);
  }
</style>
