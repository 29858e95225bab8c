<script lang="ts">
  import type { Snippet } from "svelte";
  import { openLink } from "../backend";
  import { shell } from "../state/shell.svelte";

  let { address, label }: { address: string; label?: Snippet } = $props();

  function open(): void {
    void shell.report(openLink(address));
  }
</script>

<!-- Without an href the web view has nothing to prefetch, drag or navigate itself to. -->
<span
  role="link"
  tabindex="0"
  onclick={open}
  onkeydown={(event) => event.key === "Enter" && open()}
>
  {#if label}
    <bdi class="label">{@render label()}</bdi> <bdi class="address">({address})</bdi>
  {:else}
    <bdi class="label">{address}</bdi>
  {/if}
</span>

<style>
  span {
    border-radius: 3px;
    cursor: pointer;
  }

  .label {
    color: var(--accent);
    text-decoration: underline;
    text-decoration-thickness: 1px;
    text-underline-offset: 3px;
  }

  .address {
    color: var(--ink-muted);
    font-size: var(--text-small);
  }
</style>
