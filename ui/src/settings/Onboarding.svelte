<script lang="ts">
  import Mark from "../common/Mark.svelte";
  import type { SettingsView } from "../protocol";
  import ConfigBanners from "./ConfigBanners.svelte";
  import ModelForm from "./ModelForm.svelte";

  let { settings, onskip }: { settings: SettingsView; onskip: () => void } = $props();
</script>

<main>
  <ConfigBanners {settings} />
  <div class="page stack">
    <div class="intro">
      <Mark size={56} />
      <h1 class="display">Welcome to Reins</h1>
      <p class="muted">
        It does things in a browser for you, and asks before it acts. First, choose the model that
        does the thinking. Your messages and the pages it reads are sent to that model.
      </p>
    </div>
    <ModelForm {settings}>
      <button type="button" class="button quiet" onclick={onskip}>Skip for now</button>
    </ModelForm>
  </div>
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow-y: auto;
  }

  .page {
    gap: 24px;
    width: min(100%, 520px);
    margin: auto;
    padding: 24px 20px 32px;
  }

  .intro {
    display: grid;
    justify-items: center;
    gap: 10px;
    font-size: var(--text-body);
    text-align: center;
    text-wrap: balance;
  }
</style>
