<script lang="ts">
  import { dispatch, messageOf } from "../backend";
  import Failure from "../common/Failure.svelte";
  import SavingField from "../common/SavingField.svelte";
  import Switch from "../common/Switch.svelte";
  import type { Preference, Reply } from "../protocol";

  let { preference }: { preference: Preference } = $props();
  const id = $props.id();
  const { key, label, hint, input } = $derived(preference);
  let value = $derived(preference.value);
  let error: string | null = $state(null);

  const onsave = (value: string): Promise<Reply> => dispatch({ type: "setPreference", key, value });

  async function choose(chosen: string): Promise<void> {
    [value, error] = [chosen, null];
    try {
      await onsave(chosen);
    } catch (rejection) {
      [value, error] = [preference.value, messageOf(rejection)];
    }
  }
</script>

{#if input.type === "number"}
  <SavingField {label} {hint} {onsave} saved={value} type="number" min="0" step="any" />
{:else if input.type === "text"}
  <SavingField {label} {hint} {onsave} saved={value} />
{:else}
  <div class="field">
    <div class="inline">
      <div class="words">
        <label for={id}>{label}</label>
        <p class="hint" id="{id}-hint">{hint}</p>
      </div>
      {#if input.type === "switch"}
        <Switch
          {id}
          aria-label={label}
          aria-describedby="{id}-hint"
          on={value === "true"}
          onclick={() => choose(String(value !== "true"))}
        />
      {:else}
        <select
          {id}
          class="input"
          aria-label={label}
          aria-describedby="{id}-hint"
          bind:value={() => value, choose}
        >
          {#each input.options as [option, name] (option)}
            <option value={option}>{name}</option>
          {/each}
        </select>
      {/if}
    </div>
    <Failure message={error} />
  </div>
{/if}

<style>
  .words {
    flex: 1;
  }

  label {
    font-weight: 550;
  }

  select {
    width: auto;
    min-width: 96px;
  }
</style>
