<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { tick, untrack, type Snippet } from "svelte";
  import Failure from "../common/Failure.svelte";
  import type { Item, SessionView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import ChatItem from "./ChatItem.svelte";
  import type { Follower } from "./follower.svelte";
  import Stretch from "./Stretch.svelte";
  import { stretchesOf } from "./stretches";

  /** The last stretches, where the reply streams and the view rests. */
  const ALWAYS_DRAWN = 2;
  /** Up to this many items are all drawn, so that a screen reader can skim them. */
  const SHORT_CHAT = 200;

  interface Props {
    label: string;
    session: SessionView;
    items: Item[];
    earlier: number;
    allowedHosts: string[];
    follower: Follower;
    /** The name of the subagent whose transcript this is. */
    subagent?: string;
    /** The index of an item that the children show in their own way. */
    omitted?: number;
    /** The item that a search led to, by its index less `earlier`. */
    found?: { key: number } | null;
    /** A card is in view, and nothing may lie over its answers. */
    showsCard?: boolean;
    /** What comes after the items. */
    children?: Snippet;
  }

  let {
    label,
    session,
    items,
    earlier,
    allowedHosts,
    follower,
    subagent,
    omitted,
    found = null,
    showsCard = false,
    children,
  }: Props = $props();
  const task = new Task();
  let scroller: HTMLElement | undefined = $state();
  const added = $derived(earlier);
  const stretches = $derived(stretchesOf(items.length, earlier));
  const firstKept = $derived(items.length <= SHORT_CHAT ? 0 : stretches.length - ALWAYS_DRAWN);
  const asking = $derived(items.findLastIndex((item) => item.type === "action" && item.card));

  $effect.pre(() => {
    void added;
    void tick().then(untrack(() => follower.rememberPlace()));
  });

  const foundAt = $derived(found ? found.key + earlier : -1);

  // A frame later, since the place is put back first when earlier items have come.
  $effect(() => {
    if (!found) return;
    const frame = requestAnimationFrame(() => {
      const element = scroller?.querySelector<HTMLElement>(".found");
      if (element) follower.reveal(element);
    });
    return () => cancelAnimationFrame(frame);
  });

  function showEarlier(): void {
    // The button moves out of sight, or goes.
    scroller?.focus({ preventScroll: true });
    void task.dispatch({ type: "showEarlier", sessionId: session.id });
  }
</script>

<div class="log">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
  <div
    class="scroller"
    role="log"
    aria-label={label}
    aria-live="off"
    tabindex="0"
    bind:this={scroller}
    {@attach follower.attach}
  >
    <div class={["column", { centred: items.length === 0 }]}>
      {#if session.hasEarlier}
        <div class="field earlier">
          <button class="button quiet small" aria-disabled={task.pending} onclick={showEarlier}>
            <ChevronUp size={13} /> Show earlier messages
          </button>
          <Failure message={task.error} />
        </div>
      {/if}
      <div>
        {#each stretches as { key, indexes }, place (key)}
          {const kept = $derived(
            place >= firstKept || indexes.includes(asking) || indexes.includes(foundAt),
          )}
          <Stretch count={indexes.length} {kept} {scroller} {follower}>
            {#each indexes as index (index - earlier)}
              {const item = $derived(items[index])}
              {#if item && index !== omitted}
                <div class={{ found: index === foundAt }}>
                  <ChatItem {item} {session} {allowedHosts} {subagent} />
                </div>
              {/if}
            {/each}
          </Stretch>
        {/each}
      </div>
      {@render children?.()}
    </div>
  </div>
  {#if !follower.following && items.length > 0 && !showsCard}
    <button
      class="button icon latest"
      aria-label="Jump to latest"
      title="Jump to latest"
      onclick={() => follower.toEnd()}
    >
      <ArrowDown size={15} />
    </button>
  {/if}
</div>

<style>
  .log {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .scroller {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    overflow: hidden auto;
    outline-offset: -2px;
  }

  /* With no GPU, WebKit draws every scrollbar last, and so over a dialog. */
  :global(body:has(dialog[open])) .scroller:not(:global(dialog *)) {
    overflow-y: hidden;
  }

  .column {
    flex: none;
    padding-bottom: 16px;
  }

  .centred {
    margin-block: auto;
  }

  .earlier {
    margin-block: 10px;
  }

  .found {
    border-radius: var(--radius-small);
    background: var(--tan-wash);
  }

  .latest {
    position: absolute;
    left: calc(50% - 16px);
    bottom: 10px;
    border-radius: 50%;
    box-shadow: var(--shadow-medium);
  }
</style>
