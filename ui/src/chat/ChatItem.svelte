<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import ChartLink from "../data/ChartLink.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import type { Item, SessionView } from "../protocol";
  import { recordedStateOf } from "../recording/steps";
  import { isUnderWay } from "../state/view";
  import SubagentMessage from "../subagents/SubagentMessage.svelte";
  import ActionRow from "./ActionRow.svelte";
  import ApprovalCard from "./ApprovalCard.svelte";
  import ChangeActions from "./ChangeActions.svelte";
  import UserMessage from "./UserMessage.svelte";

  interface Props {
    item: Item;
    session: SessionView;
    allowedHosts: string[];
    /** The name of the subagent whose transcript this is in. Its cards are in the main chat. */
    subagent?: string | undefined;
  }

  let { item, session, allowedHosts, subagent }: Props = $props();
</script>

{#if item.type === "user"}
  <div class="spaced turn">
    <UserMessage
      {item}
      label={subagent ? `To ${subagent}` : "You"}
      isUnderWay={isUnderWay(session)}
    />
  </div>
{:else if item.type === "assistant"}
  <article class="spaced" aria-label={subagent ?? "Reins"} aria-busy={item.streaming}>
    <Markdown source={item.text} />
  </article>
{:else if item.type === "notice"}
  <div class="spaced">
    <Callout level={item.level} role="note"><p>{item.text}</p></Callout>
  </div>
{:else if item.type === "subagent"}
  <div class="spaced"><SubagentMessage {item} /></div>
{:else if item.card && !subagent}
  <!-- A card that replaces another must start disarmed, with no note. -->
  {#key item.card.id}
    <div class="spaced">
      <ApprovalCard card={item.card} sessionId={session.id} readOnly={session.readOnly} />
    </div>
  {/key}
{:else}
  <ActionRow action={item} {allowedHosts} recorded={recordedStateOf(item)} />
  {#if !subagent}
    <ChartLink action={item} />
    <ChangeActions action={item} {session} />
  {/if}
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
