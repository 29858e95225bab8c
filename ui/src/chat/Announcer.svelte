<script lang="ts">
  import { shortcutLabel } from "../common/keys";
  import type { Card, Item, Question } from "../protocol";
  import { RECORDED_LABELS, recordedStateOf } from "../recording/steps";
  import { NEWS_VERBS } from "../subagents/states";
  import { shownStatus, STATUS_LABELS } from "./actionStatus";

  interface Props {
    card: Card | null;
    /** The subagents that wait for an answer. */
    asking: { id: string; name: string; card: Card }[];
    question: Question | null;
    latest: Item | undefined;
  }

  let { card, asking, question, latest }: Props = $props();

  /** Only what has settled is spoken, since streaming text would be read out word by word. */
  function spoken(item: Item | undefined): string {
    if (item?.type === "assistant") return item.streaming ? "" : item.text;
    if (item?.type === "notice") return item.text;
    if (item?.type === "subagent") return `${item.name} ${NEWS_VERBS[item.news]}`;
    if (item?.type !== "action" || item.status === "waiting" || item.status === "running")
      return "";
    const recorded = recordedStateOf(item);
    return `${item.title}: ${recorded ? RECORDED_LABELS[recorded] : STATUS_LABELS[shownStatus(item)]}`;
  }
</script>

{#snippet approval({ title, place }: Card, asker: string)}
  <p>
    Approval needed{asker}: {title}{place === null ? "" : ` on ${place}`}. Press
    {shortcutLabel("approval")} to review it.
  </p>
{/snippet}

<div class="visually-hidden" aria-live="assertive">
  {#if card}
    {#key card.id}{@render approval(card, "")}{/key}
  {:else if question}
    {#key question.id}
      <p>
        {#if question.handOver === null}
          The agent asks: {question.text} Send a message to answer.
        {:else}
          Your turn: take over the tab on {question.handOver}. Press {shortcutLabel("approval")} to review
          it.
        {/if}
      </p>
    {/key}
  {/if}
  {#each asking as { id, name, card } (`${id} ${card.id}`)}
    {@render approval(card, ` for ${name}`)}
  {/each}
</div>
<div class="visually-hidden" aria-live="polite" aria-atomic="true">{spoken(latest)}</div>
