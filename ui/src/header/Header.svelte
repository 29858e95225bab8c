<script lang="ts">
  import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
  import Globe from "@lucide/svelte/icons/globe";
  import Monitor from "@lucide/svelte/icons/monitor";
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Settings2 from "@lucide/svelte/icons/settings-2";
  import { shortcutLabel } from "../common/keys";
  import { workingKey } from "../desktop/permission";
  import Switch from "../common/Switch.svelte";
  import type { Activity, SessionView, SettingsView } from "../protocol";
  import { shell, toggleSessionAuto } from "../state/shell.svelte";
  import { tour } from "../tour/tour.svelte";
  import ModeMenu from "./ModeMenu.svelte";
  import TakeBackButton from "./TakeBackButton.svelte";
  import ToolButton from "./ToolButton.svelte";
  import { browserState, desktopState } from "./toolState";

  interface Props {
    session: SessionView;
    settings: SettingsView;
    activity: Activity;
    narrow: boolean;
  }

  let { session, settings, activity, narrow }: Props = $props();
</script>

<header class={{ narrow }}>
  {#if narrow}
    <button
      class="button quiet icon"
      aria-label="Show sessions"
      title="Sessions"
      aria-haspopup="dialog"
      onclick={() => shell.open("drawer")}
    >
      <PanelLeft size={16} />
    </button>
  {/if}
  <h1 class="truncate" title={session.title}>{session.title || "New session"}</h1>
  {#if activity === "working" || activity === "waiting"}
    <TakeBackButton shortcut={workingKey(settings.desktop)} />
  {/if}
  <div class="controls">
    <ModeMenu {session} />
    <Switch
      on={session.sessionAuto}
      caution
      aria-label="Session Auto"
      title="Session Auto: act without asking (Shift+Tab)"
      disabled={session.readOnly}
      onclick={() => shell.report(toggleSessionAuto(session))}
    >
      <span><span class="wide">Session</span> Auto</span>
    </Switch>
    <span class="divider"></span>
    {#if tour.isIn(session.id)}
      <ToolButton icon={Globe} label="Practice browser" tone="on" />
    {:else if session.recording !== null}
      <ToolButton icon={Globe} label="Browser recording" tone="on" />
    {:else}
      <ToolButton icon={Globe} {...browserState(settings.browser, session)} />
    {/if}
    <ToolButton icon={Monitor} {...desktopState(settings.desktop, session)} />
    <button
      class="button quiet icon"
      aria-label="Settings"
      title="Settings ({shortcutLabel('settings')})"
      aria-haspopup="dialog"
      onclick={() => shell.open("model")}
    >
      <Settings2 size={16} />
    </button>
    <button
      class="button quiet icon"
      aria-label="Help"
      title="Help"
      aria-haspopup="dialog"
      onclick={() => shell.open("help")}
    >
      <CircleQuestionMark size={16} />
    </button>
    <button
      class="button quiet icon"
      aria-label="Side panel"
      title="Live view, artifacts, subagents, data and routines"
      aria-expanded={shell.panelOpen}
      onclick={() => (shell.panelOpen ? shell.closePanel() : shell.openPanel(shell.panelTab))}
    >
      <PanelRight size={16} />
    </button>
  </div>
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    height: var(--bar-height);
    padding-inline: 20px 10px;
    border-bottom: 1px solid var(--line);
  }

  .narrow {
    gap: 0;
    padding-inline: 6px;
  }

  .controls {
    display: flex;
    align-items: center;
    gap: inherit;
  }

  h1 {
    flex: 1;
    padding-inline: 2px;
  }

  .button[aria-expanded="true"] {
    background: var(--hover);
    color: var(--ink);
  }

  .divider {
    height: 16px;
    margin-inline: 4px;
    border-left: 1px solid var(--line-strong);
  }

  @container (max-width: 620px) {
    .wide {
      display: none;
    }

    .divider {
      margin: 0;
      border: 0;
    }
  }

  /* One row would leave no room for the title beside Take back. */
  @container (max-width: 520px) {
    header {
      flex-wrap: wrap;
      height: auto;
      padding-block: 5px 3px;
    }

    h1 {
      line-height: 32px;
    }

    .controls {
      width: 100%;
    }

    .divider {
      flex: 1;
    }
  }
</style>
