<script lang="ts">
  import { tick, untrack } from "svelte";
  import { isShortcut } from "../common/keys";
  import type { Item, Orphan, SessionView, SettingsView, SubagentView } from "../protocol";
  import InterruptedRuns from "../recovery/InterruptedRuns.svelte";
  import AfterRun from "../routines/AfterRun.svelte";
  import { shell } from "../state/shell.svelte";
  import { isUnderWay } from "../state/view";
  import Announcer from "./Announcer.svelte";
  import ApprovalCard from "./ApprovalCard.svelte";
  import EmptyChat from "./EmptyChat.svelte";
  import { Follower } from "./follower.svelte";
  import { watchFound } from "./found.svelte";
  import Log from "./Log.svelte";
  import QuestionCard from "./QuestionCard.svelte";
  import RunState from "./RunState.svelte";

  interface Props {
    session: SessionView;
    items: Item[];
    earlier: number;
    subagents: SubagentView[];
    orphans: Orphan[];
    settings: SettingsView;
    held: boolean;
  }

  let { session, items, earlier, subagents, orphans, settings, held }: Props = $props();
  const follower = new Follower();
  const found = watchFound(() => ({ session, items, earlier }));
  let cardsInView = $state(0);

  const card = $derived(
    items.filter((item) => item.type === "action").find((action) => action.card)?.card ?? null,
  );
  const asking = $derived(
    subagents.flatMap(({ id, name, card }) => (card ? [{ id, name, card }] : [])),
  );
  const waitingId = $derived(card?.id ?? session.question?.id ?? asking[0]?.card.id);
  // A place that stays the same when earlier items come or go.
  const lastMessage = $derived.by(() => {
    const index = items.findLastIndex((item) => item.type === "user");
    return index < 0 ? -1 : Math.max(index - earlier, -1);
  });
  // A message that is queued meanwhile comes after the notice.
  const retryNotice = $derived.by(() => {
    const { delay, status } = session;
    if (!delay || delay.retryAt === null || status !== "running") return -1;
    const index = items.findLastIndex((item) => item.type !== "user");
    const item = items[index];
    return item?.type === "notice" && item.text.startsWith(delay.text) ? index : -1;
  });
  const warned = $derived.by(() => {
    const last = items.at(-1);
    return last?.type === "notice" && last.level === "warning";
  });
  // A routine that meets a sign-in page hands the tab over too, with no such call.
  const byModel = $derived(
    items.some((item) => item.type === "action" && item.tool === "agent.ask_user"),
  );
  const unstarted = $derived(items.length === 0 && subagents.length === 0);

  // An empty chat is read from the top, however many interrupted runs it lists.
  $effect(() => {
    follower.paused = unstarted;
    if (!unstarted) untrack(() => follower.toEnd());
  });

  $effect(() => {
    if (lastMessage >= 0) untrack(() => follower.toEnd());
  });

  $effect(() => {
    if (waitingId === undefined) return;
    const [first] = waitingCards();
    if (first) untrack(() => follower.reveal(first));
    return () => follower.toEnd();
  });

  $effect(() => {
    void [waitingId, asking];
    const inView = new WeakSet<Element>();
    const cards = waitingCards();
    const sight = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes)
        inView[isIntersecting ? "add" : "delete"](target);
      cardsInView = cards.filter((card) => inView.has(card)).length;
    });
    for (const card of cards) sight.observe(card);
    if (cards.length === 0) cardsInView = 0;
    return () => sight.disconnect();
  });

  function waitingCards(): HTMLElement[] {
    return [...document.querySelectorAll<HTMLElement>("[data-waiting]")];
  }

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    if (waitingId === undefined || !isShortcut(event, "approval")) return;
    event.preventDefault();
    const current = waitingCards().findIndex((card) => card.contains(document.activeElement));
    shell.uncoverChat();
    await tick();
    const cards = waitingCards();
    const next = cards[(current + 1) % cards.length];
    if (!next) return;
    follower.reveal(next);
    // The card itself takes the focus, so that Enter approves nothing.
    next.focus({ preventScroll: true });
  }
</script>

<svelte:window {onkeydown} />

<Log
  label="Conversation"
  {session}
  {items}
  {earlier}
  {follower}
  allowedHosts={settings.allowedHosts}
  omitted={retryNotice}
  found={found.current}
  showsCard={cardsInView > 0}
>
  {#if unstarted && session.recording === null}<EmptyChat {session} {settings} {orphans} />{/if}
  {#if session.question}
    {#key session.question.id}
      <div class="spaced"><QuestionCard question={session.question} {session} {byModel} /></div>
    {/key}
  {/if}
  {#if !isUnderWay(session)}<AfterRun {session} {items} hasModel={settings.model !== null} />{/if}
  <RunState
    {session}
    {held}
    {warned}
    orphaned={orphans.some((run) => run.session.id === session.id)}
  />
  {#if !session.readOnly}
    <InterruptedRuns orphans={orphans.filter((run) => run.session.parentId === session.id)} />
  {/if}
  {#each asking as { id, name, card } (`${id} ${card.id}`)}
    <div class="spaced">
      <ApprovalCard {card} sessionId={id} subagent={name} readOnly={session.readOnly} />
    </div>
  {/each}
</Log>
<Announcer {card} {asking} question={session.question} latest={items.at(-1)} />

<style>
  .spaced {
    margin-block: 12px;
  }
</style>
