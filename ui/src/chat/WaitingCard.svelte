<script lang="ts">
  import type Hand from "@lucide/svelte/icons/hand";
  import type { Snippet } from "svelte";
  import { shortcutLabel } from "../common/keys";

  interface Props {
    icon: typeof Hand;
    kind: string;
    /** The id of a heading inside, which completes the card's name. */
    titleId?: string;
    children: Snippet;
  }

  let { icon: Icon, kind, titleId, children }: Props = $props();
  const id = $props.id();
</script>

<section aria-labelledby={titleId ? `${id} ${titleId}` : id} tabindex="-1" data-waiting>
  <div class="strap inline">
    <Icon size={14} />
    <strong {id}>{kind}</strong>
    <kbd title="Moves the keyboard focus here">{shortcutLabel("approval")}</kbd>
  </div>
  <div class="body">{@render children()}</div>
</section>

<style>
  section {
    border: 1px solid var(--tan-line);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-medium);
    overflow-wrap: anywhere;
    animation: appear 200ms ease-out;
  }

  section:focus {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }

  .strap {
    padding: 8px 16px;
    border-radius: calc(var(--radius-large) - 1px) calc(var(--radius-large) - 1px) 0 0;
    background: var(--tan-wash);
    color: var(--tan-ink);
    font-size: var(--text-small);
  }

  .strap strong {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 10px;
  }

  .strap strong::after {
    flex: 1;
    height: 1.5px;
    background: repeating-linear-gradient(90deg, var(--tan-line) 0 7px, transparent 0 12px);
    content: "";
  }

  kbd {
    border-color: var(--tan-line);
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding: 13px 16px 16px;
  }
</style>
