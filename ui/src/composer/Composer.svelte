<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Square from "@lucide/svelte/icons/square";
  import { onMount, untrack } from "svelte";
  import { chooseFiles, dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import { isComposing, isTab, shortcutLabel, stepIndex } from "../common/keys";
  import { listing } from "../models/listing.svelte";
  import type {
    ChartSummary,
    ExtensionsView,
    SessionSummary,
    SessionView,
    SettingsView,
  } from "../protocol";
  import { routines } from "../routines/store.svelte";
  import { COMPOSER_ID, shell, toggleSessionAuto } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { isUnderWay } from "../state/view";
  import AttachedFiles from "./AttachedFiles.svelte";
  import { parseInput, splitCommand } from "./commands";
  import CompletionList from "./CompletionList.svelte";
  import { complete, type Completion } from "./completions";
  import { draftKey } from "./drafts";
  import DropZone from "./DropZone.svelte";
  import MessageBox from "./MessageBox.svelte";
  import { perform } from "./perform";
  import { drafts } from "./unsent";

  const LIST_ID = "completions";

  interface Props {
    session: SessionView;
    sessions: SessionSummary[];
    settings: SettingsView;
    charts: ChartSummary[];
    extensions: ExtensionsView | null;
    /** Control has been taken back, so the core refuses messages. */
    held: boolean;
    /** The run or one of its subagents is under way. */
    stoppable: boolean;
  }

  let { session, sessions, settings, charts, extensions, held, stoppable }: Props = $props();
  const task = new Task();
  const attaching = new Task();
  let box: HTMLElement | undefined = $state();
  let focused = $state(false);
  let listDismissed = $state(false);
  let picked: number | null = $state(null);

  const sessionId = $derived(session.id);
  const text = $derived(drafts.get(draftKey(session)));
  const files = $derived(drafts.files(draftKey(session)));
  const failure = $derived(attaching.error ?? task.error);
  const empty = $derived(text.trim() === "" && files.length === 0);
  const completions = $derived(
    complete(focused && !listDismissed ? text : "", {
      sessions,
      models: listing.models,
      charts,
      languageServers: extensions?.lsp ?? [],
      routines: routines.list ?? [],
    }),
  );
  const namingModel = $derived.by(() => {
    const typed = splitCommand(text);
    return typed?.name === "model" && typed.argument !== null;
  });
  const listOpen = $derived(completions.options.length > 0);
  const active = $derived(picked ?? completions.preferred);

  const placeholder = $derived.by(() => {
    if (held) return "Allow Reins again to send a message";
    if (session.question?.handOver === null) return "Type your answer";
    if (session.question && !settings.model) return "Choose “Hand back”";
    if (session.question) return "Type to hand back with a message";
    if (session.takenBack) return "Type to resume with a message";
    return isUnderWay(session) ? "Type to steer the run" : "Ask Reins, or type / for commands";
  });

  onMount(() => {
    const restoring = dispatch({ type: "listDrafts" }).then((reply) => {
      if (reply.type === "drafts") drafts.restore(reply.drafts);
    });
    void shell.report(restoring);
  });

  $effect(() => {
    void sessionId;
    task.error = attaching.error = null;
    void shell.focusComposer();
  });

  $effect(() => {
    if (namingModel) untrack(() => settings.model && void listing.refresh(settings.model));
  });

  $effect(() => {
    if (failure !== null) shell.confirmation = null;
  });

  // A refusal is out of date once the hold has ended.
  $effect(() => {
    if (!held) task.error = null;
  });

  // A subagent that is started from the panel gives the session its title, and so its own draft.
  let keyed = untrack(() => ({ id: session.id, key: draftKey(session) }));
  $effect(() => {
    const before = keyed;
    keyed = { id: session.id, key: draftKey(session) };
    untrack(() => {
      if (task.pending || before.id !== keyed.id || before.key === keyed.key) return;
      drafts.removeSent(before.key, "", keyed.key);
    });
  });

  function edit(value: string): void {
    drafts.set(draftKey(session), value);
    task.error = attaching.error = null;
    listDismissed = false;
    picked = null;
  }

  async function submit(): Promise<void> {
    const [id, key, sent] = [session.id, draftKey(session), text];
    if (empty) return;
    const intent = parseInput(sent);
    const paths = intent.type === "message" ? files.map(({ path }) => path) : [];
    listDismissed = true;
    attaching.error = null;
    void shell.focusComposer();
    if (
      await task.run(() =>
        perform(intent, { session, settings, extensions, attachments: paths, attach }),
      )
    ) {
      const starts = intent.type === "message" || (intent.type === "spawn" && intent.goal !== null);
      drafts.removeSent(key, sent, starts ? id : key, paths);
    }
  }

  /** Rejects with a message for the user. */
  async function attach(paths: string[]): Promise<void> {
    const key = draftKey(session);
    void shell.focusComposer();
    if (paths.length === 0) return;
    const reply = await dispatch({ type: "checkAttachments", paths });
    if (reply.type === "attachments") drafts.attach(key, reply.files);
  }

  function detach(path: string): void {
    drafts.detach(draftKey(session), [path]);
    task.error = null;
    void shell.focusComposer();
  }

  function choose(completion: Completion): void {
    edit(completion.partial ? `${completion.text} ` : completion.text);
    if (!completion.partial) void submit();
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

<DropZone disabled={session.readOnly} ondrop={(paths) => attaching.run(() => attach(paths))} />

{#if session.readOnly}
  <Callout level="info" role="status">
    <strong>Read only.</strong> Another Reins process has this session open, so you cannot type in it
    here.
  </Callout>
{:else}
  <Failure message={failure} />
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
    {#if files.length > 0}<AttachedFiles {files} onremove={detach} />{/if}
    <button
      class="button quiet icon attach"
      aria-label="Attach files"
      title="Attach files"
      aria-disabled={attaching.pending}
      onclick={() => attaching.run(async () => attach(await chooseFiles()))}
    >
      <Paperclip size={16} />
    </button>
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
      {#if stoppable}
        <button class="button" title="Stop ({shortcutLabel('stop')})" onclick={stop}>
          <Square size={10} fill="currentColor" /> Stop
        </button>
      {/if}
      <button
        class="button primary icon"
        aria-label="Send"
        title="Send (Enter)"
        disabled={empty || task.pending}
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
    flex-wrap: wrap;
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

  .attach {
    margin: 8px 0 8px 8px;
  }

  .buttons {
    gap: 6px;
    padding: 8px;
  }
</style>
