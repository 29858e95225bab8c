<script lang="ts">
  import Failure from "./common/Failure.svelte";
  import Mark from "./common/Mark.svelte";
  import Spinner from "./common/Spinner.svelte";

  let { failure }: { failure: string | null } = $props();
</script>

<main>
  {#if failure === null}
    <div class="stack loading">
      <Mark size={64} />
      <p class="inline muted" role="status"><Spinner /> Starting Reins…</p>
    </div>
  {:else}
    <div class="stack failed">
      <Mark size={52} />
      <h1 class="display">Reins could not start</h1>
      <Failure message={failure} />
      <p class="muted">Once this is put right, quit Reins and open it again.</p>
    </div>
  {/if}
</main>

<style>
  main {
    display: flex;
    height: 100%;
    padding: 24px;
    overflow: auto;
  }

  .stack {
    margin: auto;
  }

  .loading {
    align-items: center;
    /* A quick start should show nothing at all. */
    animation: appear 300ms 200ms backwards;
  }

  .failed {
    width: 480px;
    min-width: 0;
  }
</style>
