<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import AttachingNotice from "../browser/AttachingNotice.svelte";
  import Callout from "../common/Callout.svelte";
  import type { SessionView, SettingsView } from "../protocol";
  import { missingFrom } from "../state/nextSession";
  import { goToSession, shell } from "../state/shell.svelte";

  let { session, settings }: { session: SessionView; settings: SettingsView } = $props();
  let dismissedOffer: string | null = $state(null);

  const missing = $derived(missingFrom(session, settings));
  const subject = $derived(missing.join(" and ").replace(/^t/, "T"));
  const offer = $derived(`${session.id} ${subject}`);
</script>

{#snippet dismiss(onclick: () => void)}
  <button class="button quiet icon small" aria-label="Dismiss" {onclick}><X size={14} /></button>
{/snippet}

{#if shell.error !== null}
  <Callout level="error" role="alert">
    {shell.error}
    {#snippet actions()}{@render dismiss(() => (shell.error = null))}{/snippet}
  </Callout>
{/if}

{#if shell.confirmation !== null}
  <Callout level="success" role="status">
    {shell.confirmation}
    {#snippet actions()}{@render dismiss(() => (shell.confirmation = null))}{/snippet}
  </Callout>
{/if}

{#if session.attaching !== null && !session.readOnly}
  <AttachingNotice
    attaching={session.attaching}
    chrome={settings.browser.chrome}
    isRecording={session.recording !== null}
  />
{/if}

{#if missing.length > 0 && !session.readOnly && dismissedOffer !== offer}
  <Callout level="info" role="status">
    {subject}
    {missing.length > 1 ? "are" : "is"} on from the next session.
    {#snippet actions()}
      <button class="button small" onclick={() => shell.report(goToSession(null))}>
        Start a new session
      </button>
      {@render dismiss(() => (dismissedOffer = offer))}
    {/snippet}
  </Callout>
{/if}

{#if session.sessionAuto && session.mode === "plan-only"}
  <Callout level="info" role="status">Session Auto is on, but plan-only mode ignores it.</Callout>
{:else if session.sessionAuto}
  <Callout level="warning" role="status">Session Auto is on: Reins acts without asking.</Callout>
{/if}
