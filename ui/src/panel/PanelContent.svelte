<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Artifacts from "../artifacts/Artifacts.svelte";
  import Tabs from "../common/Tabs.svelte";
  import type { BrowserView, SessionSummary, SessionView } from "../protocol";
  import { shell, type PanelTab } from "../state/shell.svelte";
  import LiveView from "./LiveView.svelte";

  const TABS: [tab: PanelTab, label: string][] = [
    ["live", "Live view"],
    ["artifacts", "Artifacts"],
  ];

  interface Props {
    session: SessionView;
    sessions: SessionSummary[];
    browser: BrowserView;
  }

  let { session, sessions, browser }: Props = $props();
  const tab = $derived(shell.panelTab);
  let visibilityState = $state(document.visibilityState);
  const watched = $derived(visibilityState === "visible");
</script>

<svelte:document bind:visibilityState />

<div class="bar">
  <Tabs label="Side panel" tabs={TABS} current={tab} onchoose={(name) => shell.openPanel(name)} />
  <button
    class="button quiet icon"
    aria-label="Close panel"
    title="Close panel (Esc)"
    onclick={shell.closePanel}
  >
    <X size={16} />
  </button>
</div>
<div id="panel-{tab}" role="tabpanel" aria-labelledby="tab-{tab}">
  {#if tab === "live"}
    {#key session.id}<LiveView {session} {browser} {watched} />{/key}
  {:else}
    <Artifacts {sessions} openId={session.id} keepDays={browser.keepArtifactsDays} {watched} />
  {/if}
</div>

<style>
  .bar {
    position: relative;
    display: grid;
    flex: none;
    height: var(--bar-height);
  }

  .button {
    position: absolute;
    top: 9px;
    right: 10px;
  }

  [role="tabpanel"] {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden auto;
  }
</style>
