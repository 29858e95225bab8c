<script lang="ts">
  import { onMount } from "svelte";
  import type { HTMLInputAttributes } from "svelte/elements";
  import { messageOf } from "../backend";
  import Failure from "./Failure.svelte";
  import { isComposing } from "./keys";
  import { reveal } from "./reveal";
  import { guardInput } from "./unsaved";

  interface Props extends HTMLInputAttributes {
    label: string;
    hint: string;
    saved: string | number | null;
    /** Rejects with a message for the user. */
    onsave: (typed: string) => Promise<unknown>;
  }

  let { label, hint, saved, onsave, ...attributes }: Props = $props();
  const id = $props.id();
  let box: HTMLInputElement | undefined = $state();
  let saving: Promise<void> | undefined;
  let error: string | null = $state(null);
  let sent: string | null = $state(null);
  // In two steps, so that a change to another setting leaves what is being typed here alone.
  const savedText = $derived(String(saved ?? ""));
  let text = $derived(savedText);

  function edit(value: string): void {
    text = value;
    error = sent = null;
  }

  async function save(): Promise<void> {
    // A number box gives an empty value for what is no number, and that would clear the setting.
    if (box?.validity.badInput) {
      error = `“${label}” takes a number.`;
      return;
    }
    let typed = text.trim();
    // The box also takes such spellings as .5 and 007.
    if (attributes.type === "number" && typed !== "") typed = String(Number(typed));
    if (typed === savedText || typed === sent) return saving;
    [error, sent] = [null, typed];
    await (saving = send(typed));
  }

  async function send(typed: string): Promise<void> {
    try {
      await onsave(typed);
      if (typed === "") text = savedText;
    } catch (rejection) {
      [error, sent] = [messageOf(rejection), null];
    }
  }

  onMount(() =>
    guardInput(async () => {
      await save();
      return error === null ? null : label;
    }),
  );
</script>

<div class={["field", { short: attributes.type === "number" }]}>
  <label for={id}>{label}</label>
  <input
    {id}
    class="input"
    aria-label={label}
    aria-describedby="{id}-hint"
    aria-invalid={error !== null}
    autocapitalize="off"
    autocomplete="off"
    spellcheck="false"
    {...attributes}
    bind:this={box}
    value={text}
    oninput={(event) => edit(event.currentTarget.value)}
    onchange={save}
    onkeydown={(event) => event.key === "Enter" && !isComposing(event) && save()}
  />
  <p class="hint" id="{id}-hint">
    {hint}
    <strong role="status">{sent === savedText ? "Saved." : ""}</strong>
  </p>
  {#if error !== null}<div class="error" {@attach reveal}><Failure message={error} /></div>{/if}
</div>

<style>
  .short {
    grid-template-columns: minmax(0, 1fr) 96px;
    align-items: center;
    gap: 0 12px;
  }

  .short input {
    grid-area: 1 / 2 / span 2;
  }

  .short .error {
    grid-column: 1 / -1;
    margin-top: 5px;
  }

  strong {
    color: var(--accent);
  }
</style>
