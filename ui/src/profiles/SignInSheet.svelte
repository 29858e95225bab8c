<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import type { ProfileView } from "../protocol";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { Task } from "../state/task.svelte";
  import AddressField from "./AddressField.svelte";
  import ProfileField, { USUAL_PROFILE } from "./ProfileField.svelte";
  import { signIn } from "./signIns.svelte";
  import WindowOpen from "./WindowOpen.svelte";

  let { profiles, onclose }: { profiles: ProfileView[]; onclose: () => void } = $props();
  const task = new Task();
  let address = $state("");
  let profile = $state(USUAL_PROFILE);
  let form: HTMLElement | null = $state(null);
  const ready = $derived(address.trim() !== "" && profile.trim() !== "");

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const isDone = ready && (await task.run(() => signIn(profile, address.trim())));
    // By then this sheet may have been closed, and another opened.
    if (isDone && form?.isConnected) onclose();
  }
</script>

<Sheet title="Sign in to a site" size="small" {onclose}>
  <form class="stack" bind:this={form} {onsubmit}>
    <p class="muted">A window opens, and you sign in there yourself. Reins types no passwords.</p>
    <AddressField label="Address of the site" bind:value={address} />
    <ProfileField {profiles} bind:value={profile} />
    <SheetFoot>
      {#snippet notices()}
        {#if task.pending}<WindowOpen />{/if}
        <Failure message={task.error} />
      {/snippet}
      <button type="button" class="button" onclick={onclose}>
        {task.pending ? "Hide" : "Cancel"}
      </button>
      <button class="button primary" disabled={!ready} aria-disabled={task.pending}>Sign in</button>
    </SheetFoot>
  </form>
</Sheet>
