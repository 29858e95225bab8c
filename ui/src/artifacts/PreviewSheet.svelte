<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Failure from "../common/Failure.svelte";
  import { spellInvisible } from "../common/invisible";
  import Sheet from "../common/Sheet.svelte";
  import type { Artifact } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";
  import { isDeletable, KINDS } from "./kinds";
  import PreviewContent from "./PreviewContent.svelte";
  import { formatSize } from "./size";

  const dateAndTime = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

  let { artifact, ondelete }: { artifact: Artifact; ondelete: () => Promise<void> } = $props();
  const id = $props.id();
  const task = new Task();
  let confirming = $state(false);
</script>

<Sheet
  title={spellInvisible(artifact.kind === "written" ? artifact.path : artifact.name)}
  size="large"
  onclose={shell.close}
>
  <div class="stack">
    <p class="hint">
      {KINDS[artifact.kind].label} · {formatSize(artifact.bytes)} · {dateAndTime.format(
        artifact.savedAt,
      )}
    </p>
    <PreviewContent {artifact} />
    <Failure message={task.error} />
    <!-- Cancel takes the place of Delete, so that a double click deletes nothing. -->
    <div class="inline">
      {#if confirming}
        <p {id}>Delete it for good?</p>
        <button
          class="button danger"
          aria-disabled={task.pending}
          onclick={() => task.run(ondelete)}
        >
          Delete file
        </button>
      {:else}
        <button
          class="button"
          onclick={() => task.dispatch({ type: "openArtifact", path: artifact.path })}
        >
          <ExternalLink size={14} /> Open
        </button>
        <button
          class="button reveal"
          onclick={() => task.dispatch({ type: "revealArtifact", path: artifact.path })}
        >
          <FolderOpen size={14} /> Show in folder
        </button>
      {/if}
      {#if isDeletable(artifact)}
        <button
          class={["button", { delete: !confirming }]}
          aria-describedby={confirming ? id : undefined}
          onclick={() => (confirming = !confirming)}
        >
          {confirming ? "Cancel" : "Delete"}
        </button>
      {/if}
    </div>
  </div>
</Sheet>

<style>
  .stack {
    gap: 12px;
    margin-top: -8px;
  }

  .inline p,
  .reveal {
    margin-right: auto;
  }

  .delete {
    color: var(--danger);
  }
</style>
