<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Callout from "../common/Callout.svelte";
  import type { SettingsView } from "../protocol";

  import { Task } from "../state/task.svelte";
  import ConfigEditor from "./ConfigEditor.svelte";
  import GuardedSheet from "./GuardedSheet.svelte";

  let { settings }: { settings: SettingsView } = $props();
  const task = new Task();
  let editing = $state(false);
  let dismissed: string[] = $state([]);
  const warnings = $derived(settings.warnings.filter((warning) => !dismissed.includes(warning)));
</script>

{#snippet reload()}
  <button class="button small" onclick={() => (editing = true)}>Edit</button>
  <button class="button small" onclick={() => task.dispatch({ type: "reloadConfig" })}>
    Reload
  </button>
{/snippet}

{#snippet whereabouts(shown: (string | null)[])}
  {#if task.error !== null && !shown.includes(task.error)}<p>{task.error}</p>{/if}
  {#if !shown.some((text) => text?.includes(settings.configPath))}
    <code class="muted">{settings.configPath}</code>
  {/if}
{/snippet}

{#if settings.configError !== null || warnings.length > 0}
  <div class="column">
    {#if settings.configError !== null}
      <Callout level="error" role="alert" actions={reload}>
        <strong>The config cannot be read</strong>
        <p>{settings.configError}</p>
        {@render whereabouts([settings.configError])}
      </Callout>
    {/if}
    {#if warnings.length > 0}
      <Callout level="warning" role="status">
        {#each warnings as warning, index (index)}<p>{warning}</p>{/each}
        {#if settings.configError === null}{@render whereabouts(warnings)}{/if}
        {#snippet actions()}
          {#if settings.configError === null}{@render reload()}{/if}
          <button
            class="button quiet icon small"
            aria-label="Dismiss warnings"
            onclick={() => (dismissed = [...settings.warnings])}
          >
            <X size={14} />
          </button>
        {/snippet}
      </Callout>
    {/if}
  </div>
{/if}

{#if editing}
  <GuardedSheet title="Config file" onclose={() => (editing = false)}>
    <ConfigEditor path={settings.configPath} />
  </GuardedSheet>
{/if}

<style>
  .column {
    display: grid;
    flex: none;
    gap: 6px;
    max-height: 40vh;
    padding-block: 10px 4px;
    overflow-y: auto;
  }

  p {
    white-space: pre-wrap;
  }
</style>
