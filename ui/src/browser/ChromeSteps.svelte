<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Snippet } from "svelte";
  import type { ChromeView } from "../protocol";
  import { chromeStatus } from "./chromeStatus";
  import CopyAddress from "./CopyAddress.svelte";

  let { chrome }: { chrome: ChromeView } = $props();
  const done = $derived(chromeStatus(chrome).stepsDone ?? 0);
  const STEPS: Snippet[] = [open, paste, tick, allow];
</script>

{#snippet open()}Open {chrome.name}.{/snippet}
{#snippet paste()}
  Paste this in its address bar.
  <CopyAddress address={chrome.settingsAddress} />
{/snippet}
{#snippet tick()}Tick “Allow remote debugging for this browser instance”.{/snippet}
{#snippet allow()}Press Allow when {chrome.name} prompts you.{/snippet}

<ol class="plain-list" aria-label="Set-up steps">
  {#each STEPS as step, index (index)}
    <li class={{ done: index < done }} aria-current={index === done ? "step" : undefined}>
      <span class="number">
        {#if index < done}
          <Check size={12} strokeWidth={3} /><span class="visually-hidden">Done:</span>
        {:else}
          {index + 1}
        {/if}
      </span>
      <div>{@render step()}</div>
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    gap: 6px;
  }

  li {
    display: grid;
    grid-template-columns: 19px minmax(0, 1fr);
    gap: 9px;
  }

  .number {
    position: relative;
    display: grid;
    place-items: center;
    height: 19px;
    border: 1px solid var(--line-control);
    border-radius: 50%;
    color: var(--ink-muted);
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 1;
  }

  [aria-current] .number {
    border-color: transparent;
    background: var(--tan-ink);
    color: var(--canvas);
  }

  .done {
    color: var(--ink-muted);
  }

  .done .number {
    border-color: transparent;
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
