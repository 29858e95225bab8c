<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import FileChip from "../common/FileChip.svelte";
  import { baseName } from "../common/path";
  import type { Item } from "../protocol";

  interface Props {
    item: Extract<Item, { type: "user" }>;
    label: string;
    /** The run is under way, so there is a next step to wait for. */
    isUnderWay: boolean;
  }

  let { item, label, isUnderWay }: Props = $props();
  const { text, queued, attachments } = $derived(item);
</script>

<article aria-label={label}>
  {#if text !== ""}<p class={["bubble", { queued }]} dir="auto">{text}</p>{/if}
  {#if attachments.length > 0}
    <ul class="plain-list" aria-label="Attachments">
      {#each attachments as path, index (index)}<FileChip name={baseName(path)} {path} />{/each}
    </ul>
  {/if}
  {#if queued}<p class="inline hint">
      <Clock size={12} />
      {isUnderWay ? "Queued for the next step" : "Not read yet. It is kept for when Reins goes on."}
    </p>{/if}
</article>

<style>
  article {
    display: grid;
    justify-items: end;
    gap: 4px;
    padding-left: 12%;
  }

  .bubble {
    padding: 8px 13px;
    border: 1px solid transparent;
    border-radius: var(--radius-large) var(--radius-large) 4px;
    background: var(--accent-wash);
    font-size: var(--text-body);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  ul {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: 4px;
  }

  .queued {
    border: 1px dashed var(--line-control);
    background: none;
    color: var(--ink-muted);
  }

  .inline {
    gap: 5px;
  }
</style>
