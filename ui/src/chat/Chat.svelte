<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { tick, untrack } from "svelte";
  import { isShortcut } from "../common/keys";
  import type { Item, SessionView, SettingsView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import Announcer from "./Announcer.svelte";
  import ChatItem from "./ChatItem.svelte";
  import EmptyChat from "./EmptyChat.svelte";
  import { Follower } from "./follower.svelte";
  import QuestionCard from "./QuestionCard.svelte";
  import RunState from "./RunState.svelte";

  interface Props {
    session: SessionView;
    items: Item[];
    settings: SettingsView;
    held: boolean;
  }

  let { session, items, settings, held }: Props = $props();
  const follower = new Follower();
  let content: HTMLElement | undefined = $state();

  const card = $derived(
    items.filter((item) => item.type === "action").find((action) => action.card)?.card ?? null,
  );
  const waitingId = $derived(card?.id ?? session.question?.id);
  const messagesSent = $derived(items.filter((item) => item.type === "user").length);

  $effect(() => {
    if (messagesSent > 0) untrack(() => follower.toEnd());
  });

  $effect(() => {
    if (waitingId === undefined) return;
    untrack(revealCard);
    return () => follower.toEnd();
  });

  function revealCard(): HTMLElement | undefined {
    const element = content?.querySelector<HTMLElement>("[data-waiting]") ?? undefined;
    if (element) follower.reveal(element);
    return element;
  }

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    if (waitingId === undefined || !isShortcut(event, "approval")) return;
    event.preventDefault();
    shell.uncoverChat();
    await tick();
    // The card itself takes the focus, so that Enter approves nothing.
    revealCard()?.focus({ preventScroll: true });
  }
</script>

<svelte:window {onkeydown} />

<div class="chat">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
  <div
    class="scroller"
    role="log"
    aria-label="Conversation"
    aria-live="off"
    tabindex="0"
    {@attach follower.attach}
  >
    <div class={["column", { centred: items.length === 0 }]} bind:this={content}>
      {#each items as item, index (index)}
        <ChatItem {item} {session} allowedHosts={settings.allowedHosts} />
      {:else}
        <EmptyChat {session} {settings} />
      {/each}
      {#if session.question}
        {#key session.question.id}
          <div class="question"><QuestionCard question={session.question} {session} /></div>
        {/key}
      {/if}
      <RunState {session} {held} />
    </div>
  </div>
  {#if !follower.following && items.length > 0}
    <button
      class="button icon latest"
      aria-label="Jump to latest"
      title="Jump to latest"
      onclick={() => follower.toEnd()}
    >
      <ArrowDown size={15} />
    </button>
  {/if}
  <Announcer {card} question={session.question} latest={items.at(-1)} />
</div>

<style>
  .chat {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  .scroller {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden auto;
    outline-offset: -2px;
  }

  .column {
    flex: none;
    padding-bottom: 16px;
  }

  .question {
    margin-block: 12px;
  }

  .centred {
    margin-block: auto;
  }

  .latest {
    position: absolute;
    left: calc(50% - 16px);
    bottom: 10px;
    border-radius: 50%;
    box-shadow: var(--shadow-medium);
  }
</style>
