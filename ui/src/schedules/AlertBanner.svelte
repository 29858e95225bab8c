<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import { shell } from "../state/shell.svelte";
  import { dispatchSchedule, schedules } from "./store.svelte";

  const alerted = $derived(schedules.list?.filter(({ alert }) => alert !== null) ?? []);
  const only = $derived(alerted.length === 1 ? alerted[0] : undefined);

  function show(): void {
    if (only) schedules.open({ type: "history", id: only.id });
    else shell.open("schedules");
  }

  function dismiss(): void {
    void shell.focusComposer();
    void shell.report(
      Promise.all(alerted.map(({ id }) => dispatchSchedule({ type: "dismissAlert", id }))),
    );
  }
</script>

{#if alerted.length > 0}
  <div class="column">
    <Callout level="warning" role="status">
      <p>
        {#if only}
          <strong>Schedule “{only.name}”:</strong> {only.alert}
        {:else}
          <strong>{alerted.length} schedules need your attention:</strong>
          {alerted.map(({ name }) => name).join(", ")}
        {/if}
      </p>
      {#snippet actions()}
        <button class="button small" aria-haspopup="dialog" onclick={show}>Show</button>
        <button class="button quiet small" onclick={dismiss}>Dismiss</button>
      {/snippet}
    </Callout>
  </div>
{/if}

<style>
  .column {
    padding-block: 10px 4px;
  }

  /* A long alert must not push the chat out of the window. */
  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }
</style>
