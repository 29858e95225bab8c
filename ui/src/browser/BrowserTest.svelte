<script lang="ts">
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import { reveal } from "../common/reveal";
  import Spinner from "../common/Spinner.svelte";
  import type { BrowserMode, ChromeView } from "../protocol";
  import { Task } from "../state/task.svelte";

  let { mode, chrome }: { mode: BrowserMode; chrome: ChromeView } = $props();
  const task = new Task();
  let product: string | null = $state(null);

  const progress = $derived.by(() => {
    if (mode !== "chrome") return "Testing…";
    if (chrome.state === "awaitingConsent") return `Testing… Press Allow in ${chrome.name}.`;
    return "Testing… Reins waits for you for up to 60 seconds.";
  });

  async function test(): Promise<void> {
    product = null;
    const reply = await dispatch({ type: "testBrowser", mode });
    if (reply.type === "browserTested") product = reply.product;
  }
</script>

<div class="stack">
  <div class="inline">
    <button class="button" aria-disabled={task.pending} onclick={() => task.run(test)}>Test</button>
    <p class="inline muted" role="status">
      {#if task.pending}
        <Spinner />
        {progress}
      {:else if mode === "chrome" || mode === "cdp"}
        Connects for real, then lets go.
      {:else}
        Starts the browser, then closes it.
      {/if}
    </p>
  </div>
  {#if task.error !== null}
    <div {@attach reveal}><Failure message={task.error} /></div>
  {:else if product !== null}
    <div {@attach reveal}>
      <Callout level="success" role="status">It works. Reins reached {product}.</Callout>
    </div>
  {/if}
</div>

<style>
  .stack {
    gap: 8px;
  }

  .stack > div {
    gap: 10px;
    scroll-margin-bottom: 16px;
  }
</style>
