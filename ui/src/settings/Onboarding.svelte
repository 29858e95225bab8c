<script lang="ts">
  import type { SettingsView } from "../protocol";
  import BrowserStep from "./BrowserStep.svelte";
  import ConfigBanners from "./ConfigBanners.svelte";
  import ModelForm from "./ModelForm.svelte";
  import OnboardingPage from "./OnboardingPage.svelte";

  interface Props {
    settings: SettingsView;
    onsaving: () => void;
    onfinish: () => void;
  }

  let { settings, onsaving, onfinish }: Props = $props();
</script>

<main>
  <ConfigBanners {settings} />
  {#if settings.model}
    <BrowserStep browser={settings.browser} {onfinish} />
  {:else}
    <OnboardingPage
      title="Welcome to Reins"
      why="It does things in a browser for you, and asks before it acts. First, choose the model that does the thinking. Your messages and the pages it reads are sent to that model."
    >
      <ModelForm {settings} {onsaving}>
        <button type="button" class="button quiet" onclick={onfinish}>Skip for now</button>
      </ModelForm>
    </OnboardingPage>
  {/if}
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow-y: auto;
    /* A control that takes the focus must not lie under the browser step's buttons. */
    scroll-padding-bottom: 64px;
  }
</style>
