<script lang="ts">
  import { workingKey } from "./desktop/permission";
  import ExtensionsSheet from "./extensions/ExtensionsSheet.svelte";
  import { inboxCount } from "./extensions/inbox";
  import InboxSheet from "./extensions/InboxSheet.svelte";
  import TrustSheet from "./extensions/TrustSheet.svelte";
  import HelpSheet from "./header/HelpSheet.svelte";
  import ModelPicker from "./models/ModelPicker.svelte";
  import type {
    ExtensionsView,
    Orphan,
    SessionSummary,
    SessionView,
    SettingsView,
  } from "./protocol";
  import RoutineSheets from "./routines/RoutineSheets.svelte";
  import { routines } from "./routines/store.svelte";
  import ScheduleSheets from "./schedules/ScheduleSheets.svelte";
  import ConfirmUndo from "./sessions/ConfirmUndo.svelte";
  import DeleteSession from "./sessions/DeleteSession.svelte";
  import Drawer from "./sessions/Drawer.svelte";
  import RenameSession from "./sessions/RenameSession.svelte";
  import SessionPicker from "./sessions/SessionPicker.svelte";
  import SettingsSheet from "./settings/SettingsSheet.svelte";
  import WorkspaceSheet from "./settings/WorkspaceSheet.svelte";
  import { shell } from "./state/shell.svelte";

  interface Props {
    settings: SettingsView;
    sessions: SessionSummary[];
    session: SessionView;
    extensions: ExtensionsView | null;
    orphans: Orphan[];
  }

  let { settings, sessions, session, extensions, orphans }: Props = $props();
</script>

<!-- First, since a routine's sheet can lie over it. -->
{#if shell.overlay === "schedules"}<ScheduleSheets />{/if}

{#if routines.sheet}
  <RoutineSheets sheet={routines.sheet} browser={settings.browser} />
{/if}

{#if shell.overlay === "model" || shell.overlay === "localModel" || shell.overlay === "browser" || shell.overlay === "permissions" || shell.overlay === "agents" || shell.overlay === "advanced"}
  <SettingsSheet page={shell.overlay} {settings} {session} />
{:else if shell.overlay === "tools" || shell.overlay === "mcp" || shell.overlay === "lsp" || shell.overlay === "duckdb"}
  <ExtensionsSheet tab={shell.overlay} {extensions} configError={settings.configError} />
{:else if shell.overlay === "inbox"}
  <InboxSheet pending={extensions?.pending ?? []} configError={settings.configError} />
{:else if shell.overlay === "switchModel" && settings.model}
  <ModelPicker {session} model={settings.model} />
{:else if shell.overlay === "workspace"}
  <WorkspaceSheet current={session.workspace} next={settings.workspace} />
{:else if shell.overlay === "help"}
  <HelpSheet takeBackKey={workingKey(settings.desktop)} />
{:else if shell.overlay === "picker"}
  <SessionPicker {sessions} {orphans} openId={session.id} />
{:else if shell.overlay === "drawer"}
  <Drawer {sessions} openId={session.id} pending={inboxCount(extensions)} />
{/if}

{#if shell.reviewingTrust && extensions}
  <TrustSheet trust={extensions.trust} />
{/if}

<ConfirmUndo />

{#if shell.asking?.action === "rename"}
  <RenameSession session={shell.asking.session} onclose={shell.stopAsking} />
{:else if shell.asking?.action === "delete"}
  <DeleteSession session={shell.asking.session} onclose={shell.stopAsking} />
{/if}
