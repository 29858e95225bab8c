<script lang="ts">
  import { untrack } from "svelte";
  import { chooseExportFile } from "../backend";
  import Callout from "../common/Callout.svelte";
  import { countOf } from "../common/count";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Spinner from "../common/Spinner.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { BatchResults } from "../protocol";
  import { Latest } from "../state/latest.svelte";
  import { Task } from "../state/task.svelte";
  import BatchProgress from "./BatchProgress.svelte";
  import ResultsTable from "./ResultsTable.svelte";
  import SheetFoot from "./SheetFoot.svelte";
  import { dispatchRoutine, routines } from "./store.svelte";

  let { name }: { name: string } = $props();
  const latest = new Latest();
  const exporting = new Task();
  let exportedTo: string | null = $state(null);

  const counts = $derived(routines.named(name)?.rows);
  const progress = $derived(JSON.stringify(counts));
  const results = $derived(latest.reply?.type === "results" ? latest.reply.results : null);

  $effect(() => {
    void progress;
    untrack(() => void latest.follow(dispatchRoutine({ type: "getResults", name })));
  });

  function resume({ path, values }: BatchResults, redo: number | null): void {
    routines.open({ type: "run", name, resumption: { path, values, redo } });
  }

  async function exportResults(extension: "xlsx" | "csv"): Promise<void> {
    exportedTo = null;
    const path = await chooseExportFile("Export the results", `${name} results.${extension}`);
    if (path === null) return;
    await dispatchRoutine({ type: "exportResults", name, path });
    exportedTo = path;
  }
</script>

<Sheet title="Results of “{name}”" size="large" onclose={routines.close}>
  <div class="stack">
    <Failure message={latest.error} />
    {#if results && counts}
      <div class="field">
        <p class="muted">For the rows of <code><Verbatim text={results.path} /></code></p>
        <BatchProgress {counts} />
      </div>
      {#if counts.unknown > 0}
        <Callout level="error" role="note">
          <strong>The outcome of {countOf(counts.unknown, "row")} is unknown.</strong>
          Check on the site. Resuming skips every row that was begun.
        </Callout>
      {/if}
      <ResultsTable
        rows={results.rows}
        onredo={counts.live ? null : (line) => resume(results, line)}
      />
      {#each results.earlier as batch, index (index)}
        {const undone = $derived(batch.rows.filter(({ result }) => result.state !== "done").length)}
        <div class="field">
          <h3>
            Earlier: {countOf(batch.rows.length, "row")}{undone > 0 ? `, ${undone} not done` : ""}
          </h3>
          <p class="muted">
            Of <code><Verbatim text={batch.path} /></code>
            {#each batch.values as { name, value } (name)}<span>
                , {name}: <Verbatim text={value} />
              </span>{/each}
          </p>
          <ResultsTable rows={batch.rows} onredo={null} />
        </div>
      {/each}
      <SheetFoot>
        {#snippet notices()}
          <Failure message={exporting.error} />
          {#if exportedTo !== null}
            <Callout level="success" role="status">Exported to {exportedTo}</Callout>
          {/if}
        {/snippet}
        <button class="button" onclick={() => exporting.run(() => exportResults("xlsx"))}>
          Export as workbook
        </button>
        <button class="button" onclick={() => exporting.run(() => exportResults("csv"))}>
          Export as CSV
        </button>
        {#if !counts.live && counts.waiting + counts.stopped > 0}
          <button class="button primary" onclick={() => resume(results, null)}>Resume</button>
        {/if}
      </SheetFoot>
    {:else if latest.error === null}
      <Placeholder icon={Spinner} title="Reading the results…" />
    {/if}
  </div>
</Sheet>
