<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import Failure from "../common/Failure.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { RecordingCommand } from "../protocol";
  import { dispatchRoutine } from "../routines/store.svelte";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { BAR_STATES, type BarState } from "./states";

  interface Props {
    sessionId: string;
    phase: BarState;
    /** Given where the bar stands in the composer's place, to take the focus that would go there. */
    id?: string;
  }

  let { sessionId, phase, id }: Props = $props();
  const nameId = $props.id();
  const task = new Task();
  const { title, text, controls } = $derived(BAR_STATES[phase]);

  function steer(command: RecordingCommand): void {
    void task.run(() => dispatchRoutine({ type: "steerRecording", sessionId, command }));
  }

  function stop(): void {
    // Until the browser has opened there is no recorder to steer.
    if (phase === "opening") void task.dispatch({ type: "stop", sessionId });
    else steer("finish");
  }

  // The browser's own buttons change the state too, and can take away the one that has the focus.
  $effect(() => {
    void phase;
    if (document.activeElement === document.body) void shell.focusComposer();
  });
</script>

<section {id} class="field" aria-labelledby={nameId} tabindex="-1">
  <span id={nameId} hidden>Recording</span>
  <div role="status">
    <h2 class="inline">
      {#if phase === "opening" || phase === "ending"}
        <Spinner />
      {:else}
        <span class={["dot", { live: phase !== "paused" && phase !== "signingIn" }]}></span>
      {/if}
      {title}
    </h2>
    <p class="muted">{text}</p>
  </div>
  <Failure message={task.error} />
  <div class="inline controls">
    {#each controls as { key, label, command } (key)}
      <button class="button" onclick={() => steer(command)}>{label}</button>
    {/each}
    <button class="button primary" disabled={phase === "ending"} onclick={stop}>
      <Square size={11} fill="currentColor" /> Stop
    </button>
  </div>
</section>

<style>
  section {
    gap: 10px;
    margin-bottom: 10px;
    padding: 12px 12px 12px 16px;
    border: 1px solid var(--tan);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-medium);
    outline: 0;
  }

  h2 {
    font-size: var(--text-title);
  }

  .dot {
    flex: none;
    width: 11px;
    height: 11px;
    border: 2px solid;
    border-radius: 50%;
    color: var(--ink-muted);
  }

  .live {
    background: currentColor;
    color: var(--danger);
  }

  .controls {
    flex-wrap: wrap;
    gap: 6px;
  }

  .primary {
    margin-left: auto;
  }
</style>
