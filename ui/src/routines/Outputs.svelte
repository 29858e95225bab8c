<script lang="ts">
  import FileChip from "../common/FileChip.svelte";
  import type { RoutineResult } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import OutputValues from "./OutputValues.svelte";

  let { name, result }: { name: string; result: RoutineResult } = $props();
  const { outputs, downloads } = $derived(result);
  const id = $props.id();
</script>

{#if outputs.length > 0 || downloads.length > 0}
  <section class="field" aria-labelledby={id}>
    <h2 {id} class="hint">Outputs of “{name}”</h2>
    {#if outputs.length > 0}<OutputValues {outputs} />{/if}
    {#if downloads.length > 0}
      <ul class="inline plain-list">
        {#each downloads as path, index (index)}<FileChip name={path} {path} />{/each}
        <li>
          <button class="button quiet small" onclick={() => shell.openPanel("artifacts")}>
            Show in Artifacts
          </button>
        </li>
      </ul>
    {/if}
  </section>
{/if}

<style>
  section {
    margin-top: 12px;
    padding: 9px 12px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  ul {
    flex-wrap: wrap;
  }
</style>
