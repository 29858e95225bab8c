<script lang="ts">
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import { untrack } from "svelte";
  import ChromeSetup from "../browser/ChromeSetup.svelte";
  import { obstacleOf } from "../browser/obstacle";
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import AddressField from "../profiles/AddressField.svelte";
  import ProfileField, { USUAL_PROFILE } from "../profiles/ProfileField.svelte";
  import type { BrowserView, RecordingBrowser } from "../protocol";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { dispatchRoutine, routines } from "../routines/store.svelte";
  import { Task } from "../state/task.svelte";

  const PLACES = [
    {
      value: "headed",
      label: "A separate window",
      description: "Sign in there once, and it stays signed in.",
    },
    { value: "chrome", label: "My own Chrome", description: "In a new tab, signed in as you are." },
  ] as const;

  let { start, browser }: { start: string; browser: BrowserView } = $props();
  const task = new Task();
  let address = $state(untrack(() => start));
  let mode = $state<"headed" | "chrome">("headed");
  let profile = $state(USUAL_PROFILE);

  const ready = $derived(
    address.trim() !== "" &&
      obstacleOf({ ...browser, mode }) === null &&
      (mode === "chrome" || profile.trim() !== ""),
  );

  async function record(): Promise<void> {
    const place: RecordingBrowser =
      mode === "chrome" ? { type: "chrome" } : { type: "profile", name: profile.trim() };
    await dispatchRoutine({ type: "record", address: address.trim(), browser: place });
    await routines.showSession();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (ready) void task.run(record);
  }
</script>

<Sheet title="Record a routine" onclose={routines.close}>
  <form class="stack" {onsubmit}>
    <p class="muted">
      Do a task once in a browser, and Reins can repeat it with other values. It needs no model, and
      passwords are never recorded.
    </p>
    <AddressField label="Address to start at" bind:value={address} />
    <Choice legend="Where to record" options={PLACES} bind:value={mode} />
    {#if mode === "chrome"}
      <ChromeSetup {browser} />
    {:else}
      <ProfileField profiles={browser.profiles} bind:value={profile} />
      <Failure message={browser.problem} />
    {/if}
    <SheetFoot>
      {#snippet notices()}<Failure message={task.error} />{/snippet}
      <button type="button" class="button" onclick={routines.close}>Cancel</button>
      <button class="button primary" disabled={!ready} aria-disabled={task.pending}>
        <CircleDot size={14} /> Start recording
      </button>
    </SheetFoot>
  </form>
</Sheet>
