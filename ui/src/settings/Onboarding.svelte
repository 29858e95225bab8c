<script lang="ts">
  import { untrack } from "svelte";
  import TakenBackBanner from "../composer/TakenBackBanner.svelte";
  import ModelForm from "../models/ModelForm.svelte";
  import type { SettingsView } from "../protocol";
  import { routines } from "../routines/store.svelte";
  import { shell } from "../state/shell.svelte";
  import TourOffer from "../tour/TourOffer.svelte";
  import BrowserStep from "./BrowserStep.svelte";
  import ConfigBanners from "./ConfigBanners.svelte";
  import InputStep from "./InputStep.svelte";
  import OnboardingPage from "./OnboardingPage.svelte";
  import { saveStep, type DesktopStep } from "./onboardingStep";
  import ScreenStep from "./ScreenStep.svelte";

  interface Props {
    settings: SettingsView;
    interruptedAt: DesktopStep | null;
    held: boolean;
    onsaving: () => void;
    onfinish: () => void;
  }

  let { settings, interruptedAt, held, onsaving, onfinish }: Props = $props();
  let step = $state(untrack(() => (settings.model ? interruptedAt : null)));
  let modelSkipped = $state(false);

  /** Saved on arrival, since macOS can restart Reins from its own prompt too. */
  function goTo(next: DesktopStep): void {
    step = next;
    saveStep(next);
  }

  function finish(): void {
    saveStep(null);
    onfinish();
  }

  function showRoutines(): void {
    finish();
    void shell.openPanel("routines");
  }

  function record(): void {
    finish();
    routines.record();
  }
</script>

<main>
  <ConfigBanners {settings} />
  {#if step === "input"}
    <InputStep desktop={settings.desktop} onfinish={finish} />
  {:else if step === "screen"}
    <ScreenStep desktop={settings.desktop} onskip={finish} onnext={() => goTo("input")} />
  {:else if settings.model || modelSkipped}
    <BrowserStep browser={settings.browser} onfinish={() => goTo("screen")} />
  {:else}
    <OnboardingPage
      title="Welcome to Reins"
      why="It does things in a browser for you, and asks before it acts. First, choose the model that does the thinking. Your messages and the pages it reads are sent to that model."
    >
      {#if held}<TakenBackBanner />{/if}
      <div class="field ways">
        {#if routines.list?.length}
          <button class="button" onclick={showRoutines}>Run a saved routine, with no model</button>
        {:else}
          <TourOffer />
        {/if}
        <button class="button" aria-haspopup="dialog" onclick={record}>
          Record a routine, with no model
        </button>
      </div>
      <ModelForm {settings} {onsaving}>
        <button type="button" class="button quiet" onclick={() => (modelSkipped = true)}>
          Skip for now
        </button>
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
    /* A control that takes the focus must not lie under a step's buttons. */
    scroll-padding-bottom: 140px;
  }

  .ways {
    gap: 8px;
  }
</style>
