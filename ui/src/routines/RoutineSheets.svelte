<script lang="ts">
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import type { BrowserView } from "../protocol";
  import RecordSheet from "../recording/RecordSheet.svelte";
  import { shell } from "../state/shell.svelte";
  import ResultsSheet from "./ResultsSheet.svelte";
  import ReviewSheet from "./ReviewSheet.svelte";
  import RunSheet from "./RunSheet.svelte";
  import { dispatchRoutine, routines, type RoutineSheet } from "./store.svelte";

  let { sheet, browser }: { sheet: RoutineSheet; browser: BrowserView } = $props();

  async function remove(name: string): Promise<void> {
    await dispatchRoutine({ type: "delete", name });
    routines.close();
    await shell.focusPanel();
  }
</script>

{#key sheet}
  {#if sheet.type === "review"}
    <ReviewSheet source={sheet.source} />
  {:else if sheet.type === "record"}
    <RecordSheet start={sheet.address} {browser} />
  {:else if sheet.type === "run"}
    <RunSheet name={sheet.name} resumption={sheet.resumption} {browser} />
  {:else if sheet.type === "results"}
    <ResultsSheet name={sheet.name} />
  {:else}
    {const name = $derived(sheet.name)}
    <ConfirmDeletion
      title="Delete this routine?"
      label="Delete routine"
      onconfirm={() => remove(name)}
      onclose={routines.close}
    >
      “{name}” will be deleted, with the record of which rows it has run.
    </ConfirmDeletion>
  {/if}
{/key}
