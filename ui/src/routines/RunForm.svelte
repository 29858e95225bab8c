<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import { countOf } from "../common/count";
  import Failure from "../common/Failure.svelte";
  import type { BrowserView, RoutineSummary } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { Batch } from "./batch.svelte";
  import BrowserNeeded from "./BrowserNeeded.svelte";
  import RowsFile from "./RowsFile.svelte";
  import SheetFoot from "./SheetFoot.svelte";
  import { routines, type Resumption } from "./store.svelte";
  import ValueFields from "./ValueFields.svelte";

  const WAYS = [
    { value: "once", label: "Once", description: "With the values below" },
    {
      value: "rows",
      label: "For each row of a spreadsheet",
      description: "With a column for each value",
    },
  ] as const;

  interface Props {
    routine: RoutineSummary;
    resumption: Resumption | undefined;
    browser: BrowserView;
  }

  let { routine, resumption, browser }: Props = $props();
  const { name, parameters, steps, sites } = $derived(routine);
  const task = new Task();
  const batch = untrack(() => new Batch(routine.name, resumption));
  const typed = new SvelteMap<string, string>();
  let way: "once" | "rows" = $state(untrack(() => (resumption ? "rows" : "once")));

  const ready = $derived(browser.enabled && (way === "once" || batch.toRun > 0));
  const label = $derived.by(() => {
    if (way === "once" || batch.toRun === 0) return "Run";
    if (batch.redo === null) return `Run ${countOf(batch.toRun, "row")}`;
    return `Run line ${batch.redo} again${batch.toRun > 1 ? `, and ${batch.toRun - 1} more` : ""}`;
  });

  function run(isDry: boolean): void {
    if (!ready) return;
    const given = [...typed].map(([name, value]) => ({ name, value }));
    void task.run(() =>
      way === "once"
        ? routines.run(name, given, null, isDry)
        : routines.run(name, batch.values, batch.rows, isDry),
    );
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    run(false);
  }
</script>

<form class="stack" {onsubmit}>
  <p class="muted">{countOf(steps, "step")} on {sites.join(", ")}, with no model.</p>
  {#if batch.redo !== null}
    <Callout level="warning" role="note">
      Line {batch.redo} starts again from its first step, so whatever it has done on the site is done
      twice. Check there first. Rows that have not been begun run too.
    </Callout>
  {:else if parameters.length > 0 && !resumption}
    <Choice legend="How often" options={WAYS} bind:value={way} />
  {/if}
  {#if way === "once"}
    <ValueFields {parameters} {typed} />
  {:else}
    <RowsFile {batch} {parameters} />
  {/if}
  <BrowserNeeded {browser} profile={routine.profile} />
  <SheetFoot>
    {#snippet notices()}<Failure message={task.error} />{/snippet}
    <button type="button" class="button" onclick={routines.close}>Cancel</button>
    <button
      type="button"
      class="button"
      title="Take the steps up to the first change, and send nothing"
      disabled={!ready}
      aria-disabled={task.pending}
      onclick={() => run(true)}
    >
      Dry run
    </button>
    <button class="button primary" disabled={!ready} aria-disabled={task.pending}>
      <Play size={13} />
      {label}
    </button>
  </SheetFoot>
</form>
