<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Disclosure from "../common/Disclosure.svelte";
  import type { SettingsView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { configDraft } from "./configDraft.svelte";
  import ConfigEditor from "./ConfigEditor.svelte";
  import PreferenceField from "./PreferenceField.svelte";

  let { settings, isRunning }: { settings: SettingsView; isRunning: boolean } = $props();
  const id = $props.id();
  const groups = $derived([...new Set(settings.preferences.map(({ group }) => group))]);
  let isEditing = $state(configDraft.isUnsaved);

  function showArtifacts(): void {
    shell.close();
    void shell.openPanel("artifacts");
  }
</script>

<div class="stack">
  {#if isRunning}
    <Callout level="info" role="note">
      The run that is under way keeps the limits that it began with. To apply new ones, stop it and
      send a message.
    </Callout>
  {/if}
  {#each groups as name, index (name)}
    <section class="field" aria-labelledby="{id}-{index}">
      <h3 id="{id}-{index}">{name}</h3>
      <div class="rows">
        {#each settings.preferences.filter(({ group }) => group === name) as preference (preference.key)}
          <div class="row"><PreferenceField {preference} /></div>
        {/each}
      </div>
    </section>
  {/each}
  <div class="inline elsewhere">
    <button class="button small" onclick={() => shell.open("mcp")}>MCP servers…</button>
    <button class="button small" onclick={() => shell.open("lsp")}>Language servers…</button>
    <button class="button small" onclick={() => shell.open("workspace")}>Workspace…</button>
    <button class="button small" onclick={showArtifacts}>Saved files…</button>
  </div>
  <p class="hint">
    Changes are saved as you make them, and an emptied box goes back to its default. A model’s
    window and price, and a server’s details, are set in the file.
  </p>
  <Disclosure label="Edit the config file" bind:open={isEditing}>
    <ConfigEditor path={settings.configPath} />
  </Disclosure>
</div>

<style>
  .row {
    padding: 8px 11px;
  }

  .elsewhere {
    flex-wrap: wrap;
  }
</style>
