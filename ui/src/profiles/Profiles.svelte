<script lang="ts">
  import { tick } from "svelte";
  import { dispatch } from "../backend";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import type { ProfileView } from "../protocol";
  import ProfileRow from "./ProfileRow.svelte";
  import SignInSheet from "./SignInSheet.svelte";

  let { profiles }: { profiles: ProfileView[] } = $props();
  let adder: HTMLElement | undefined = $state();
  let adding = $state(false);
  let forgetting: string | null = $state(null);

  async function forget(name: string): Promise<void> {
    await dispatch({ type: "forgetProfile", name });
    forgetting = null;
    await tick();
    adder?.focus();
  }
</script>

<div class="field">
  <p class="hint">
    A profile keeps you signed in to sites, apart from your own browser. A routine runs in the
    profile that it was recorded in.
  </p>
  {#if profiles.length === 0}
    <p class="empty muted">No profiles yet. Signing in or recording a routine makes one.</p>
  {:else}
    <ul class="rows" aria-label="Profiles">
      {#each profiles as profile (profile.name)}
        <ProfileRow {profile} onforget={() => (forgetting = profile.name)} />
      {/each}
    </ul>
  {/if}
  <button class="button" aria-haspopup="dialog" bind:this={adder} onclick={() => (adding = true)}>
    Sign in to a site
  </button>
</div>

{#if adding}<SignInSheet {profiles} onclose={() => (adding = false)} />{/if}

{#if forgetting !== null}
  {const name = $derived(forgetting)}
  <ConfirmDeletion
    title="Forget this profile?"
    label="Forget profile"
    onconfirm={() => forget(name)}
    onclose={() => (forgetting = null)}
  >
    “{name}” will be deleted, with all its sign-ins. Routines that use it will ask you to sign in
    again.
  </ConfirmDeletion>
{/if}

<style>
  .field {
    gap: 8px;
  }

  .empty {
    padding: 8px 11px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
  }

  .button {
    justify-self: start;
  }
</style>
