<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import { modal } from "./modal";

  interface Props {
    title: string;
    size?: "small" | "medium" | "large" | "full";
    onclose: () => void;
    /** Takes the user's wish to close it, where something must be settled first. */
    onleave?: () => void;
    /** Stays in place above the scrolling content. */
    toolbar?: Snippet;
    children: Snippet;
  }

  let { title, size = "medium", onclose, onleave, toolbar, children }: Props = $props();
  const id = $props.id();

  function oncancel(event: Event): void {
    if (!onleave) return;
    event.preventDefault();
    onleave();
  }
</script>

<dialog class={size} aria-labelledby={id} {onclose} {oncancel} {@attach modal}>
  <div class="title">
    <h2 {id}>{title}</h2>
    <button class="button quiet icon" aria-label="Close" onclick={onleave ?? onclose}>
      <X size={16} />
    </button>
  </div>
  {@render toolbar?.()}
  <div class="content">{@render children()}</div>
</dialog>

<style>
  dialog {
    --top: clamp(12px, 9vh, 96px);
    width: 560px;
    max-width: calc(100vw - 20px);
    max-height: calc(100vh - var(--top) - 16px);
    margin: var(--top) auto auto;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--canvas);
    animation: appear var(--quick);
  }

  dialog[open] {
    display: flex;
    flex-direction: column;
  }

  .small {
    --top: 22vh;
    width: 420px;
  }

  .large {
    width: 820px;
  }

  .full {
    --top: 16px;
    width: 1320px;
    margin-block: auto;
  }

  .title {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 12px 12px 4px 20px;
  }

  h2 {
    font-size: var(--text-title);
    overflow-wrap: anywhere;
  }

  dialog > :global([role="tablist"]) {
    flex: none;
  }

  .content {
    position: relative;
    padding: 8px 20px 20px;
    overflow: auto;
    outline-offset: -2px;
  }
</style>
