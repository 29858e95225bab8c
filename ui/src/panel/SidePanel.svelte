<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Callout from "../common/Callout.svelte";
  import { modal } from "../common/modal";
  import { narrow } from "../state/layout";
  import { shell } from "../state/shell.svelte";
  import PanelContent from "./PanelContent.svelte";

  let content: ComponentProps<typeof PanelContent> = $props();
  const { session, subagents } = $derived(content);
  const waiting = $derived(
    session.status === "waiting" ||
      session.attaching !== null ||
      subagents.some(({ card }) => card),
  );

  function onkeydown(event: KeyboardEvent): void {
    const inDialog = event.target instanceof Element && event.target.closest("dialog") !== null;
    if (event.key === "Escape" && !inDialog) void shell.closePanel();
  }
</script>

{#if narrow.current}
  <dialog class="edge right" aria-label="Side panel" onclose={shell.closePanel} {@attach modal}>
    <PanelContent {...content} />
    {#if waiting}
      <div class="waiting">
        <Callout level="warning" role="status">
          Reins is waiting for you.
          {#snippet actions()}
            <button class="button small" onclick={shell.closePanel}>Go to the chat</button>
          {/snippet}
        </Callout>
      </div>
    {/if}
  </dialog>
{:else}
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from its controls) -->
  <aside aria-label="Side panel" tabindex="-1" {onkeydown}>
    <PanelContent {...content} />
  </aside>
{/if}

<style>
  aside,
  dialog[open] {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--canvas);
    outline: 0;
  }

  aside {
    flex: none;
    width: clamp(410px, 33vw, 720px);
    border-left: 1px solid var(--line);
  }

  dialog {
    width: 480px;
    max-width: 100vw;
  }

  .waiting {
    --callout-text-width: 160px;
    padding: 8px 16px 12px;
  }
</style>
