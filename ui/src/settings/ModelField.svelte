<script lang="ts">
  import { dispatch } from "../backend";
  import Failure from "../common/Failure.svelte";
  import { moveFocus } from "../common/keys";
  import Spinner from "../common/Spinner.svelte";
  import type { ModelSetup } from "../protocol";
  import { Task } from "../state/task.svelte";

  let {
    value = $bindable(),
    setup,
    locked,
  }: { value: string; setup: ModelSetup; locked: boolean } = $props();
  const id = $props.id();
  const task = new Task();
  let models: string[] | null = $state(null);

  const suggestions = $derived.by(() => {
    const all = models ?? [];
    const wanted = value.trim().toLowerCase();
    const matches = all.filter((model) => model.toLowerCase().includes(wanted));
    return matches.length === 0 || all.includes(value) ? all : matches;
  });

  async function list(): Promise<void> {
    const reply = await dispatch({ type: "listModels", setup });
    if (reply.type === "models") models = [...new Set(reply.models)];
  }
</script>

<div class="field">
  <label for={id}>Model</label>
  <div class="inline">
    <input
      {id}
      class="input"
      aria-label="Model"
      placeholder="The model’s name"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      disabled={locked}
      bind:value
    />
    {#if !locked}
      <button type="button" class="button" onclick={() => task.run(list)}>
        {#if task.pending}<Spinner size={13} />{/if} List models
      </button>
    {/if}
  </div>
  <Failure message={task.error} />
  {#if models?.length === 0}
    <p class="hint" role="status">The provider listed no models. Type the name yourself.</p>
  {:else if models}
    <div
      class="suggestions"
      role="listbox"
      aria-label="Suggested models"
      tabindex="-1"
      onkeydown={moveFocus}
    >
      {#each suggestions as model, index (model)}
        <button
          type="button"
          role="option"
          class="truncate"
          tabindex={index === 0 ? 0 : -1}
          aria-selected={model === value}
          onclick={() => (value = model)}
        >
          {model}
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .suggestions {
    max-height: 132px;
    padding: 4px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  [role="option"] {
    display: block;
    width: 100%;
    padding: 4px 7px;
    border-radius: 6px;
    outline-offset: -2px;
  }

  [role="option"]:hover {
    background: var(--hover);
  }

  [role="option"][aria-selected="true"] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 550;
  }
</style>
