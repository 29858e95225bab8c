<script lang="ts">
  import type { Check } from "../protocol";
  import DesktopCheck from "./DesktopCheck.svelte";

  let { checks, system }: { checks: Check[]; system: string } = $props();
</script>

{#if checks.length > 0}
  <ul class="plain-list">
    {#each checks as check (check.ability)}
      <li><DesktopCheck {check} {system} /></li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  li {
    padding: 12px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }
</style>
