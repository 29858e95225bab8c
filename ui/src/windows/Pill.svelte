<script lang="ts">
  import { chordLabel } from "../common/keys";
  import { Task } from "../state/task.svelte";
  import { StatusFeed } from "./status.svelte";

  const status = new StatusFeed();
  const task = new Task();
  const error = $derived(task.error ?? status.error);
</script>

<main>
  <span class="dot"></span>
  <div class="words">
    <h1 class="truncate">Reins is using your desktop</h1>
    {#if error !== null}
      <p class="truncate" role="alert">{error}</p>
    {:else if status.current?.driving}
      <p class="truncate">{status.current.driving}</p>
    {/if}
  </div>
  {#if status.current?.shortcut}<kbd>{chordLabel(status.current.shortcut)}</kbd>{/if}
  <button onclick={() => task.dispatch({ type: "takeBack" })}>Take back</button>
</main>

<style>
  /*
   * The colours of the badge in a driven tab, whatever the theme. Nothing here may move, since
   * Reins waits for its screenshots to be still.
   */
  main {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 100%;
    padding-inline: 16px 11px;
    border: 1px solid #e3a455;
    background: #123b2e;
    color: #f7f1e3;
    line-height: 1.35;
    cursor: default;
    -webkit-user-select: none;
    user-select: none;
  }

  .dot {
    flex: none;
    width: 9px;
    height: 9px;
    margin-right: 3px;
    border-radius: 50%;
    background: #e3a455;
    box-shadow: 0 0 0 4px #e3a45540;
  }

  .words {
    flex: 1;
    min-width: 0;
  }

  p {
    color: #c4dacf;
    font-size: var(--text-small);
  }

  [role="alert"] {
    color: #efbd7c;
  }

  kbd {
    border-color: #ffffff47;
    color: #c4dacf;
  }

  button {
    flex: none;
    padding: 6px 11px;
    border-radius: 8px;
    outline-color: #f7f1e3;
    background: #e3a455;
    color: #123b2e;
    font-weight: 600;
  }

  button:hover {
    background: #efbd7c;
  }
</style>
