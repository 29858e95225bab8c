<script lang="ts">
  import Keyboard from "@lucide/svelte/icons/keyboard";
  import Monitor from "@lucide/svelte/icons/monitor";
  import ScanText from "@lucide/svelte/icons/scan-text";
  import type { Ability, Check, CheckState } from "../protocol";
  import CheckActions from "./CheckActions.svelte";

  const ABILITIES: Record<Ability, { icon: typeof Monitor; why: string }> = {
    screen: { icon: Monitor, why: "Reins takes screenshots to see what it is doing." },
    input: { icon: Keyboard, why: "Reins moves the pointer, clicks and types for you." },
    inspect: {
      icon: ScanText,
      why: "Reins reads a window’s controls to aim more surely. It can do without.",
    },
  };
  const STATES: Record<CheckState, string> = {
    ready: "Ready",
    needsPermission: "Needs permission",
    needsRestart: "Needs a restart",
    unavailable: "Unavailable",
  };

  let { check, system }: { check: Check; system: string } = $props();
  const id = $props.id();
  const { icon: Icon, why } = $derived(ABILITIES[check.ability]);
</script>

<div class="check {check.state}" role="group" aria-labelledby={id}>
  <span class="symbol"><Icon size={16} /></span>
  <div>
    <div class="inline heading">
      <strong {id}>{check.name}</strong>
      <span class="tag">{STATES[check.state]}</span>
    </div>
    <p class="hint">{why}</p>
    <p class="detail" aria-live="polite">{check.detail}</p>
    {#if check.state !== "unavailable"}<CheckActions {check} {system} />{/if}
  </div>
</div>

<style>
  .check {
    --tone: var(--tan-ink);
    --wash: var(--tan-wash);
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 11px;
    overflow-wrap: anywhere;
  }

  .ready {
    --tone: var(--accent);
    --wash: var(--accent-wash);
  }

  .unavailable {
    --tone: var(--ink-muted);
    --wash: var(--hover);
  }

  .symbol {
    display: grid;
    place-items: center;
    width: 32px;
    height: 32px;
    margin-top: 2px;
    border-radius: var(--radius-small);
  }

  .symbol,
  .tag {
    background: var(--wash);
    color: var(--tone);
  }

  .heading {
    justify-content: space-between;
  }

  .detail {
    margin-top: 4px;
  }
</style>
