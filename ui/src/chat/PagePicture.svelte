<script lang="ts">
  import Maximize2 from "@lucide/svelte/icons/maximize-2";
  import Sheet from "../common/Sheet.svelte";
  import type { Picture } from "../protocol";
  import { cropToMark, wholeOf } from "./crop";
  import PictureRegion from "./PictureRegion.svelte";

  let { picture }: { picture: Picture } = $props();
  let enlarged = $state(false);
  let missingImage: string | null = $state(null);
</script>

{#if missingImage === picture.image}
  <p class="frame hint">The picture could not be loaded.</p>
{:else}
  <button
    class="frame"
    aria-label="Show the whole picture"
    aria-haspopup="dialog"
    onclick={() => (enlarged = true)}
  >
    <PictureRegion
      {picture}
      region={cropToMark(picture)}
      maxHeight="clamp(110px, 100vh - 560px, 260px)"
      onerror={() => (missingImage = picture.image)}
    />
    <span class="enlarge"><Maximize2 size={13} /></span>
  </button>
{/if}

{#if enlarged}
  <Sheet title="Picture of the page" size="full" onclose={() => (enlarged = false)}>
    <PictureRegion
      {picture}
      region={wholeOf(picture)}
      maxHeight="max({picture.height > picture.width ? picture.height : 0}px, 100vh - 112px)"
    />
  </Sheet>
{/if}

<style>
  .frame {
    position: relative;
    display: block;
    width: 100%;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--sunken);
  }

  button {
    cursor: zoom-in;
  }

  p {
    padding: 20px;
    text-align: center;
  }

  .enlarge {
    position: absolute;
    top: 7px;
    right: 7px;
    display: flex;
    padding: 5px;
    border-radius: 6px;
    background: var(--surface);
    box-shadow: var(--shadow-small);
    color: var(--ink-muted);
  }
</style>
