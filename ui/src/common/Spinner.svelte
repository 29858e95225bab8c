<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";

  let { size = 15 }: { size?: number } = $props();
</script>

<span><LoaderCircle {size} /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    animation: spin 1s linear infinite;
  }

  @keyframes spin {
    to {
      transform: rotate(1turn);
    }
  }
</style>
