<script lang="ts">
  import ImageOff from "@lucide/svelte/icons/image-off";
  import { pageImageUrl } from "../backend";
  import Placeholder from "../common/Placeholder.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { Artifact } from "../protocol";

  let { artifact, pages }: { artifact: Artifact; pages: number } = $props();
  let page = $state(1);
  let drawing: "pending" | "done" | "failed" = $state("pending");

  function turn(by: number): void {
    if (page + by < 1 || page + by > pages) return;
    page += by;
    drawing = "pending";
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
<div class="page" role="group" aria-label="Picture" tabindex="0">
  {#if drawing === "failed"}
    <Placeholder icon={ImageOff} title="This page could not be drawn" />
  {:else if drawing === "pending"}
    <Placeholder icon={Spinner} title="Drawing the page…" />
  {/if}
  {#key page}
    <img
      src={pageImageUrl(artifact, page)}
      alt="Page {page}"
      hidden={drawing !== "done"}
      draggable="false"
      onload={() => (drawing = "done")}
      onerror={() => (drawing = "failed")}
    />
  {/key}
</div>
{#if pages > 1}
  <div class="inline">
    <button class="button small" aria-disabled={page === 1} onclick={() => turn(-1)}>
      Previous page
    </button>
    <span class="hint" role="status">Page {page} of {pages}</span>
    <button class="button small" aria-disabled={page === pages} onclick={() => turn(1)}>
      Next page
    </button>
  </div>
{/if}

<style>
  .page {
    height: max(160px, 91vh - 260px);
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--sunken);
  }

  img {
    width: 100%;
    vertical-align: top;
  }

  .inline {
    justify-content: center;
  }
</style>
