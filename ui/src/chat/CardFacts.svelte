<script lang="ts">
  import Verbatim from "../common/Verbatim.svelte";
  import type { Detail } from "../protocol";

  let { facts }: { facts: Detail[] } = $props();
</script>

<dl>
  {#each facts as detail, index (index)}
    <dt class="muted"><Verbatim text={detail.label} /></dt>
    <dd>
      {#if detail.value === ""}
        <em class="muted">Empty</em>
      {:else}
        <pre><Verbatim text={detail.value} /></pre>
      {/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(0, 1fr);
    align-items: baseline;
    gap: 6px 14px;
  }

  /* The box hugs the text, so that spaces and line breaks at either end can be seen. */
  pre {
    width: fit-content;
    padding: 3px 7px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--sunken);
    white-space: break-spaces;
  }

  pre::after {
    content: "\200b";
  }
</style>
