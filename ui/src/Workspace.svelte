<script lang="ts">
  import { untrack } from "svelte";
  import { dispatch } from "./backend";
  import Chat from "./chat/Chat.svelte";
  import { isShortcut } from "./common/keys";
  import Composer from "./composer/Composer.svelte";
  import Footer from "./composer/Footer.svelte";
  import Reminders from "./composer/Reminders.svelte";
  import TakenBackBanner from "./composer/TakenBackBanner.svelte";
  import { inboxCount } from "./extensions/inbox";
  import TrustBanner from "./extensions/TrustBanner.svelte";
  import Header from "./header/Header.svelte";
  import type {
    Activity,
    ChartSummary,
    ExtensionsView,
    Item,
    Orphan,
    SessionSummary,
    SessionView,
    SettingsView,
    SubagentView,
  } from "./protocol";
  import RecordingBar from "./recording/RecordingBar.svelte";
  import { watchRecording } from "./recording/watch.svelte";
  import FollowedBatch from "./routines/FollowedBatch.svelte";
  import { routines } from "./routines/store.svelte";
  import AlertBanner from "./schedules/AlertBanner.svelte";
  import Sidebar from "./sessions/Sidebar.svelte";
  import ConfigBanners from "./settings/ConfigBanners.svelte";
  import { extras } from "./state/extras.svelte";
  import { narrow, wide } from "./state/layout";
  import { COMPOSER_ID, goToSession, shell } from "./state/shell.svelte";
  import { isUnderWay } from "./state/view";
  import { isLive } from "./subagents/states";
  import Coach from "./tour/Coach.svelte";
  import { tour } from "./tour/tour.svelte";

  interface Props {
    settings: SettingsView;
    sessions: SessionSummary[];
    session: SessionView;
    items: Item[];
    earlier: number;
    subagents: SubagentView[];
    charts: ChartSummary[];
    /** Absent until a config has been read. */
    extensions: ExtensionsView | null;
    orphans: Orphan[];
    activity: Activity;
  }

  let {
    settings,
    sessions,
    session,
    items,
    earlier,
    subagents,
    charts,
    extensions,
    orphans,
    activity,
  }: Props = $props();
  const pending = $derived(inboxCount(extensions));
  const recording = watchRecording(() => session);
  const held = $derived(activity === "takenBack");
  const stoppable = $derived(isUnderWay(session) || subagents.some(isLive));
  const sidebarFits = $derived(shell.panelOpen ? wide.current : !narrow.current);

  const hasSheet = $derived(
    Boolean(shell.overlay || shell.asking || shell.reviewingTrust || routines.sheet),
  );

  $effect(() => {
    if (hasSheet && !extras.parts) void shell.report(extras.load());
  });

  // In a window that turns narrow the panel becomes a dialog, which would cover an open sheet.
  $effect.pre(() => {
    if (narrow.current && untrack(() => hasSheet)) shell.panelOpen = false;
  });

  function toggleSubagents(): Promise<void> {
    const shown = shell.panelOpen && shell.panelTab === "subagents";
    shell.close();
    return shown ? shell.closePanel() : shell.openSubagents();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isShortcut(event, "newSession")) {
      void shell.report(goToSession(null));
    } else if (isShortcut(event, "settings")) {
      shell.open("model");
    } else if (isShortcut(event, "subagents")) {
      void toggleSubagents();
    } else if (isShortcut(event, "stop") && stoppable) {
      void shell.report(dispatch({ type: "stop", sessionId: session.id }));
    } else {
      return;
    }
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<div class="workspace">
  {#if sidebarFits}
    <Sidebar {sessions} openId={session.id} {pending} />
  {/if}
  <main>
    <Header {session} {settings} {activity} narrow={!sidebarFits} />
    <ConfigBanners {settings} />
    {#if extensions}<TrustBanner trust={extensions.trust} />{/if}
    <AlertBanner />
    {#key session.id}
      <Chat {session} {items} {earlier} {subagents} {orphans} {settings} {held} />
    {/key}
    <div class="column dock">
      <Reminders {session} {settings} />
      {#if held}<TakenBackBanner />{/if}
      {#if tour.lesson !== null}
        <Coach lesson={tour.lesson} {session} {sessions} {items} {settings} {held} />
        {#if recording.state !== null}
          <RecordingBar sessionId={session.id} phase={recording.state} />
        {/if}
      {:else if recording.state !== null}
        <RecordingBar id={COMPOSER_ID} sessionId={session.id} phase={recording.state} />
      {:else}
        <FollowedBatch {items} />
        <Composer {session} {sessions} {held} {stoppable} {settings} {charts} {extensions} />
        <Footer
          {session}
          {subagents}
          model={settings.model}
          local={settings.local}
          {extensions}
          pending={sidebarFits ? 0 : pending}
        />
      {/if}
    </div>
  </main>
  {#if shell.panelOpen && extras.parts}
    <extras.parts.SidePanel {session} {sessions} {subagents} {settings} {charts} {extensions} />
  {/if}
</div>

{#if extras.parts}
  <extras.parts.Sheets {settings} {sessions} {session} {extensions} {orphans} />
{/if}

<style>
  .workspace {
    display: flex;
    height: 100%;
  }

  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    container-type: inline-size;
  }

  .dock {
    display: flex;
    flex-direction: column;
    gap: 6px;
    padding-bottom: 6px;
  }
</style>
