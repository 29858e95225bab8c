<script lang="ts">
  import { shortcutLabel } from "../common/keys";
  import type { Card, Item, Question } from "../protocol";
  import { STATUS_LABELS } from "./actionStatus";

  interface Props {
    card: Card | null;
    question: Question | null;
    latest: Item | undefined;
  }

  let { card, question, latest }: Props = $props();

  /** Only what has settled is spoken, since streaming text would be read out word by word. */
  function spoken(item: Item | undefined): string {
    if (item?.type === "assistant") return item.streaming ? "" : item.text;
    if (item?.type === "notice") return item.text;
    if (item?.type !== "action" || item.status === "waiting" || item.status === "running")
      return "";
    return `${item.title}: ${STATUS_LABELS[item.status]}`;
  }
</script>

<div class="visually-hidden" aria-live="assertive" aria-atomic="true">
  {#if card}
    {#key card.id}
      <p>
        Approval needed: {card.title}{card.place === null ? "" : ` on ${card.place}`}. Press
        {shortcutLabel("approval")} to review it.
      </p>
    {/key}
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
</div>
<div class="visually-hidden" aria-live="polite" aria-atomic="true">{spoken(latest)}</div>
