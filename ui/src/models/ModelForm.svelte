<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import type { SettingsView } from "../protocol";
  import LocalProgress from "./LocalProgress.svelte";
  import LocalSetUp from "./LocalSetUp.svelte";
  import ProviderForm from "./ProviderForm.svelte";

  interface Props {
    settings: SettingsView;
    /** Opens on the local model, whichever is in use. */
    local?: boolean;
    /** What few people need is folded away. */
    brief?: boolean;
    /** Comes before a request that may end in a saved model. */
    onsaving?: () => void;
    onsaved?: () => void;
    /** Shown at the start of the last row. */
    children?: Snippet;
  }

  const PLACES = [
    { value: "local", label: "On this computer", description: "Private, with no key" },
    { value: "provider", label: "Provider or server", description: "Hosted, or your own" },
  ] as const;

  let { settings, local = false, brief = false, onsaving, onsaved, children }: Props = $props();
  const locked = $derived(settings.model?.fromEnvironment ?? false);
  // Settings are replaced every few seconds, but only another model may undo what was entered.
  const saved = $derived(JSON.stringify(settings.model));
  let place: "local" | "provider" = $derived.by(() => {
    void saved;
    return untrack(startsLocal) ? "local" : "provider";
  });

  function startsLocal(): boolean {
    const { model, offeredKeys } = settings;
    return local || (model ? model.provider === "local" : offeredKeys.length === 0);
  }
</script>

<div class="stack">
  {#if locked}
    <Callout level="info">
      <code>REINS_PROVIDER</code> chose the model, so it cannot be changed here. To choose in the
      app, start Reins without that variable. <code>/model</code> still switches one session.
    </Callout>
  {/if}
  <Choice
    legend="Where it runs"
    options={PLACES}
    disabled={locked && settings.model?.provider === "local"}
    bind:value={place}
  />
  <!-- A set-up goes on whichever is chosen, and ends by changing the model. -->
  {#if settings.local.job}<LocalProgress job={settings.local.job} switches={!locked} />{/if}
  {#if place === "local"}
    <LocalSetUp {settings} {brief} {onsaving} {children} />
  {/if}
  <!-- It stays mounted, so that a typed key outlives a look at the other choice. -->
  <div hidden={place !== "provider"}>
    {#key saved}<ProviderForm {settings} {onsaving} {onsaved} {children} />{/key}
  </div>
</div>
