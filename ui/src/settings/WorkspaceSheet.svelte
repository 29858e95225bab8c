<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { chooseFolder, dispatch } from "../backend";
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  let { current, next }: { current: string; next: string } = $props();
  const id = $props.id();
  const task = new Task();
  let typed = $state("");

  async function use(path: string | null): Promise<void> {
    if (path === null) return;
    await dispatch({ type: "setWorkspace", path });
    shell.uncoverChat();
    await shell.focusComposer();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void task.run(() => use(typed.trim()));
  }
</script>

<Sheet title="Workspace" onclose={shell.close}>
  <div class="stack">
    <div class="field">
      <p class="muted">This session can read and change files only in this folder:</p>
      <code class="path"><Verbatim text={current} /></code>
      {#if next !== current}
        <p class="hint">New sessions work in <code><Verbatim text={next} /></code>.</p>
      {/if}
    </div>
    <form class="field" {onsubmit}>
      <div>
        <h3>Work in another folder</h3>
        <p class="hint" {id}>This opens a new session there. The present one keeps its folder.</p>
      </div>
      <div>
        <button
          type="button"
          class="button primary"
          aria-describedby={id}
          aria-disabled={task.pending}
          data-initial-focus
          onclick={() => task.run(async () => use(await chooseFolder("Choose a workspace")))}
        >
          <FolderOpen size={15} /> Choose folder
        </button>
      </div>
      <div class="inline">
        <input
          class="input"
          aria-label="Folder"
          aria-describedby={id}
          placeholder="Or type a folder’s full path"
          autocapitalize="off"
          autocomplete="off"
          spellcheck="false"
          bind:value={typed}
        />
        <button class="button" disabled={typed.trim() === ""}>Use folder</button>
      </div>
      <Failure message={task.error} />
    </form>
  </div>
</Sheet>

<style>
  .path {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  form {
    gap: 8px;
  }
</style>
