<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Globe from "@lucide/svelte/icons/globe";
  import { obstacleOf } from "../browser/obstacle";
  import Mark from "../common/Mark.svelte";
  import type { Orphan, SessionView, SettingsView } from "../protocol";
  import RecordButton from "../recording/RecordButton.svelte";
  import InterruptedRuns from "../recovery/InterruptedRuns.svelte";
  import { routines } from "../routines/store.svelte";
  import { shell, type Overlay } from "../state/shell.svelte";
  import { tour } from "../tour/tour.svelte";
  import Examples from "./Examples.svelte";

  interface Step {
    icon: typeof Cpu;
    title: string;
    text: string;
    overlay: Overlay;
  }

  let {
    session,
    settings,
    orphans,
  }: { session: SessionView; settings: SettingsView; orphans: Orphan[] } = $props();

  /** Only what stands in the way is listed. The header and the footer show the rest. */
  const steps = $derived.by(() => {
    const steps: Step[] = [];
    if (settings.model === null) {
      const text = "Reins needs one to follow your words, but not to repeat a recording.";
      steps.push({ icon: Cpu, overlay: "model", title: "Set up a model", text });
    }
    const browser = { icon: Globe, overlay: "browser" } as const;
    const obstacle = obstacleOf(settings.browser);
    if (!settings.browser.enabled) {
      const text = session.computer
        ? "It is quicker on the web than desktop control."
        : "Until then, Reins can read pages but not act on them.";
      steps.push({ ...browser, title: "Turn on the browser", text });
    } else if (obstacle !== null) {
      steps.push({ ...browser, title: obstacle, text: "See how to put that right." });
    }
    return steps;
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
  {#if steps.length > 0}
    <ul class="plain-list">
      {#each steps as step (step.overlay)}
        <li>
          <button onclick={() => shell.open(step.overlay)}>
            <span class="symbol"><step.icon size={16} /></span>
            <span class="words">
              <strong class="truncate">{step.title}</strong>
              <span class="hint">{step.text}</span>
            </span>
            <ChevronRight size={14} />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
  {#if settings.model}<Examples {session} />{/if}
  {#if tour.lesson === null}
    <div class="inline ways">
      <RecordButton />
      {#if routines.list?.length}
        <button class="button" onclick={() => shell.openPanel("routines")}>Your routines</button>
      {:else}
        <button class="button" onclick={tour.begin}>Take the tour</button>
      {/if}
    </div>
  {/if}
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
    max-width: 380px;
    margin-bottom: 12px;
    font-size: var(--text-body);
  }

  ul {
    width: 100%;
    padding: 5px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }

  li button {
    display: flex;
    align-items: center;
    gap: 11px;
    width: 100%;
    padding: 8px;
    border-radius: var(--radius);
    color: var(--ink-muted);
    outline-offset: -2px;
  }

  li button:hover {
    background: var(--hover);
  }

  .symbol {
    display: flex;
    padding: 8px;
    border-radius: 50%;
    background: var(--tan-wash);
    color: var(--tan-ink);
  }

  .ways {
    margin-top: 6px;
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
