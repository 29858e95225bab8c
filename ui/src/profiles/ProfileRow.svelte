<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { ProfileView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { openWindows, signIn } from "./signIns.svelte";
  import WindowOpen from "./WindowOpen.svelte";

  let { profile, onforget }: { profile: ProfileView; onforget: () => void } = $props();
  const { name, sites } = $derived(profile);
  const task = new Task();
  const isOpen = $derived(openWindows.has(name));
</script>

<li class="field">
  <div class="inline">
    <strong>{name}</strong>
    <button
      class="button quiet small"
      aria-label="Forget {name}"
      aria-haspopup="dialog"
      disabled={isOpen}
      onclick={onforget}
    >
      Forget
    </button>
  </div>
  {#each sites as site (site)}
    <div class="inline">
      <span class="muted"><Verbatim text={site} /></span>
      <button
        class="button small"
        aria-label="Sign in to {site} with {name}"
        aria-disabled={isOpen}
        onclick={() => isOpen || task.run(() => signIn(name, site))}
      >
        Sign in
      </button>
    </div>
  {:else}
    <p class="hint">You have not signed in to a site with it yet.</p>
  {/each}
  {#if isOpen}<WindowOpen />{/if}
  <Failure message={task.error} />
</li>

<style>
  li {
    padding: 6px 6px 8px 11px;
  }

  .inline {
    justify-content: space-between;
  }
</style>
