<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";

  let { text, queued }: { text: string; queued: boolean } = $props();
</script>

<article aria-label="You">
  <p class={["bubble", { queued }]} dir="auto">{text}</p>
  {#if queued}<p class="inline hint"><Clock size={12} /> Queued for the next step</p>{/if}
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

  .queued {
    border: 1px dashed var(--line-control);
    background: none;
    color: var(--ink-muted);
  }

  .inline {
    gap: 5px;
  }
</style>
