<script lang="ts">
  import Badge from "../common/Badge.svelte";
  import Callout from "../common/Callout.svelte";
  import type { ScheduleView } from "../protocol";
  import { SCHEDULE_STATES } from "./states";
  import { schedules } from "./store.svelte";
  import { timeInWords } from "./time";

  let { schedule }: { schedule: ScheduleView } = $props();
  const { when, state, reason, alert, next } = $derived(schedule);
  const notice = $derived(reason ?? alert);
</script>

<div>
  <p class="muted">{when}</p>
  <p class="inline hint">
    <Badge {...SCHEDULE_STATES[state]} />
    {#if schedules.isOn && next[0] !== undefined}<span>Next: {timeInWords(next[0])}</span>{/if}
  </p>
</div>
{#if notice !== null}<Callout level="warning" role="note">{notice}</Callout>{/if}
