<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Globe from "@lucide/svelte/icons/globe";
  import Hand from "@lucide/svelte/icons/hand";
  import { BROWSER_MODES } from "../browser/modes";
  import { obstacleOf } from "../browser/obstacle";
  import Mark from "../common/Mark.svelte";
  import { MODES } from "../common/modes";
  import { nameInUse } from "../models/name";
  import type { Orphan, SessionView, SettingsView } from "../protocol";
  import RecordButton from "../recording/RecordButton.svelte";
  import InterruptedRuns from "../recovery/InterruptedRuns.svelte";
  import { shell, type Overlay } from "../state/shell.svelte";

  interface Step {
    icon: typeof Cpu;
    title: string;
    text: string;
    ready: boolean;
    overlay: Overlay;
  }

  let {
    session,
    settings,
    orphans,
  }: { session: SessionView; settings: SettingsView; orphans: Orphan[] } = $props();

  const model: Step = $derived({
    icon: Cpu,
    overlay: "model",
    ready: settings.model !== null,
    title: nameInUse(settings.model, session) ?? "Set up a model",
    text: settings.model
      ? "The model that does the thinking."
      : "Reins needs one before it can start.",
  });

  const browser: Step = $derived.by(() => {
    const { enabled, mode } = settings.browser;
    const step = { icon: Globe, overlay: "browser", ready: false } as const;
    if (!enabled) {
      const text = session.computer
        ? "It is quicker on the web than desktop control."
        : "Until then, Reins can read pages but not act on them.";
      return { ...step, title: "Turn on the browser", text };
    }
    const obstacle = obstacleOf(settings.browser);
    if (obstacle !== null) return { ...step, title: obstacle, text: "See how to put that right." };
    return {
      ...step,
      ready: true,
      title: BROWSER_MODES[mode].title,
      text: BROWSER_MODES[mode].description,
    };
  });

  const mode: Step = $derived({
    icon: Hand,
    overlay: "modes",
    ready: true,
    title: `${MODES[session.mode].label} mode`,
    text:
      session.sessionAuto && session.mode !== "plan-only"
        ? "Session Auto is on, so Reins acts without asking."
        : MODES[session.mode].summary,
  });
</script>

<div class="empty">
  <Mark size={60} />
  <h2 class="display">What should Reins do?</h2>
  <p class="lead muted">
    Describe a task on the web{session.computer ? ", on your desktop" : ""} or in your files. You see
    every step, and you can steer or stop at any time.
  </p>
  <InterruptedRuns {orphans} most={3} />
  <ul class="plain-list">
    {#each [model, browser, mode] as step (step.overlay)}
      <li>
        <button onclick={() => shell.open(step.overlay)}>
          <span class={["symbol", { ready: step.ready }]}><step.icon size={16} /></span>
          <span class="words">
            <strong class="truncate">{step.title}</strong>
            <span class="hint">{step.text}</span>
          </span>
          <ChevronRight size={14} />
        </button>
      </li>
    {/each}
  </ul>
  {#if settings.model === null}<RecordButton />{/if}
</div>

<style>
  .empty {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: center;
    gap: 10px;
    max-width: 430px;
    margin-inline: auto;
    padding-top: 18px;
    text-align: center;
  }

  .lead {
    max-width: 350px;
    font-size: var(--text-body);
  }

  ul {
    width: 100%;
    margin-top: 16px;
    padding: 5px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }

  button {
    display: flex;
    align-items: center;
    gap: 11px;
    width: 100%;
    padding: 8px;
    border-radius: var(--radius);
    color: var(--ink-muted);
    outline-offset: -2px;
  }

  button:hover {
    background: var(--hover);
  }

  .symbol {
    display: flex;
    padding: 8px;
    border-radius: 50%;
    background: var(--tan-wash);
    color: var(--tan-ink);
  }

  .ready {
    background: var(--accent-wash);
    color: var(--accent);
  }

  .words {
    display: grid;
    flex: 1;
  }

  strong {
    color: var(--ink);
    font-weight: 550;
  }
</style>
