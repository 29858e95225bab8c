<script lang="ts">
  import { untrack } from "svelte";
  import { dispatch } from "../backend";
  import { USE_WINDOW_HINT } from "../browser/modes";
  import Failure from "../common/Failure.svelte";
  import { isComposing } from "../common/keys";
  import type { Answer, Card } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { Arming } from "./arming.svelte";
  import { allowancesOf } from "./place";

  const USE_WINDOW_NOTE =
    "Do this in an isolated browser window instead, which is now set. Make the same call again.";

  let { card, sessionId }: { card: Card; sessionId: string } = $props();
  const task = new Task();
  const arming = new Arming();
  let note = $state("");
  // Opening a site is nearly always followed by acting on it. An app is often only read.
  let acting = $state(untrack(() => !card.onDesktop));
  const disabled = $derived(!arming.armed || task.pending);

  async function give(answer: Answer): Promise<void> {
    if (disabled || !arming.holds()) return;
    // The focused button is about to go, and must not leave the focus near the next card's.
    void shell.focusComposer();
    const denialNote = answer === "deny" ? note.trim() || null : null;
    const cardId = card.id;
    await task.dispatch({ type: "answer", sessionId, cardId, answer, acting, note: denialNote });
  }

  async function useWindow(): Promise<void> {
    if (!arming.holds()) return;
    const denial = { type: "answer", sessionId, cardId: card.id, answer: "deny" } as const;
    void shell.focusComposer();
    await task.run(async () => {
      await dispatch({ type: "setBrowser", enabled: true, mode: "headed" });
      await dispatch({ ...denial, acting: false, note: USE_WINDOW_NOTE });
    });
  }

  function onNoteKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    void give("deny");
  }
</script>

<div class="answers" {@attach arming.attach}>
  <div class="inline allow">
    {#each allowancesOf(card) as [answer, label] (answer)}
      <button
        class={["button", { primary: answer === "once" }]}
        {disabled}
        onclick={() => give(answer)}
      >
        {label}
      </button>
    {/each}
    {#if card.attaches}
      <button class="button" title={USE_WINDOW_HINT} {disabled} onclick={useWindow}>
        Use a separate window instead
      </button>
    {/if}
  </div>
  {#if card.offersActing}
    <label class="inline hint">
      <input type="checkbox" bind:checked={acting} />
      Allowing {card.onDesktop ? "in this app" : "on this site"} covers clicking and typing too. What
      pays, sends, publishes or deletes still asks.
    </label>
  {/if}
  {#if card.answers.includes("deny")}
    <div class="inline">
      <button class="button deny" {disabled} onclick={() => give("deny")}>Deny</button>
      <input
        class="input"
        aria-label="Note to the model"
        placeholder="If you deny, say why (optional)"
        bind:value={note}
        onkeydown={onNoteKey}
      />
    </div>
  {/if}
  <Failure message={task.error} />
</div>

<style>
  .answers {
    display: grid;
    gap: 8px;
  }

  .allow {
    flex-wrap: wrap;
  }

  .button {
    min-width: 104px;
  }

  .deny {
    color: var(--danger);
  }

  @container (max-width: 620px) {
    .allow .button {
      flex-grow: 1;
    }
  }
</style>
