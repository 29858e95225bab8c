<script lang="ts">
  import { revealInvisible } from "./invisible";

  let { text }: { text: string } = $props();
</script>

<bdi dir="ltr">
  {#each revealInvisible(text) as segment, index (index)}
    {#if segment.kind === "text"}
      {segment.text}
    {:else}
      <mark title="Invisible character">{segment.text}</mark>
    {/if}
  {/each}
</bdi>

<style>
  mark {
    margin-inline: 1px;
    padding-inline: 3px;
    border: 1px solid var(--danger-line);
    border-radius: 4px;
    background: var(--danger-wash);
    color: var(--danger);
    font: 500 0.6875rem var(--font-mono);
    white-space: nowrap;
  }
</style>
