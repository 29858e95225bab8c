<script lang="ts">
  import Badge from "../common/Badge.svelte";
  import Switch from "../common/Switch.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { NamedValue, RoutineState, RowResult } from "../protocol";
  import { STATES } from "./states";
  import Table from "./Table.svelte";

  const PAGE = 200;
  /** Resuming runs the others by itself. */
  const BEGUN: RoutineState[] = ["done", "partial", "unknown"];

  interface Props {
    rows: RowResult[];
    /** Null while the batch is under way. */
    onredo: ((line: number) => void) | null;
  }

  let { rows, onredo }: Props = $props();
  let most = $state(PAGE);
  let onlyUndone = $state(false);

  const cellsOf = (row: RowResult): NamedValue[] => [...row.values, ...row.result.outputs];
  const names = $derived([...new Set(rows.flatMap(cellsOf).map(({ name }) => name))]);
  const undone = $derived(rows.filter(({ result }) => result.state !== "done"));
  const chosen = $derived(onlyUndone ? undone : rows);
</script>

<div class="field">
  {#if onlyUndone || (undone.length > 0 && undone.length < rows.length)}
    <div class="filter">
      <Switch on={onlyUndone} onclick={() => (onlyUndone = !onlyUndone)}>
        Only rows that are not done
      </Switch>
    </div>
  {/if}
  <Table label="Results" columns={["Line", "Result", ...names, ""]}>
    {#each chosen.slice(0, most) as row (row.line)}
      {const { state, reason, downloads } = $derived(row.result)}
      <tr class={state}>
        <th scope="row" class="muted">{row.line}</th>
        <td><Badge {...STATES[state]} /></td>
        {#each names as name (name)}
          <td><Verbatim text={cellsOf(row).find((cell) => cell.name === name)?.value ?? ""} /></td>
        {/each}
        <td>
          {#if onredo && BEGUN.includes(state)}
            <button
              class="button quiet small"
              aria-label="Run line {row.line} again"
              aria-haspopup="dialog"
              onclick={() => onredo?.(row.line)}
            >
              Run again
            </button>
          {/if}
        </td>
      </tr>
      {#if reason !== "" || downloads.length > 0}
        <tr class={["continued", state]}>
          <td></td>
          <td class="hint" colspan={names.length + 2}>
            <p><Verbatim text={reason} /></p>
            {#each downloads as path, index (index)}<p>
                Downloaded <Verbatim text={path} />
              </p>{/each}
          </td>
        </tr>
      {/if}
    {/each}
  </Table>
  {#if chosen.length > most}
    <button class="button quiet small" onclick={() => (most += PAGE)}>Show more rows</button>
  {/if}
</div>

<style>
  .field {
    container-type: inline-size;
  }

  .filter {
    justify-self: end;
    margin-top: -8px;
  }

  .unknown {
    background: var(--danger-wash);
  }

  td .button {
    display: flex;
    margin: -3px -4px -3px auto;
    white-space: nowrap;
  }

  /* A reason stays whole and in view, however wide the columns make the table. */
  td p {
    position: sticky;
    left: 10px;
    max-width: calc(100cqw - 76px);
    overflow-wrap: anywhere;
  }

  td p:first-child {
    margin-top: -8px;
  }
</style>
