<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import AttachingNotice from "../browser/AttachingNotice.svelte";
  import Callout from "../common/Callout.svelte";
  import type { BrowserView, SessionView } from "../protocol";
  import { goToSession, shell } from "../state/shell.svelte";

  let { session, browser }: { session: SessionView; browser: BrowserView } = $props();
  let offerDismissedIn: string | null = $state(null);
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

{#if session.attaching !== null && !session.readOnly}
  <AttachingNotice attaching={session.attaching} chrome={browser.chrome} />
{/if}

{#if browser.enabled && !session.browser && !session.readOnly && offerDismissedIn !== session.id}
  <Callout level="info" role="status">
    The browser is on from the next session.
    {#snippet actions()}
      <button class="button small" onclick={() => shell.report(goToSession(null))}>
        Start a new session
      </button>
      {@render dismiss(() => (offerDismissedIn = session.id))}
    {/snippet}
  </Callout>
{/if}

{#if session.sessionAuto && session.mode === "plan-only"}
  <Callout level="info" role="status">Session Auto is on, but plan-only mode ignores it.</Callout>
{:else if session.sessionAuto}
  <Callout level="warning" role="status">Session Auto is on: Reins acts without asking.</Callout>
{/if}
