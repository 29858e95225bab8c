<script lang="ts">
  import { onMount } from "svelte";
  import ConfirmDiscard from "../common/ConfirmDiscard.svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Spinner from "../common/Spinner.svelte";
  import { Task } from "../state/task.svelte";
  import { Editor } from "./editor.svelte";
  import Review from "./Review.svelte";
  import { dispatchRoutine, routines, type DraftSource } from "./store.svelte";

  let { source }: { source: DraftSource } = $props();
  const loading = new Task();
  let editor: Editor | null = $state(null);
  let discarding = $state(false);

  const title = $derived.by(() => {
    if (source.type === "open") return "Edit the routine";
    return editor?.proposal.exists ? "Review the repair" : "Save as routine";
  });

  onMount(() => {
    void loading.run(async () => {
      const reply = await dispatchRoutine(source);
      if (reply.type === "draft") editor = new Editor(reply);
    });
  });

  function close(): void {
    if (editor?.changed) discarding = true;
    else routines.close();
  }
</script>

{#if discarding}
  <ConfirmDiscard ondiscard={routines.close} onkeep={() => (discarding = false)}>
    What you changed in this routine has not been saved.
  </ConfirmDiscard>
{:else}
  <Sheet {title} size={loading.error === null ? "large" : "medium"} onclose={close}>
    {#if editor}
      <Review {editor} isRepair={source.type === "draft" && editor.proposal.exists} />
    {:else if loading.error !== null}
      <Failure message={loading.error} />
    {:else}
      <Placeholder icon={Spinner} title="Reading the steps…" />
    {/if}
  </Sheet>
{/if}
