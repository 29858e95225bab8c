<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import Spinner from "../common/Spinner.svelte";
  import type { ModelSetup, Provider, SettingsView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import ModelField from "./ModelField.svelte";

  interface Props {
    settings: SettingsView;
    onsaving?: () => void;
    onsaved?: () => void;
    /** Shown at the start of the row of buttons. */
    children?: Snippet;
  }

  const PROVIDERS = [
    { value: "anthropic", label: "Anthropic", description: "Claude models" },
    {
      value: "openai-compatible",
      label: "OpenAI-compatible",
      description: "OpenAI, or a local server",
    },
  ] as const;

  let { settings, onsaving, onsaved, children }: Props = $props();
  const id = $props.id();
  const saved = untrack(() => settings.model);
  const locked = saved?.fromEnvironment ?? false;
  const testing = new Task();
  const saving = new Task();

  // Each provider has its own fields, so that a key typed for one is never sent to the other.
  const forms = $state({
    anthropic: fieldsOf("anthropic"),
    "openai-compatible": fieldsOf("openai-compatible"),
  });
  let provider: Provider = $state(saved?.provider ?? "anthropic");
  let tested: ModelSetup | null = $state.raw(null);
  let milliseconds = $state(0);

  const fields = $derived(forms[provider]);
  const offeredKey = $derived(settings.offeredKeys.find((key) => key.provider === provider));
  const setup: ModelSetup = $derived({
    provider,
    model: fields.model.trim(),
    baseUrl: fields.baseUrl.trim() || null,
    apiKey: fields.apiKey.trim() || null,
  });

  function fieldsOf(provider: Provider): { model: string; baseUrl: string; apiKey: string } {
    const current = saved?.provider === provider ? saved : null;
    return { model: current?.model ?? "", baseUrl: current?.baseUrl ?? "", apiKey: "" };
  }

  async function test(): Promise<void> {
    tested = setup;
    const reply = await dispatch({ type: "testModel", setup });
    if (reply.type === "tested") milliseconds = reply.milliseconds;
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    onsaving?.();
    if (await saving.dispatch({ type: "saveModel", setup })) onsaved?.();
  }
</script>

<form class="stack" aria-label="Model set-up" onsubmit={save}>
  {#if locked}
    <Callout level="info">
      <code>REINS_PROVIDER</code> chose this model, so it cannot be changed here. To choose in the app,
      start Reins without that variable.
    </Callout>
  {/if}
  <Choice legend="Provider" options={PROVIDERS} disabled={locked} bind:value={provider} />
  <div class="field">
    <label for="{id}-url">Base URL</label>
    <input
      id="{id}-url"
      class="input"
      inputmode="url"
      aria-label="Base URL"
      aria-describedby="{id}-url-hint"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      disabled={locked}
      bind:value={fields.baseUrl}
    />
    <p class="hint" id="{id}-url-hint">
      {#if provider === "anthropic"}
        Leave it empty for Anthropic’s own address.
      {:else}
        Up to and including /v1, such as http://localhost:8080/v1. Empty means OpenAI.
      {/if}
    </p>
  </div>
  {#if !locked}
    <div class="field">
      <label for="{id}-key">API key</label>
      <input
        id="{id}-key"
        class="input"
        type="password"
        aria-label="API key"
        aria-describedby="{id}-key-hint"
        autocomplete="off"
        bind:value={fields.apiKey}
      />
      <p class="hint" id="{id}-key-hint">
        A key typed here goes to the system keychain, never to a file.
        {#if offeredKey}
          Leave it empty to use <code>{offeredKey.variable}</code> from your environment.
        {:else if saved?.provider === provider}
          Leave it empty to keep the one that is there.
        {/if}
      </p>
    </div>
  {/if}
  {#key `${provider} ${fields.baseUrl}`}
    <ModelField {setup} {locked} bind:value={fields.model} />
  {/key}
  <!-- A result is shown only while the fields are still the ones that were tested. -->
  {#if tested === setup && !testing.pending}
    {#if testing.error === null}
      <Callout level="success" role="status">
        Connected. The model answered in {milliseconds} ms.
      </Callout>
    {:else}
      <Failure message={testing.error} />
    {/if}
  {/if}
  <Failure message={saving.error} />
  <div class="inline buttons">
    <div class="start">{@render children?.()}</div>
    <p class="inline muted" role="status">
      {#if testing.pending}<Spinner /> Testing…{/if}
    </p>
    <button
      type="button"
      class="button"
      disabled={setup.model === ""}
      onclick={() => testing.run(test)}
    >
      Test connection
    </button>
    {#if !locked}
      <button class="button primary" disabled={setup.model === ""}>Save</button>
    {/if}
  </div>
</form>

<style>
  .buttons {
    flex-wrap: wrap;
    margin-top: 4px;
  }

  .start {
    flex: 1;
    margin-left: -8px;
    white-space: nowrap;
  }
</style>
