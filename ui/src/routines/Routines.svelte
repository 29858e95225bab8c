<script lang="ts">
  import Repeat from "@lucide/svelte/icons/repeat";
  import Placeholder from "../common/Placeholder.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { BrowserView } from "../protocol";
  import RecordButton from "../recording/RecordButton.svelte";
  import { tour } from "../tour/tour.svelte";
  import RoutineRow from "./RoutineRow.svelte";
  import { routines } from "./store.svelte";

  let { browser }: { browser: BrowserView } = $props();
</script>

{#if routines.list === null}
  <Placeholder icon={Spinner} title="Looking for routines…" />
{:else if routines.list.length === 0}
  <Placeholder icon={Repeat} title="No routines yet">
    Record yourself doing a task once, and Reins repeats it with no model. Or choose “Save as
    routine” below a task that a model has done.
    <div class="inline ways">
      <RecordButton primary />
      <button class="button" onclick={tour.begin}>Take the tour</button>
    </div>
  </Placeholder>
{:else}
  <div class="record"><RecordButton /></div>
  <ul class="rows" aria-label="Routines">
    {#each routines.list as routine (routine.name)}<RoutineRow {routine} {browser} />{/each}
  </ul>
{/if}

<style>
  ul {
    margin: 12px 16px 16px;
  }

  .record {
    margin: 16px 16px 0;
  }

  .ways {
    flex-wrap: wrap;
    justify-content: center;
    margin-top: 8px;
  }
</style>
