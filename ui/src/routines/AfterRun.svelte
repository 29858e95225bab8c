<script lang="ts">
  import Repeat from "@lucide/svelte/icons/repeat";
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import type { Item, SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { tour } from "../tour/tour.svelte";
  import Outputs from "./Outputs.svelte";
  import { routines } from "./store.svelte";

  const FINISH =
    "Finish what the routine began. Do only the steps that remain, and repeat none that is done.";

  let { session, items, hasModel }: { session: SessionView; items: Item[]; hasModel: boolean } =
    $props();
  const run = $derived(session.routine);
  // A routine's own steps are in the chat too, and those are saved already.
  const modelBrowsed = $derived(
    (run?.followedUp ?? true) &&
      items.some(({ type }) => type === "assistant") &&
      items.some(
        (item) =>
          item.type === "action" && item.tool.startsWith("browser.") && item.status === "done",
      ),
  );
  const canSave = $derived(
    session.hasRecording
      ? !tour.isIn(session.id)
      : modelBrowsed && session.status === "idle" && !session.canContinue,
  );

  function finish(): void {
    void shell.focusComposer();
    void shell.report(
      dispatch({ type: "send", sessionId: session.id, text: FINISH, attachments: [] }),
    );
  }
</script>

{#if run}<Outputs name={run.name} result={run.result} />{/if}

{#if run?.result.drifted && !session.canContinue && !session.readOnly && !tour.isIn(session.id)}
  <div class="after">
    <Callout level={run.followedUp ? "info" : "warning"} role="status">
      {#if run.followedUp}
        What the model did can become a new version of “{run.name}”.
      {:else}
        <strong>The page is not as “{run.name}” expects.</strong>
        A model can do the steps that remain, and then propose a repair.
      {/if}
      {#snippet actions()}
        {#if run.followedUp}
          <button class="button small" onclick={() => routines.review(session.id)}>
            Review the repair
          </button>
        {:else if hasModel}
          <button class="button small primary" onclick={finish}>Finish with the model</button>
        {:else}
          <button class="button small" onclick={() => shell.open("model")}>Set up a model</button>
        {/if}
      {/snippet}
    </Callout>
  </div>
{:else if canSave}
  <div class="after">
    <button
      class="button small"
      title="Repeat this task later, with no model"
      aria-haspopup="dialog"
      onclick={() => routines.review(session.id)}
    >
      <Repeat size={13} /> Save as routine
    </button>
  </div>
{/if}

<style>
  .after {
    margin-top: 12px;
  }
</style>
