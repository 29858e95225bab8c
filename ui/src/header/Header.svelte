<script lang="ts">
  import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Settings2 from "@lucide/svelte/icons/settings-2";
  import { shortcutLabel } from "../common/keys";
  import Switch from "../common/Switch.svelte";
  import type { BrowserView, SessionView } from "../protocol";
  import { shell, toggleSessionAuto } from "../state/shell.svelte";
  import BrowserButton from "./BrowserButton.svelte";
  import ModeMenu from "./ModeMenu.svelte";

  let {
    session,
    browser,
    narrow,
  }: { session: SessionView; browser: BrowserView; narrow: boolean } = $props();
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
  <span class="divider wide"></span>
  <BrowserButton {session} {browser} />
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
    title="Live view and artifacts"
    aria-expanded={shell.panelOpen}
    onclick={() => (shell.panelOpen ? shell.closePanel() : shell.openPanel(shell.panelTab))}
  >
    <PanelRight size={16} />
  </button>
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
  }
</style>
