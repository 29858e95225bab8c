<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import type { Item, SessionView } from "../protocol";
  import ActionRow from "./ActionRow.svelte";
  import ApprovalCard from "./ApprovalCard.svelte";
  import UserMessage from "./UserMessage.svelte";

  let {
    item,
    session,
    allowedHosts,
  }: { item: Item; session: SessionView; allowedHosts: string[] } = $props();
</script>

{#if item.type === "user"}
  <div class="spaced turn"><UserMessage text={item.text} queued={item.queued} /></div>
{:else if item.type === "assistant"}
  <article class="spaced" aria-label="Reins" aria-busy={item.streaming}>
    <Markdown source={item.text} />
  </article>
{:else if item.type === "notice"}
  <div class="spaced">
    <Callout level={item.level} role="note"><p>{item.text}</p></Callout>
  </div>
{:else if item.card}
  <!-- A card that replaces another must start disarmed, with no note. -->
  {#key item.card.id}
    <div class="spaced">
      <ApprovalCard card={item.card} sessionId={session.id} readOnly={session.readOnly} />
    </div>
  {/key}
{:else}
  <ActionRow action={item} {allowedHosts} />
{/if}

<style>
  .spaced {
    margin-block: 12px;
  }

  .turn {
    margin-block: 22px 18px;
  }

  p {
    white-space: pre-wrap;
  }
</style>
