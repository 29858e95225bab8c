<script lang="ts">
  import Verbatim from "../common/Verbatim.svelte";
  import type { NamedValue } from "../protocol";

  let { outputs }: { outputs: NamedValue[] } = $props();
</script>

<dl>
  {#each outputs as output, index (index)}
    <dt class="muted">{output.name}</dt>
    <dd><Verbatim text={output.value} /></dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) 1fr;
    gap: 2px 14px;
  }

  dd {
    font-weight: 550;
    white-space: pre-wrap;
  }
</style>
