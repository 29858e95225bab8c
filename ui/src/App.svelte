<script lang="ts">
  import { onMount } from "svelte";
  import { messageOf, subscribe } from "./backend";
  import Onboarding from "./settings/Onboarding.svelte";
  import Startup from "./Startup.svelte";
  import { applyUpdate, emptyView, type View } from "./state/view";
  import Workspace from "./Workspace.svelte";

  const view: View = $state(emptyView());
  let failure: string | null = $state(null);
  let onboardingOver = $state(false);
  /** Set before the reply, since the new settings can arrive first and would open the chat. */
  let modelSubmitted = $state(false);

  onMount(() => {
    subscribe((update) => applyUpdate(view, update)).catch((rejection: unknown) => {
      failure = messageOf(rejection);
    });
  });
</script>

{#if failure !== null || !view.settings || !view.session}
  <Startup {failure} />
{:else if !onboardingOver && (!view.settings.model || modelSubmitted)}
  <Onboarding
    settings={view.settings}
    onsaving={() => (modelSubmitted = true)}
    onfinish={() => (onboardingOver = true)}
  />
{:else}
  <Workspace
    settings={view.settings}
    sessions={view.sessions}
    session={view.session}
    items={view.items}
  />
{/if}
