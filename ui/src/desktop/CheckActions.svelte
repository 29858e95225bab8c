<script lang="ts">
  import { dispatch, restart, screenImageUrl } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import { reveal } from "../common/reveal";
  import Spinner from "../common/Spinner.svelte";
  import type { Check, Reply } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { hearingShift } from "./hearing";

  let { check, system }: { check: Check; system: string } = $props();
  const isPortal = $derived(system === "Wayland");
  const testing = new Task();
  const fixing = new Task();
  let result: string | null = $state(null);
  let capture: number | null = $state(null);
  const standing = $derived(check.state);

  // A result holds only for the state that was tested.
  $effect(() => {
    if (standing === "ready") testing.error = null;
    else result = null;
  });

  async function test(): Promise<void> {
    result = null;
    const send = (): Promise<Reply> => dispatch({ type: "testDesktop", ability: check.ability });
    const reply = await (isPortal && check.ability === "input" ? hearingShift(send) : send());
    if (reply.type !== "desktopTested") return;
    result = reply.result;
    if (check.ability === "screen") capture = Date.now();
  }
</script>

<div class="stack">
  <div class="inline">
    {#if standing === "needsRestart"}
      <button class="button small primary" onclick={() => fixing.run(restart)}>
        Restart Reins
      </button>
    {/if}
    {#if standing === "needsPermission" || standing === "needsRestart"}
      <button
        class={["button small", { primary: standing === "needsPermission" }]}
        onclick={() => fixing.dispatch({ type: "requestPermission", ability: check.ability })}
      >
        {isPortal ? "Ask for permission" : "Open System Settings"}
      </button>
    {/if}
    <button class="button small" aria-disabled={testing.pending} onclick={() => testing.run(test)}>
      {#if testing.pending}<Spinner size={12} />{/if}
      Test {check.name}
    </button>
  </div>
  <Failure message={fixing.error} />
  {#if testing.error !== null}
    <div {@attach reveal}><Failure message={testing.error} /></div>
  {:else if result !== null}
    <div {@attach reveal}><Callout level="success" role="status">{result}</Callout></div>
    {#if capture !== null}
      <img src={screenImageUrl(capture)} alt="What Reins captured" draggable="false" />
    {/if}
  {/if}
</div>

<style>
  .stack {
    gap: 8px;
    margin-top: 8px;
  }

  .inline {
    flex-wrap: wrap;
    gap: 6px;
  }

  img {
    align-self: start;
    max-width: 100%;
    max-height: 220px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
  }
</style>
