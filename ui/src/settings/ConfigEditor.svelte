<script lang="ts">
  import { onMount } from "svelte";
  import { dispatch } from "../backend";
  import Failure from "../common/Failure.svelte";
  import { reveal } from "../common/reveal";
  import { Task } from "../state/task.svelte";
  import { configDraft as draft } from "./configDraft.svelte";

  let { path }: { path: string } = $props();
  const task = new Task();
  let saved = $state(false);

  async function load(): Promise<void> {
    const reply = await dispatch({ type: "readConfig" });
    if (reply.type === "config") draft.reset(reply.text);
    saved = false;
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { before, text } = draft;
    if (before !== null && (await task.dispatch({ type: "saveConfig", before, text })))
      [draft.before, saved] = [text, true];
  }

  onMount(() => {
    if (draft.isUnsaved) return;
    draft.reset(null);
    void task.run(load);
  });
</script>

<form class="field" onsubmit={save} {@attach reveal}>
  <code class="hint">{path}</code>
  <textarea
    class="input"
    aria-label="Config file"
    rows="14"
    wrap="off"
    spellcheck="false"
    autocapitalize="off"
    disabled={draft.before === null}
    bind:value={draft.text}></textarea>
  <Failure message={task.error} />
  <div class="inline">
    <button class="button primary" disabled={!draft.isUnsaved}> Save the file </button>
    <button type="button" class="button" onclick={() => task.run(load)}>Open it again</button>
    <span class="hint" role="status">{saved && !draft.isUnsaved ? "Saved." : ""}</span>
  </div>
</form>
