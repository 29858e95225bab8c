<script lang="ts">
  import Callout from "./Callout.svelte";

  let { message }: { message: string | null } = $props();
</script>

{#if message !== null}
  <Callout level="error" role="alert"><p>{message}</p></Callout>
{/if}

<style>
  p {
    white-space: pre-wrap;
  }
</style>
