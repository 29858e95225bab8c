<script lang="ts">
  import type { Component, Snippet } from "svelte";

  interface Props {
    icon: Component<{ size?: number }>;
    title: string;
    children?: Snippet;
  }

  let { icon: Icon, title, children }: Props = $props();
</script>

<div class="placeholder muted">
  <span class="symbol"><Icon size={20} /></span>
  <strong role="status">{title}</strong>
  {@render children?.()}
</div>

<style>
  .placeholder {
    display: grid;
    justify-items: center;
    gap: 6px;
    max-width: 320px;
    margin: auto;
    padding: 28px 16px;
    text-align: center;
    text-wrap: balance;
  }

  .symbol {
    display: flex;
    margin-bottom: 4px;
    padding: 12px;
    border-radius: 50%;
    background: var(--hover);
  }

  strong {
    color: var(--ink);
    font-size: var(--text-body);
  }
</style>
