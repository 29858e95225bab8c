<script lang="ts" module>
  export const USUAL_PROFILE = "default";
</script>

<script lang="ts">
  import Suggestions from "../common/Suggestions.svelte";
  import type { ProfileView } from "../protocol";

  let { profiles, value = $bindable() }: { profiles: ProfileView[]; value: string } = $props();
  const id = $props.id();
  const names = $derived(profiles.map(({ name }) => name));
</script>

<div class="field">
  <label for={id}>Profile</label>
  <input
    {id}
    class="input"
    aria-label="Profile"
    aria-describedby="{id}-hint"
    autocapitalize="off"
    autocomplete="off"
    spellcheck="false"
    bind:value
  />
  <p class="hint" id="{id}-hint">
    Sign-ins are kept under this name. For a second account on a site, type a new name.
  </p>
  {#if names.some((name) => name !== USUAL_PROFILE || name !== value)}
    <p class="hint" aria-hidden="true">Your profiles</p>
    <Suggestions label="Your profiles" options={names} bind:value />
  {/if}
</div>
