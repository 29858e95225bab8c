<script lang="ts">
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import { untrack } from "svelte";
  import Offer from "../common/Offer.svelte";
  import TakenBackBanner from "../composer/TakenBackBanner.svelte";
  import ModelForm from "../models/ModelForm.svelte";
  import type { SettingsView } from "../protocol";
  import { routines } from "../routines/store.svelte";
  import { shell } from "../state/shell.svelte";
  import TourOffer from "../tour/TourOffer.svelte";
  import BrowserStep from "./BrowserStep.svelte";
  import ConfigBanners from "./ConfigBanners.svelte";
  import { firstRun } from "./firstRun.svelte";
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

  function skipModel(): void {
    modelSkipped = true;
    firstRun.rememberSkip();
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
      why="It does tasks in a browser for you, and asks before it acts."
    >
      {#if held}<TakenBackBanner />{/if}
      {#if !firstRun.isAskedFor}
        <div class="field ways">
          {#if routines.list?.length}
            <button class="button" onclick={showRoutines}>
              Run a saved routine, with no model
            </button>
          {:else}
            <TourOffer />
          {/if}
          <Offer icon={CircleDot} title="Show it a task of your own">
            Do it once, and Reins repeats it whenever you like. It needs no model either.
            {#snippet action()}
              <button
                class="button"
                aria-label="Record a routine, with no model"
                aria-haspopup="dialog"
                onclick={record}
              >
                Record a routine
              </button>
            {/snippet}
          </Offer>
        </div>
      {/if}
      <div class="model">
        <h2>To ask in your own words, choose an AI model</h2>
        <p class="hint">Your messages, and the pages that Reins reads, are sent to it.</p>
      </div>
      <ModelForm {settings} {onsaving} brief>
        <button type="button" class="button quiet" onclick={skipModel}> Skip for now </button>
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

  .model {
    margin-bottom: -12px;
  }

  h2 {
    font-size: var(--text-body);
  }

  .ways {
    gap: 8px;
  }
</style>
