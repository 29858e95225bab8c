<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import Globe from "@lucide/svelte/icons/globe";
  import Hand from "@lucide/svelte/icons/hand";
  import Monitor from "@lucide/svelte/icons/monitor";
  import Verbatim from "../common/Verbatim.svelte";
  import type { Card } from "../protocol";
  import ApprovalAnswers from "./ApprovalAnswers.svelte";
  import CardFacts from "./CardFacts.svelte";
  import CardSteps from "./CardSteps.svelte";
  import Diff from "./Diff.svelte";
  import PagePicture from "./PagePicture.svelte";
  import { placeKind } from "./place";
  import { splitSteps } from "./steps";
  import WaitingCard from "./WaitingCard.svelte";

  interface Props {
    card: Card;
    sessionId: string;
    /** The name of the subagent that asks. */
    subagent?: string;
    readOnly?: boolean;
    alone?: boolean;
  }

  const PLACE_ICONS = { site: Globe, app: AppWindow, screen: Monitor };

  let { card, sessionId, subagent, readOnly = false, alone = false }: Props = $props();
  const PlaceIcon = $derived(PLACE_ICONS[placeKind(card)]);
  const { facts, steps } = $derived(splitSteps(card));
  const id = $props.id();
</script>

<WaitingCard icon={Hand} kind="Approval needed" titleId={id} {alone}>
  <div>
    <h2 {id}>
      {#if subagent}<span class="asker">{subagent}:</span>{/if}
      <Verbatim text={card.title} />
    </h2>
    {#if card.place !== null}
      <p class="place inline"><PlaceIcon size={13} /><Verbatim text={card.place} /></p>
    {/if}
  </div>
  {#if card.picture}<PagePicture picture={card.picture} onDesktop={card.onDesktop} />{/if}
  {#if facts.length > 0}<CardFacts {facts} />{/if}
  {#if steps.length > 0}<CardSteps {steps} />{/if}
  {#if card.diff !== null}<Diff diff={card.diff} />{/if}
  <p class="rule hint">
    <span class="tag"><span class="visually-hidden">Tier:</span> {card.tier}</span>
    {card.rule}
  </p>
  {#snippet answers()}
    {#if readOnly}
      <p class="muted">Answer this in the Reins process that has the session open.</p>
    {:else}
      <ApprovalAnswers {card} {sessionId} />
    {/if}
  {/snippet}
</WaitingCard>

<style>
  h2 {
    font-size: var(--text-title);
    line-height: 1.4;
  }

  .asker {
    color: var(--tan-ink);
  }

  .place {
    gap: 6px;
    margin-top: 2px;
    color: var(--ink-muted);
    font-weight: 500;
  }

  .tag {
    margin-right: 4px;
  }
</style>
