<script lang="ts">
  import { onDestroy, untrack, type Snippet } from "svelte";
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Choice from "../common/Choice.svelte";
  import Failure from "../common/Failure.svelte";
  import { reveal } from "../common/reveal";
  import Spinner from "../common/Spinner.svelte";
  import type { ModelSetup, SettingsView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import HeadersField from "./HeadersField.svelte";
  import KeyField from "./KeyField.svelte";
  import ModelField from "./ModelField.svelte";
  import { baseUrlOf, SERVICE_NAMES, serviceOf, SERVICES, type ServiceName } from "./services";

  interface Props {
    settings: SettingsView;
    onsaving: (() => void) | undefined;
    onsaved: (() => void) | undefined;
    /** Shown at the start of the row of buttons. */
    children: Snippet | undefined;
  }

  type Fields = Record<"model" | "baseUrl" | "apiKey" | "headers", string>;

  const OPTIONS = SERVICE_NAMES.map((value) => ({ value, label: SERVICES[value].label }));

  let { settings, onsaving, onsaved, children }: Props = $props();
  const id = $props.id();
  const saved = untrack(() => settings.model);
  const savedAt = saved && serviceOf(saved);
  const locked = saved?.fromEnvironment ?? false;
  const testing = new Task();
  const saving = new Task();

  // Each service has its own fields, so that a key typed for one is never sent to another.
  const forms = $state(
    Object.fromEntries(SERVICE_NAMES.map((name) => [name, fieldsOf(name)])) as Record<
      ServiceName,
      Fields
    >,
  );
  let name = $state(
    savedAt ?? untrack(() => settings.offeredKeys.map(serviceOf)[0]) ?? "anthropic",
  );
  let tested: ModelSetup | null = $state.raw(null);
  let answer = $state({ milliseconds: 0, takesPictures: true });

  const service = $derived(SERVICES[name]);
  const fields = $derived(forms[name]);
  const setup: ModelSetup = $derived({
    provider: service.provider,
    model: fields.model.trim(),
    baseUrl: baseUrlOf(service, fields.baseUrl),
    apiKey: fields.apiKey.trim() || null,
    headers: fields.headers,
  });
  const addressed = $derived(service.address !== null || setup.baseUrl !== null);
  const complete = $derived(addressed && setup.model !== "");
  const hasOutcome = $derived((tested === setup && !testing.pending) || saving.error !== null);
  // The core sends such a key only to its provider's own address.
  const offeredKey = $derived(
    [null, service.address].includes(setup.baseUrl) &&
      settings.offeredKeys.find((key) => serviceOf(key) === name),
  );

  function fieldsOf(name: ServiceName): Fields {
    if (!saved || savedAt !== name) return { model: "", baseUrl: "", apiKey: "", headers: "" };
    // With no address, the core takes an OpenAI-compatible server to be OpenAI's.
    const baseUrl = saved.baseUrl ?? (name === "other" ? SERVICES.openai.address : null);
    return { model: saved.model, baseUrl: baseUrl ?? "", apiKey: "", headers: saved.headers };
  }

  async function test(): Promise<void> {
    tested = setup;
    saving.error = null;
    const reply = await dispatch({ type: "testModel", setup });
    if (reply.type === "tested") answer = reply;
    else tested = null;
  }

  function cancel(): void {
    if (testing.pending) void dispatch({ type: "cancelModelTest" });
  }

  onDestroy(cancel);

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    onsaving?.();
    if (!(await saving.dispatch({ type: "saveModel", setup }))) return;
    fields.apiKey = "";
    onsaved?.();
  }
</script>

<form class="stack" aria-label="Model set-up" onsubmit={save}>
  <Choice legend="Provider" options={OPTIONS} disabled={locked} bind:value={name} />
  <div class="field">
    <label for="{id}-url">Base URL</label>
    <input
      id="{id}-url"
      class="input"
      inputmode="url"
      aria-label="Base URL"
      aria-describedby={service.address === null ? `${id}-url-hint` : undefined}
      placeholder={service.address}
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      disabled={locked}
      bind:value={fields.baseUrl}
    />
    {#if service.address === null}
      <p class="hint" id="{id}-url-hint">
        Up to and including /v1, such as http://localhost:8080/v1.
      </p>
    {/if}
  </div>
  {#if !locked}
    {#key name}
      <KeyField
        {setup}
        {service}
        saved={savedAt === name ? settings.model : null}
        mayBeStored={settings.model !== null}
        variable={offeredKey ? offeredKey.variable : null}
        bind:value={fields.apiKey}
      />
    {/key}
  {/if}
  {#key `${name} ${fields.baseUrl}`}
    <ModelField {setup} {locked} {addressed} bind:value={fields.model} />
  {/key}
  {#if !locked}
    {#key name}<HeadersField bind:value={fields.headers} />{/key}
  {/if}
  <!-- A result is shown only while the fields are still the ones that were tested. -->
  {#if tested === setup && !testing.pending}
    {#if testing.error === null}
      <Callout level="success" role="status">
        Connected. The model answered in {answer.milliseconds} ms.
        {#if !answer.takesPictures}It takes no pictures, so it will work from text alone.{/if}
      </Callout>
    {:else}
      <Failure message={testing.error} />
    {/if}
  {/if}
  <Failure message={saving.error} />
  <div class="inline buttons" {@attach hasOutcome && reveal}>
    <div class="start">{@render children?.()}</div>
    <p class="inline muted" role="status">
      {#if testing.pending}<Spinner /> Testing…{/if}
    </p>
    <button
      type="button"
      class="button"
      disabled={!complete && !testing.pending}
      onclick={() => (testing.pending ? cancel() : testing.run(test))}
    >
      {testing.pending ? "Cancel test" : "Test connection"}
    </button>
    {#if !locked}
      <button class="button primary" disabled={!complete}>Save</button>
    {/if}
  </div>
</form>

<style>
  form {
    gap: 12px;
  }

  .buttons {
    flex-wrap: wrap;
    margin-top: 4px;
    scroll-margin: 16px;
  }

  .start {
    flex: 1;
    margin-left: -8px;
    white-space: nowrap;
  }
</style>
