<script lang="ts">
  import ImageOff from "@lucide/svelte/icons/image-off";
  import Spinner from "../common/Spinner.svelte";

  interface Props {
    frame: HTMLImageElement | null;
    alt: string;
    behind: boolean;
  }

  let { frame, alt, behind }: Props = $props();

  function show(holder: HTMLElement): void {
    frame?.setAttribute("alt", alt);
    if (frame) holder.replaceChildren(frame);
  }
</script>

<div class="frame">
  {#if frame}
    <div class={["picture", { behind }]} {@attach show}></div>
    <span class={["badge", { behind }]} role="status">{behind ? "Not current" : "Live"}</span>
  {:else}
    <p class="inline muted" role="status">
      {#if behind}
        <ImageOff size={15} /> No picture yet. Reins keeps trying.
      {:else}
        <Spinner /> Getting a picture…
      {/if}
    </p>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--sunken);
    box-shadow: var(--shadow-small);
  }

  .picture :global(img) {
    display: block;
    width: 100%;
    max-height: 60vh;
    object-fit: contain;
  }

  .picture.behind {
    opacity: 0.45;
  }

  p {
    justify-content: center;
    aspect-ratio: 16 / 10;
  }

  .badge {
    position: absolute;
    bottom: 8px;
    left: 8px;
    padding: 1px 8px;
    border-radius: 99px;
    background: var(--accent);
    color: var(--on-accent);
    font-size: 0.6875rem;
    font-weight: 600;
  }

  .badge.behind {
    background: var(--tan-ink);
    color: var(--canvas);
  }
</style>
