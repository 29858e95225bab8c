<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import LogIn from "@lucide/svelte/icons/log-in";
  import { quit } from "../backend";
  import Failure from "../common/Failure.svelte";
  import SwitchRow from "../settings/SwitchRow.svelte";
  import { Task } from "../state/task.svelte";
  import { schedules } from "./store.svelte";

  const id = $props.id();
  const task = new Task();
</script>

<div class="field">
  <div class="rows">
    <SwitchRow
      icon={CalendarClock}
      label="Run schedules"
      on={schedules.isOn}
      onclick={() => task.dispatchSchedule({ type: "switch", on: !schedules.isOn })}
    />
    <SwitchRow
      icon={LogIn}
      label="Start Reins at login"
      on={schedules.startsAtLogin}
      onclick={() =>
        task.dispatchSchedule({ type: "setStartAtLogin", on: !schedules.startsAtLogin })}
    />
  </div>
  <Failure message={task.error} />
  <div class="inline">
    <p class="hint" {id}>Schedules go on when you close the window. They stop when you quit.</p>
    <button class="button small" aria-describedby={id} onclick={() => task.run(quit)}>
      Quit Reins
    </button>
  </div>
</div>

<style>
  .field {
    gap: 8px;
  }

  p {
    flex: 1;
  }
</style>
