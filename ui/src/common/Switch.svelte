<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";

  interface Props extends HTMLButtonAttributes {
    on: boolean;
    /** For a switch that hands over authority while it is on. */
    caution?: boolean;
  }

  let { on, caution = false, children, ...attributes }: Props = $props();
</script>

<button type="button" role="switch" class="button quiet" aria-checked={on} {...attributes}>
  {@render children?.()}
  <span class={["track", { on, caution }]}></span>
</button>

<style>
  .track {
    flex: none;
    width: 28px;
    height: 16px;
    padding: 1px;
    border: 1px solid transparent;
    border-radius: 8px;
    background: var(--line-control);
    transition: background-color var(--quick);
  }

  .track::before {
    display: block;
    width: 12px;
    height: 12px;
    border: 1px solid transparent;
    border-radius: 50%;
    background: var(--surface);
    content: "";
    transition: transform var(--quick);
  }

  .on {
    background: var(--accent);
  }

  .on.caution {
    background: var(--tan-ink);
  }

  .on::before {
    transform: translateX(12px);
  }
</style>
