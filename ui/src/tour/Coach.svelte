<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Compass from "@lucide/svelte/icons/compass";
  import { showMainWindow } from "../backend";
  import Failure from "../common/Failure.svelte";
  import { chordLabel } from "../common/keys";
  import type { Item, Lesson, SessionSummary, SessionView, SettingsView } from "../protocol";
  import { firstRun } from "../settings/firstRun.svelte";
  import { COMPOSER_ID, goToSession, shell } from "../state/shell.svelte";
  import { coachingOf, LESSONS, recordingStageOf, stageOf } from "./stages";
  import { tour } from "./tour.svelte";

  interface Props {
    lesson: Lesson;
    session: SessionView;
    sessions: SessionSummary[];
    items: Item[];
    settings: SettingsView;
    held: boolean;
  }

  let { lesson, session, sessions, items, settings, held }: Props = $props();
  const id = $props.id();
  const { shortcut, shortcutProblem } = $derived(settings.desktop);
  const key = $derived(shortcutProblem === null ? chordLabel(shortcut) : null);

  const stage = $derived.by(() => {
    if (session.id !== tour.sessionId) return null;
    if (lesson === "record") return recordingStageOf(session, items, held, tour.rowsAsked);
    return stageOf(lesson, session, held);
  });
  const isElsewhere = $derived(stage === null && tour.sessionId !== null && !tour.task.pending);
  const isDeleted = $derived(isElsewhere && !sessions.some(({ id }) => id === tour.sessionId));
  const isUnstarted = $derived(tour.sessionId === null && tour.task.error !== null);
  const place = $derived(LESSONS.indexOf(lesson));
  const next = $derived(LESSONS[place + 1]);
  const isComplete = $derived(stage === "passed" && next === undefined);
  const canRetry = $derived(
    isUnstarted || isDeleted || stage === "declined" || stage === "missed" || stage === "failed",
  );
  const [title, text] = $derived.by(() => {
    if (stage !== null) return coachingOf(lesson, stage, key);
    if (isDeleted) return ["This lesson’s session was deleted", "Try it again, or leave the tour."];
    if (isElsewhere) return ["The tour is in another session", "Go back to it, or leave it."];
    if (isUnstarted) return ["The lesson could not start", ""];
    return ["One moment…", ""];
  });

  // The practice browser opens over this window, where the next instruction is.
  $effect(() => {
    if (stage !== null && !["recording", "asking", "running"].includes(stage))
      void showMainWindow();
  });

  $effect(() => {
    void stage;
    void shell.focusComposer();
  });

  function finish(): void {
    if (!settings.model) firstRun.reopen();
    tour.leave(held);
  }
</script>

<!-- It stands in the composer's place, and takes the focus that would go there. -->
<section id={COMPOSER_ID} class="field" aria-labelledby={id} tabindex="-1">
  <div class="inline strap">
    {#if isComplete}<CircleCheck size={14} />{:else}<Compass size={14} />{/if}
    <strong {id}>Tour</strong>
    <span>Lesson {place + 1} of {LESSONS.length}</span>
    {#if !isComplete}
      <button class="button quiet small" onclick={() => tour.leave(held)}>
        {held ? "Allow Reins again and leave" : "Leave the tour"}
      </button>
    {/if}
  </div>
  <div role="status">
    <h2>{title}</h2>
    <p>{text}</p>
  </div>
  <Failure message={tour.task.error ?? (stage === "failed" ? settings.browser.problem : null)} />
  <div class="inline foot">
    <p class="hint">
      {lesson === "record" ? "Your own steps" : "A bundled routine"} on a bundled practice site. No model
      is used.
    </p>
    {#if isComplete}
      <button class="button primary" onclick={finish}>
        {settings.model ? "Finish" : "Set up Reins"}
      </button>
    {:else if stage === "passed" && next}
      <button class="button primary" onclick={() => tour.start(next)}>Next lesson</button>
    {:else if stage === "recorded"}
      <button class="button" onclick={() => tour.start(lesson)}>Record again</button>
      <button class="button primary" onclick={() => tour.runRows()}>Run three rows</button>
    {:else if canRetry}
      <button class="button primary" onclick={() => tour.start(lesson)}>Try again</button>
    {:else if isElsewhere}
      <button class="button primary" onclick={() => shell.report(goToSession(tour.sessionId))}>
        Back to the tour
      </button>
    {/if}
  </div>
</section>

<style>
  section {
    gap: 6px;
    margin-bottom: 10px;
    padding: 8px 12px 12px 16px;
    border: 1px solid var(--accent);
    border-radius: var(--radius-large);
    background: var(--accent-wash);
    box-shadow: var(--shadow-medium);
    outline: 0;
  }

  .strap {
    gap: 6px;
    min-height: 26px;
    color: var(--accent);
    font-size: var(--text-small);
  }

  .strap span,
  .foot p {
    flex: 1;
  }

  h2 {
    font-size: var(--text-title);
  }
</style>
