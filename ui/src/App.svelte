<script lang="ts">
  import { onMount } from "svelte";
  import { messageOf, subscribe } from "./backend";
  import ConfirmAuto from "./header/ConfirmAuto.svelte";
  import type { Update } from "./protocol";
  import { routines } from "./routines/store.svelte";
  import { schedules } from "./schedules/store.svelte";
  import { firstRun } from "./settings/firstRun.svelte";
  import { savedStep } from "./settings/onboardingStep";
  import Startup from "./Startup.svelte";
  import { extras } from "./state/extras.svelte";
  import { shell } from "./state/shell.svelte";
  import { applyUpdate, chartsOf, emptyView, subagentsOf, type View } from "./state/view";
  import { transcript } from "./subagents/transcript.svelte";
  import { tour } from "./tour/tour.svelte";
  import Workspace from "./Workspace.svelte";

  const view: View = $state(emptyView());
  let failure: string | null = $state(null);
  /** Set before the reply, since the new settings can arrive first and would open the chat. */
  let modelSubmitted = $state(false);
  const interruptedAt = savedStep();
  const activity = $derived(view.status?.activity ?? "idle");
  const onboarding = $derived(
    !firstRun.isOver &&
      tour.lesson === null &&
      (!view.settings?.model || modelSubmitted || interruptedAt !== null),
  );

  function onUpdate(update: Update): void {
    if (update.type === "status") schedules.status = update.status.schedules;
    if (update.type === "confirmSessionAuto") shell.open("confirmAuto");
    else if (update.type === "subagent") transcript.receive(update.id, update.update);
    else if (update.type === "schedules") schedules.receive(update);
    else if (update.type === "routines") {
      routines.list = update.routines;
      tour.receive(update.tour);
    } else applyUpdate(view, update);
  }

  function fail(rejection: unknown): void {
    failure = messageOf(rejection);
  }

  onMount(() => void subscribe(onUpdate).catch(fail));

  $effect(() => {
    if (view.settings && onboarding) extras.load().catch(fail);
  });

  $effect(() => {
    document.documentElement.classList.toggle("driving", Boolean(view.status?.driving));
  });
</script>

{#if failure !== null || !view.settings || !view.session || (onboarding && !extras.parts)}
  <Startup {failure} />
{:else if onboarding && extras.parts}
  <extras.parts.Onboarding
    settings={view.settings}
    {interruptedAt}
    held={activity === "takenBack"}
    onsaving={() => (modelSubmitted = true)}
    onfinish={() => (firstRun.isOver = true)}
  />
{:else}
  <Workspace
    settings={view.settings}
    sessions={view.sessions}
    session={view.session}
    items={view.items}
    earlier={view.earlier}
    subagents={subagentsOf(view)}
    charts={chartsOf(view)}
    extensions={view.extensions}
    orphans={view.orphans}
    {activity}
  />
{/if}

<!-- Outside the workspace, since the tray can ask during onboarding too. -->
{#if shell.overlay === "confirmAuto" && view.session}
  <ConfirmAuto session={view.session} />
{/if}
