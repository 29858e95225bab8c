<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { prefersReducedMotion } from "svelte/motion";
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import type { SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { isUnderWay } from "../state/view";
  import { tour } from "../tour/tour.svelte";
  import Countdown from "./Countdown.svelte";

  interface Props {
    session: SessionView;
    held: boolean;
    orphaned: boolean;
    /** The chat ends with a warning, which says why the run paused. */
    warned: boolean;
  }

  let { session, held, orphaned, warned }: Props = $props();
  const id = $props.id();

  const STITCH_MS = 500;
  let stitch = $state(0);
  const isRunning = $derived(session.status === "running" && session.recording === null);
  const isPaused = $derived(
    warned && session.status === "idle" && session.canContinue && !session.takenBack && !orphaned,
  );
  const work = $derived(
    session.attaching === null ? (session.delay?.text ?? "Working") : "Waiting for your browser",
  );

  // A CSS animation redraws at every frame, and takes that time from a model on the same machine.
  $effect(() => {
    if (!isRunning || prefersReducedMotion.current) return;
    const timer = setInterval(() => (stitch = (stitch + 1) % 4), STITCH_MS);
    return () => clearInterval(timer);
  });

  function ask(type: "continue" | "discardRun"): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type, sessionId: session.id }));
  }
</script>

{#if isRunning && session.delay && session.delay.retryAt !== null}
  <div class="retry">
    <Callout level="info" role="note">
      <div>{session.delay.text}.</div>
      <Countdown until={session.delay.retryAt} />
    </Callout>
  </div>
{:else if isRunning}
  <p class="inline muted" role="status">
    <span class="stitches" style:background-position-x="{stitch * 2}px"></span>
    {work}…
  </p>
{:else if isPaused && !session.readOnly}
  <p class="inline question">
    <strong {id}>Should Reins go on?</strong>
    <button class="button primary" aria-describedby={id} onclick={() => ask("continue")}>
      <Play size={14} /> Continue
    </button>
    <span class="hint">Or type what to do instead.</span>
  </p>
{:else if (session.canContinue || orphaned) && !isUnderWay(session) && !session.readOnly}
  <p class="inline">
    {#if session.canContinue}<button class="button" onclick={() => ask("continue")}>
        {#if session.takenBack}
          <Play size={14} /> Resume
        {:else if session.status === "failed"}
          <RotateCw size={14} /> Try again
        {:else}
          <Play size={14} /> Continue
        {/if}
      </button>{/if}
    {#if orphaned}<button class="button" onclick={() => ask("discardRun")}>Discard</button>{/if}
  </p>
{:else if session.takenBack && !held && !isUnderWay(session) && !session.readOnly && !tour.isIn(session.id)}
  <p class="muted" role="status">You took control back. Send a message to resume.</p>
{/if}

<style>
  p,
  .retry {
    margin-top: 12px;
  }

  .question {
    flex-wrap: wrap;
    gap: 6px 12px;
  }

  .stitches {
    width: 22px;
    height: 2px;
    background: linear-gradient(90deg, var(--accent) 5px, transparent 0) 0 0 / 8px;
  }
</style>
