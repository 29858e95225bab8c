<script lang="ts">
  import type Compass from "@lucide/svelte/icons/compass";
  import type { Snippet } from "svelte";

  interface Props {
    icon: typeof Compass;
    title: string;
    /** The button that takes it up. */
    action: Snippet;
    children: Snippet;
  }

  let { icon: Icon, title, action, children }: Props = $props();
</script>

<div class="inline offer">
  <Icon size={20} />
  <p>
    <strong>{title}</strong>
    <span class="hint">{@render children()}</span>
  </p>
  {@render action()}
</div>

<style>
  .offer {
    gap: 12px;
    padding: 10px 12px 10px 14px;
    border-radius: var(--radius-large);
    background: var(--accent-wash);
    color: var(--accent);
  }

  p {
    display: grid;
    flex: 1;
    color: var(--ink);
  }
</style>
