<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { chooseFiles } from "../backend";
  import Choice from "../common/Choice.svelte";
  import { countOf } from "../common/count";
  import Failure from "../common/Failure.svelte";
  import Switch from "../common/Switch.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { ParameterView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import type { Batch } from "./batch.svelte";
  import Table from "./Table.svelte";
  import ValueFields from "./ValueFields.svelte";

  const TYPING_PAUSE_MS = 350;
  const EARLIER = [
    { value: "skip", label: "Skip them", description: "No row is done twice" },
    { value: "repeat", label: "Run them again", description: "What they did is done twice" },
  ] as const;

  let { batch, parameters }: { batch: Batch; parameters: ParameterView[] } = $props();
  const id = $props.id();
  const choosing = new Task();
  const preview = $derived(batch.preview);
  const columns = $derived(preview?.first[0]?.map(({ name }) => name) ?? []);
  const withoutColumn = $derived(parameters.filter(({ name }) => !columns.includes(name)));
  // A field must not go while it is being typed in.
  const asked = $derived(
    parameters.filter((each) => withoutColumn.includes(each) || batch.typed.has(each.name)),
  );

  $effect(() => {
    const [path, values, allowsEmpty] = [batch.path.trim(), batch.values, batch.allowsEmpty];
    if (path === "") return;
    const timer = setTimeout(() => void batch.verify(path, values, allowsEmpty), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  async function choose(): Promise<void> {
    const [path] = await chooseFiles("Choose a workbook or a CSV file");
    if (path === undefined) return;
    batch.choose(path);
    // The same file may have been chosen again, after it was put right.
    await batch.verify(path, batch.values, batch.allowsEmpty);
  }
</script>

<div class="field">
  <label for={id}>Workbook or CSV file</label>
  <div class="inline">
    <input
      {id}
      class="input"
      aria-label="Workbook or CSV file"
      placeholder="Type its full path, or choose it"
      autocomplete="off"
      spellcheck="false"
      readonly={batch.redo !== null}
      bind:value={() => batch.path, (path) => batch.choose(path)}
    />
    {#if batch.redo === null}
      <button type="button" class="button" onclick={() => choosing.run(choose)}>
        <FolderOpen size={14} /> Choose
      </button>
    {/if}
  </div>
  <Failure message={choosing.error ?? batch.check.error} />
  {#if batch.check.error !== null || batch.allowsEmpty}
    <div class="allowance">
      <Switch on={batch.allowsEmpty} onclick={() => (batch.allowsEmpty = !batch.allowsEmpty)}>
        Allow empty cells
      </Switch>
    </div>
  {/if}
  {#if preview}
    {#if batch.redo === null}
      <Table label="First rows" {columns}>
        {#each preview.first as row, index (index)}
          <tr>
            {#each row as { name, value } (name)}<td><Verbatim text={value} /></td>{/each}
          </tr>
        {/each}
      </Table>
    {/if}
    <p class="hint" role="status">
      {countOf(preview.rows, "row")}.
      {preview.notes.join(" ")}
    </p>
  {:else if batch.path.trim() === ""}
    <p class="hint">
      Its header names the values: {parameters.map(({ name }) => name).join(", ")}.
    </p>
  {:else if batch.check.error === null}
    <p class="hint" role="status">Reading the file…</p>
  {/if}
</div>

{#if preview && preview.earlier > 0 && batch.redo === null}
  <Choice
    legend="This routine has already begun {countOf(preview.earlier, 'row')} of these"
    options={EARLIER}
    bind:value={batch.earlier}
  />
{/if}

{#if asked.length > 0 && (preview || batch.check.error !== null)}
  <div class="field same" role="group" aria-label="The same for all rows">
    <h3>The same for all rows</h3>
    <ValueFields parameters={asked} typed={batch.typed} forRows />
  </div>
{/if}

<style>
  .allowance {
    justify-self: start;
  }

  .same {
    gap: 8px;
  }
</style>
