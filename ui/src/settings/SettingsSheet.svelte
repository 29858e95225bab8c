<script lang="ts">
  import { moveFocus } from "../common/keys";
  import Sheet from "../common/Sheet.svelte";
  import type { SessionView, SettingsView } from "../protocol";
  import { shell, type SettingsTab } from "../state/shell.svelte";
  import BrowserPanel from "./BrowserPanel.svelte";
  import ModelForm from "./ModelForm.svelte";
  import PermissionsPanel from "./PermissionsPanel.svelte";

  const TABS: [tab: SettingsTab, label: string][] = [
    ["model", "Model"],
    ["browser", "Browser"],
    ["permissions", "Permissions"],
  ];

  let {
    tab,
    settings,
    session,
  }: { tab: SettingsTab; settings: SettingsView; session: SessionView } = $props();
</script>

<Sheet title="Settings" onclose={shell.close}>
  {#snippet toolbar()}
    <div role="tablist" aria-label="Settings" tabindex="-1" onkeydown={moveFocus}>
      {#each TABS as [name, label] (name)}
        {const selected = $derived(name === tab)}
        <button
          id="tab-{name}"
          role="tab"
          aria-selected={selected}
          aria-controls="panel-{name}"
          tabindex={selected ? 0 : -1}
          data-initial-focus={selected ? "" : undefined}
          onclick={() => shell.open(name)}
        >
          {label}
        </button>
      {/each}
    </div>
  {/snippet}
  <!-- Every panel stays mounted, so that a half-filled form outlives a look at another tab. -->
  {#each TABS as [name] (name)}
    <div id="panel-{name}" role="tabpanel" aria-labelledby="tab-{name}" hidden={name !== tab}>
      {#if name === "model"}
        <ModelForm {settings} onsaved={shell.close} />
      {:else if name === "browser"}
        <BrowserPanel browser={settings.browser} {session} />
      {:else}
        <PermissionsPanel {settings} />
      {/if}
    </div>
  {/each}
</Sheet>

<style>
  [role="tablist"] {
    display: flex;
    padding-inline: 10px;
    border-bottom: 1px solid var(--line);
  }

  button {
    position: relative;
    padding: 7px 10px 9px;
    border-radius: var(--radius-small);
    color: var(--ink-muted);
    font-weight: 550;
    outline-offset: -4px;
  }

  button:hover,
  [aria-selected="true"] {
    color: var(--ink);
  }

  [aria-selected="true"]::after {
    position: absolute;
    inset: auto 10px -1px;
    border-top: 2px solid var(--accent);
    content: "";
  }

  [role="tabpanel"] {
    padding-top: 10px;
  }
</style>
