<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { copyTextOf } from "../common/clipboard";

  const CONFIRMATION_MS = 2500;

  let { address }: { address: string } = $props();
  let code: HTMLElement | undefined = $state();
  let outcome: "copied" | "failed" | null = $state(null);

  $effect(() => {
    if (outcome !== "copied") return;
    const timer = setTimeout(() => (outcome = null), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  });

  async function copy(): Promise<void> {
    if (code) outcome = (await copyTextOf(code)) ? "copied" : "failed";
  }
</script>

<div class="inline">
  <code bind:this={code}>{address}</code>
  <button class="button small" onclick={copy}>
    {#if outcome === "copied"}<Check size={13} />{:else}<Copy size={13} />{/if}
    Copy address
  </button>
  <p class={outcome === "failed" ? "hint" : "visually-hidden"} role="status">
    {#if outcome === "copied"}
      Copied
    {:else if outcome === "failed"}
      Reins could not copy it. It is selected, for you to copy.
    {/if}
  </p>
</div>

<style>
  .inline {
    position: relative;
    flex-wrap: wrap;
    gap: 4px 6px;
    margin-block: 4px 2px;
  }

  code {
    padding: 3px 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--surface);
    color: var(--ink);
    overflow-wrap: anywhere;
    -webkit-user-select: all;
    user-select: all;
  }
</style>
