<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Square from "@lucide/svelte/icons/square";
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import { isComposing, isTab, shortcutLabel, stepIndex } from "../common/keys";
  import type { BrowserView, SessionSummary, SessionView } from "../protocol";
  import { COMPOSER_ID, shell, toggleSessionAuto } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { isUnderWay } from "../state/view";
  import { parseInput } from "./commands";
  import CompletionList from "./CompletionList.svelte";
  import { complete, type Completion } from "./completions";
  import { draftKey, Drafts } from "./drafts";
  import MessageBox from "./MessageBox.svelte";
  import { perform } from "./perform";

  const LIST_ID = "completions";

  interface Props {
    session: SessionView;
    sessions: SessionSummary[];
    browser: BrowserView;
    /** Control has been taken back, so the core refuses messages. */
    held: boolean;
  }

  let { session, sessions, browser, held }: Props = $props();
  const drafts = new Drafts();
  const task = new Task();
  let box: HTMLElement | undefined = $state();
  let focused = $state(false);
  let listDismissed = $state(false);
  let picked: number | null = $state(null);

  const sessionId = $derived(session.id);
  const text = $derived(drafts.get(draftKey(session)));
  const completions = $derived(complete(focused && !listDismissed ? text : "", sessions));
  const listOpen = $derived(completions.options.length > 0);
  const active = $derived(picked ?? completions.preferred);

  const placeholder = $derived.by(() => {
    if (held) return "Allow Reins again to send a message";
    if (session.question?.handOver === null) return "Type your answer";
    if (session.question) return "Type to hand back with a message";
    if (session.takenBack) return "Type to resume with a message";
    return isUnderWay(session) ? "Type to steer the run" : "Ask Reins, or type / for commands";
  });

  $effect(() => {
    void sessionId;
    task.error = null;
    void shell.focusComposer();
  });

  // A refusal is out of date once the hold has ended.
  $effect(() => {
    if (!held) task.error = null;
  });

  function edit(value: string): void {
    drafts.set(draftKey(session), value);
    task.error = null;
    listDismissed = false;
    picked = null;
  }

  async function submit(): Promise<void> {
    const [id, key, sent] = [session.id, draftKey(session), text];
    if (sent.trim() === "") return;
    const intent = parseInput(sent);
    listDismissed = true;
    void shell.focusComposer();
    if (await task.run(() => perform(intent, id, browser))) {
      drafts.removeSent(key, sent, intent.type === "message" ? id : key);
    }
  }

  function choose(completion: Completion): void {
    edit(completion.text);
    void submit();
  }

  function stop(): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type: "stop", sessionId }));
  }

  function handleListKey(event: KeyboardEvent): boolean {
    const { options } = completions;
    const option = options[active];
    if (event.shiftKey) return false;
    if (event.key === "ArrowDown" || event.key === "ArrowUp")
      picked = stepIndex(event.key, active, options.length);
    else if (event.key === "Escape") listDismissed = true;
    else if (event.key === "Enter" && option) choose(option);
    else if (isTab(event) && option) edit(`${option.text} `);
    else return false;
    return true;
  }

  function handleKey(event: KeyboardEvent): boolean {
    if (event.key === "Enter" && !event.shiftKey) {
      // An Enter still held from answering a card lands here.
      if (!event.repeat) void submit();
    } else if (isTab(event) && event.shiftKey) {
      if (!event.repeat) void shell.report(toggleSessionAuto(session));
    } else if (event.key === "Escape") {
      box?.focus();
    } else {
      return false;
    }
    return true;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if ((listOpen && handleListKey(event)) || handleKey(event)) event.preventDefault();
  }
</script>

{#if session.readOnly}
  <Callout level="info" role="status">
    <strong>Read only.</strong> Another Reins process has this session open, so you cannot type in it
    here.
  </Callout>
{:else}
  <Failure message={task.error} />
  <div
    class={["box", { focused }]}
    role="group"
    aria-label="Composer"
    tabindex="-1"
    bind:this={box}
  >
    {#if listOpen}
      <CompletionList id={LIST_ID} options={completions.options} {active} onchoose={choose} />
    {/if}
    <MessageBox
      id={COMPOSER_ID}
      aria-label="Message"
      aria-autocomplete="list"
      aria-controls={listOpen ? LIST_ID : undefined}
      aria-activedescendant={listOpen && active >= 0 ? `${LIST_ID}-${active}` : undefined}
      {placeholder}
      bind:value={() => text, edit}
      onfocus={() => (focused = true)}
      onblur={() => (focused = false)}
      {onkeydown}
    />
    <div class="inline buttons">
      {#if isUnderWay(session)}
        <button class="button" title="Stop ({shortcutLabel('stop')})" onclick={stop}>
          <Square size={10} fill="currentColor" /> Stop
        </button>
      {/if}
      <button
        class="button primary icon"
        aria-label="Send"
        title="Send (Enter)"
        disabled={text.trim() === "" || task.pending}
        onclick={submit}
      >
        <ArrowUp size={17} />
      </button>
    </div>
  </div>
{/if}

<style>
  .box {
    position: relative;
    display: flex;
    align-items: end;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-medium);
    transition: border-color var(--quick);
  }

  .focused {
    border-color: var(--accent);
  }

  .buttons {
    gap: 6px;
    padding: 8px;
  }
</style>
