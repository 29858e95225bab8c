<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import type { BrowserView } from "../protocol";
  import BrowserTest from "./BrowserTest.svelte";
  import CdpAddress from "./CdpAddress.svelte";
  import type { BrowserChoice } from "./choice.svelte";
  import ChromeSetup from "./ChromeSetup.svelte";
  import { BROWSER_MODE_NAMES, BROWSER_MODES } from "./modes";

  const OPTIONS = BROWSER_MODE_NAMES.map((value) => ({ value, ...BROWSER_MODES[value] }));

  interface Props {
    browser: BrowserView;
    choice: BrowserChoice;
    /** Only the browsers that a person can watch are offered, besides the one that is set. */
    brief?: boolean;
  }

  let { browser, choice, brief = false }: Props = $props();
  const options = $derived(
    OPTIONS.filter(({ value }) => !brief || ["chrome", "headed", browser.mode].includes(value)),
  );
  let addressesSaved = $state(0);

  function onAddressSaved(): void {
    addressesSaved += 1;
    void choice.save();
  }
</script>

<div class="stack">
  <Failure message={choice.error} />
  <Choice
    legend="Which browser"
    {options}
    bind:value={() => choice.mode, (mode) => choice.choose(mode)}
  />
  {#if choice.mode === "chrome"}
    <ChromeSetup {browser} />
  {:else if choice.mode === "cdp"}
    <CdpAddress {browser} onsaved={onAddressSaved} />
  {:else}
    <div class="field">
      {#if browser.problem !== null}
        <Callout level="error">{browser.problem}</Callout>
      {:else if browser.program !== null}
        <Callout level="success">Found <code>{browser.program}</code></Callout>
      {/if}
      <p class="hint">
        It has none of your tabs, cookies or passwords, and keeps nothing once it closes.
      </p>
    </div>
  {/if}
  <!-- A result holds only for the browser that was tested. -->
  {#key `${choice.mode} ${addressesSaved}`}
    {#if !choice.needsAddress}<BrowserTest mode={choice.mode} chrome={browser.chrome} />{/if}
  {/key}
</div>

<style>
  .stack {
    gap: 12px;
  }
</style>
