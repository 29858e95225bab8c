<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import MessageCircleQuestionMark from "@lucide/svelte/icons/message-circle-question-mark";
  import Verbatim from "../common/Verbatim.svelte";
  import type { Question, SessionView } from "../protocol";
  import HandOverAnswers from "./HandOverAnswers.svelte";
  import WaitingCard from "./WaitingCard.svelte";

  interface Props {
    question: Question;
    session: SessionView;
    byModel: boolean;
  }

  let { question, session, byModel }: Props = $props();
  const id = $props.id();
</script>

{#snippet words()}<blockquote><Verbatim text={question.text} /></blockquote>{/snippet}

{#snippet elsewhere()}
  <p class="muted">Answer this in the Reins process that has the session open.</p>
{/snippet}

{#if question.handOver === null}
  <WaitingCard icon={MessageCircleQuestionMark} kind="Question">
    {@render words()}
    {#if session.readOnly}
      {@render elsewhere()}
    {:else}
      <p class="hint">
        To answer, send a message below. Never send a password: the model reads it.
      </p>
    {/if}
  </WaitingCard>
{:else}
  <WaitingCard icon={Hand} kind="Your turn" titleId={id}>
    <div>
      <h2 {id}>Take over the tab on <Verbatim text={question.handOver} /></h2>
      <p class="muted">
        The tab is unlocked for you. Reins does not see what you type in password fields.
      </p>
    </div>
    <figure class="field">
      <figcaption class="hint">{byModel ? "The agent says" : "The routine is waiting"}</figcaption>
      {@render words()}
    </figure>
    {#if session.readOnly}
      {@render elsewhere()}
    {:else}
      <HandOverAnswers sessionId={session.id} questionId={question.id} />
    {/if}
  </WaitingCard>
{/if}

<style>
  h2 {
    margin-bottom: 2px;
    font-size: var(--text-title);
    line-height: 1.4;
  }

  blockquote {
    padding-left: 11px;
    border-left: 2px solid var(--line-strong);
    font-size: var(--text-body);
    white-space: pre-wrap;
  }
</style>
