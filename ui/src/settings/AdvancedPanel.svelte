<script lang="ts">
  import Disclosure from "../common/Disclosure.svelte";
  import type { SettingsView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import ConfigEditor from "./ConfigEditor.svelte";
  import PreferenceField from "./PreferenceField.svelte";

  let { settings }: { settings: SettingsView } = $props();
  const id = $props.id();
  const groups = $derived([...new Set(settings.preferences.map(({ group }) => group))]);

  function showArtifacts(): void {
    shell.close();
    void shell.openPanel("artifacts");
  }
</script>

<div class="stack">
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
  <Disclosure label="Edit the config file"><ConfigEditor path={settings.configPath} /></Disclosure>
</div>

<style>
  .row {
    padding: 8px 11px;
  }

  .elsewhere {
    flex-wrap: wrap;
  }
</style>
