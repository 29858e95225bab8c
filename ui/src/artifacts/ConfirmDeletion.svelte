<script lang="ts">
  import type { Snippet } from "svelte";
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  interface Props {
    title: string;
    label: string;
    /** Closes the dialog, or rejects with a message for the user. */
    onconfirm: () => Promise<void>;
    children: Snippet;
  }

  let { title, label, onconfirm, children }: Props = $props();
  const id = $props.id();
  const task = new Task();
</script>

<Sheet {title} size="small" onclose={shell.close}>
  <div class="stack">
    <p {id}>{@render children()} This cannot be undone.</p>
    <Failure message={task.error} />
    <div class="inline">
      <button class="button" aria-describedby={id} data-initial-focus onclick={shell.close}>
        Cancel
      </button>
      <button
        class="button danger"
        aria-disabled={task.pending}
        onclick={() => task.run(onconfirm)}
      >
        {label}
      </button>
    </div>
  </div>
</Sheet>

<style>
  p {
    overflow-wrap: anywhere;
  }

  .inline {
    justify-content: end;
  }
</style>
