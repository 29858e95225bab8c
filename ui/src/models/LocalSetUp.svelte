<script lang="ts">
  import type { Snippet } from "svelte";
  import { formatSize } from "../artifacts/size";
  import { chooseModelFile, dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import Disclosure from "../common/Disclosure.svelte";
  import Failure from "../common/Failure.svelte";
  import { reveal } from "../common/reveal";
  import type { LocalModel, SettingsView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import LocalModelRow from "./LocalModelRow.svelte";
  import OwnModel from "./OwnModel.svelte";

  interface Props {
    settings: SettingsView;
    brief: boolean;
    onsaving: (() => void) | undefined;
    children: Snippet | undefined;
  }

  let { settings, brief, onsaving, children }: Props = $props();
  const task = new Task();
  let doomed: LocalModel | null = $state.raw(null);

  const { local, model } = $derived(settings);
  const busy = $derived(local.job !== null);
  const error = $derived(task.error ?? local.error);
  const ownFile = $derived(
    model?.provider === "local" && !local.models.some(({ inUse }) => inUse) ? model.model : null,
  );

  $effect(() => {
    shell.seenSetUpError = local.error;
  });

  function setUp(choose: () => string | Promise<string | null>): void {
    if (busy) return;
    void task.run(async () => {
      const source = await choose();
      if (source === null) return;
      onsaving?.();
      await dispatch({ type: "setUpLocalModel", source });
    });
  }

  async function remove({ source }: LocalModel): Promise<void> {
    await dispatch({ type: "deleteLocalModel", source });
    doomed = null;
  }
</script>

{#if error !== null}
  <div {@attach reveal}><Failure message={error} /></div>
{:else if ownFile !== null && !busy}
  <Callout level="success" role="status">In use: <code>{ownFile}</code></Callout>
{/if}
<div class="field">
  <p>
    A small model is slower than a hosted one, and makes more mistakes.
    {#if local.server === null}
      To run it, Reins first installs llama.cpp {local.installRoute}.
    {/if}
  </p>
  <ul class="plain-list" aria-label="Local models">
    {#each local.models as offer (offer.source)}
      <LocalModelRow
        model={offer}
        {busy}
        underWay={local.job?.source === offer.source}
        hasServer={local.server !== null}
        onsetup={() => setUp(() => offer.source)}
        ondelete={() => (doomed = offer)}
      />
    {/each}
  </ul>
  <p class="hint">
    This computer has {local.memoryGb} GB of memory. Downloads come from Hugging Face.
  </p>
</div>
{#snippet own()}
  <OwnModel {busy} onlink={(link) => setUp(() => link)} onpick={() => setUp(chooseModelFile)} />
{/snippet}
{#if brief}<Disclosure label="Use a model of your own" children={own} />{:else}{@render own()}{/if}
{#if children}<div class="start">{@render children()}</div>{/if}

{#if doomed}
  {const target = $derived(doomed)}
  <ConfirmDeletion
    title="Delete this model?"
    label="Delete model"
    final={false}
    onconfirm={() => remove(target)}
    onclose={() => (doomed = null)}
  >
    Deleting <strong>{target.name}</strong> frees {formatSize(target.downloadedBytes)}. You can
    download it again.
  </ConfirmDeletion>
{/if}

<style>
  .field {
    gap: 8px;
  }

  ul {
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--surface);
  }

  .start {
    margin-left: -8px;
  }
</style>
