<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { chooseFolder } from "../backend";
  import Failure from "../common/Failure.svelte";
  import { Task } from "../state/task.svelte";
  import type { Draft } from "./draft.svelte";
  import NumberField from "./NumberField.svelte";

  let { draft }: { draft: Draft } = $props();
  const fields = $derived(draft.fields);
  const id = $props.id();
  const choosing = new Task();

  async function choose(): Promise<void> {
    fields.folder = (await chooseFolder("Choose the folder to watch")) ?? fields.folder;
  }
</script>

<div class="field">
  <label for={id}>Folder</label>
  <div class="inline">
    <input
      {id}
      class="input"
      aria-label="Folder"
      aria-describedby="{id}-hint"
      placeholder="Type its full path, or choose it"
      autocapitalize="off"
      autocomplete="off"
      spellcheck="false"
      bind:value={fields.folder}
    />
    <button type="button" class="button" onclick={() => choosing.run(choose)}>
      <FolderOpen size={14} /> Choose
    </button>
  </div>
  <p class="hint" id="{id}-hint">
    Each workbook or CSV file that arrives there is done once. A value that you leave blank above
    comes from the column of that name.
  </p>
  <Failure message={choosing.error} />
</div>
<NumberField
  label="Most rows in one file"
  hint="A longer file is refused, and you are told."
  min="1"
  bind:value={fields.maxRows}
/>
