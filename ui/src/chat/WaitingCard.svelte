<script lang="ts">
  import type Hand from "@lucide/svelte/icons/hand";
  import type { Snippet } from "svelte";
  import { shortcutLabel } from "../common/keys";

  interface Props {
    icon: typeof Hand;
    kind: string;
    /** The id of a heading inside, which completes the card's name. */
    titleId?: string;
    /** It fills a window of its own, where the answers stay in view and the rest scrolls. */
    alone?: boolean;
    answers?: Snippet;
    children: Snippet;
  }

  let { icon: Icon, kind, titleId, alone = false, answers, children }: Props = $props();
  const id = $props.id();
</script>

<section
  class={{ alone }}
  aria-labelledby={titleId ? `${id} ${titleId}` : id}
  tabindex="-1"
  data-waiting
>
  <div class="strap inline">
    <Icon size={14} />
    <strong {id}>{kind}</strong>
    {#if !alone}<kbd title="Moves the keyboard focus here">{shortcutLabel("approval")}</kbd>{/if}
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
  <div class="body" tabindex={alone ? 0 : undefined}>{@render children()}</div>
  {#if answers}<div class="answers">{@render answers()}</div>{/if}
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

  .answers {
    margin-top: -4px;
    padding: 0 16px 16px;
  }

  .alone {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .alone .body {
    flex: 1;
    align-content: start;
    grid-auto-rows: max-content;
    position: relative;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .alone .answers {
    margin: 0;
    padding-block: 12px;
    border-top: 1px solid var(--line);
  }
</style>
