<script lang="ts">
  import Tabs from "../common/Tabs.svelte";
  import ModelForm from "../models/ModelForm.svelte";
  import type { SessionView, SettingsView } from "../protocol";
  import { shell, type SettingsTab } from "../state/shell.svelte";
  import { isUnderWay } from "../state/view";
  import SubagentSettings from "../subagents/SubagentSettings.svelte";
  import AdvancedPanel from "./AdvancedPanel.svelte";
  import ControlPanel from "./ControlPanel.svelte";
  import GuardedSheet from "./GuardedSheet.svelte";
  import PermissionsPanel from "./PermissionsPanel.svelte";

  const TABS: [tab: SettingsTab, label: string][] = [
    ["model", "Model"],
    ["browser", "Browser and desktop"],
    ["permissions", "Permissions"],
    ["agents", "Subagents"],
    ["advanced", "Advanced"],
  ];

  interface Props {
    page: SettingsTab | "localModel";
    settings: SettingsView;
    session: SessionView;
  }

  let { page, settings, session }: Props = $props();
  const tab = $derived(page === "localModel" ? "model" : page);
  let sheet: { leave: () => Promise<void> } | undefined = $state();
</script>

<GuardedSheet title="Settings" onclose={shell.close} bind:this={sheet}>
  {#snippet toolbar()}
    <Tabs label="Settings" tabs={TABS} current={tab} onchoose={(name) => shell.open(name)} />
  {/snippet}
  <!-- Every panel stays mounted, so that a half-filled form outlives a look at another tab. -->
  {#each TABS as [name] (name)}
    <div id="panel-{name}" role="tabpanel" aria-labelledby="tab-{name}" hidden={name !== tab}>
      {#if name === "model"}
        <ModelForm {settings} local={page === "localModel"} onsaved={() => sheet?.leave()} />
      {:else if name === "browser"}
        <ControlPanel {settings} {session} />
      {:else if name === "agents"}
        <SubagentSettings settings={settings.subagents} />
      {:else if name === "advanced"}
        <AdvancedPanel {settings} isRunning={isUnderWay(session)} />
      {:else}
        <PermissionsPanel {settings} shown={name === tab} />
      {/if}
    </div>
  {/each}
</GuardedSheet>

<style>
  [role="tabpanel"] {
    padding-top: 10px;
  }
</style>
