<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import Plus from "@lucide/svelte/icons/plus";
  import Placeholder from "../common/Placeholder.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Spinner from "../common/Spinner.svelte";
  import { shell } from "../state/shell.svelte";
  import ScheduleRow from "./ScheduleRow.svelte";
  import { schedules } from "./store.svelte";
  import Switches from "./Switches.svelte";

  const list = $derived(schedules.list);
  const rowTakesFocus = $derived(list?.some(({ id }) => id === schedules.visited));
</script>

{#snippet add(primary: boolean)}
  <button
    class={["button", { primary }]}
    aria-haspopup="dialog"
    data-initial-focus={rowTakesFocus ? undefined : ""}
    onclick={() => schedules.open({ type: "new", routine: null })}
  >
    <Plus size={14} /> New schedule
  </button>
{/snippet}

<Sheet title="Schedules" onclose={shell.close}>
  <div class="stack">
    {#if list === null}
      <Placeholder icon={Spinner} title="Looking for schedules…" />
    {:else if list.length === 0}
      <Placeholder icon={CalendarClock} title="No schedules yet">
        Have a routine or a request run by itself: at set times, or for each spreadsheet that
        arrives in a folder. You approve it once.
        <div class="way">{@render add(true)}</div>
      </Placeholder>
    {:else}
      <div class="inline top">
        {@render add(false)}
        {#if !schedules.isOn}<span class="tag attention" role="status">
            All are switched off
          </span>{/if}
      </div>
      <ul class="rows" aria-label="Schedules">
        {#each list as schedule (schedule.id)}<ScheduleRow {schedule} />{/each}
      </ul>
    {/if}
    <Switches />
  </div>
</Sheet>

<style>
  .stack {
    gap: 12px;
  }

  .top {
    justify-content: space-between;
  }

  .way {
    margin-top: 8px;
  }
</style>
