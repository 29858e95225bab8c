<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import Lock from "@lucide/svelte/icons/lock";
  import LockOpen from "@lucide/svelte/icons/lock-open";
  import { BROWSER_MODES } from "../browser/modes";
  import Failure from "../common/Failure.svelte";
  import { spellInvisible } from "../common/invisible";
  import Verbatim from "../common/Verbatim.svelte";
  import type { BrowserMode, LiveTab } from "../protocol";
  import { Task } from "../state/task.svelte";
  import LiveFrame from "./LiveFrame.svelte";

  interface Props {
    sessionId: string;
    tab: LiveTab;
    frame: HTMLImageElement | null;
    behind: boolean;
    onreleased: (mode: BrowserMode) => void;
  }

  let { sessionId, tab, frame, behind, onreleased }: Props = $props();
  const id = $props.id();
  // Apart, so that a tab that is slow to show cannot hold up letting go of it.
  const showing = new Task();
  const releasing = new Task();
  const title = $derived(tab.title || "Untitled page");
  const isolated = $derived(tab.mode === "headed" || tab.mode === "headless");

  async function letGo(): Promise<void> {
    const { mode } = tab;
    if (await releasing.dispatch({ type: "letGoOfBrowser", sessionId })) onreleased(mode);
  }
</script>

<LiveFrame {frame} {behind} alt="Live view of {spellInvisible(title)}" />
<div class="page">
  <h2><Verbatim text={title} /></h2>
  <p class="hint"><Verbatim text={tab.url} /></p>
</div>
<div class="facts muted">
  <p><Globe size={14} /> {BROWSER_MODES[tab.mode].title}</p>
  <p class={{ locked: tab.locked }} role="status">
    {#if tab.locked}
      <Lock size={14} /> Your input to this tab is blocked. Press Esc three times there to take it back.
    {:else if tab.visible}
      <LockOpen size={14} /> The tab is unlocked, so you can use it.
    {/if}
  </p>
</div>
<div class="inline">
  {#if tab.visible}
    <button class="button" onclick={() => showing.dispatch({ type: "showTab", sessionId })}>
      Show the tab
    </button>
  {/if}
  <button class="button" aria-describedby={id} aria-disabled={releasing.pending} onclick={letGo}>
    Let go
  </button>
</div>
<p class="hint" {id}>
  Letting go stops the run and {isolated ? "closes this browser" : "disconnects from this browser"}.
</p>
<Failure message={releasing.error ?? showing.error} />

<style>
  /* The page chooses both, and must not push the buttons away. */
  .page > * {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }

  h2 {
    font-size: var(--text-body);
  }

  .facts {
    padding-top: 6px;
    border-top: 1px solid var(--line);
  }

  .facts p {
    display: flex;
    gap: 8px;
    margin-top: 5px;
  }

  .facts :global(svg) {
    margin-top: 3px;
  }

  .locked {
    color: var(--tan-ink);
  }
</style>
