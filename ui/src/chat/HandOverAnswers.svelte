<script lang="ts">
  import Failure from "../common/Failure.svelte";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  let { sessionId, questionId }: { sessionId: string; questionId: string } = $props();
  // Apart, so that a tab that is slow to show cannot hold up handing back.
  const showing = new Task();
  const handing = new Task();

  function handBack(): void {
    void shell.focusComposer();
    void handing.dispatch({ type: "handBack", sessionId, questionId });
  }
</script>

<div class="inline">
  <button class="button" onclick={() => showing.dispatch({ type: "showTab", sessionId })}>
    Show the tab
  </button>
  <button class="button primary" onclick={handBack}>Hand back</button>
</div>
<Failure message={handing.error ?? showing.error} />

<style>
  .button {
    min-width: 104px;
  }
</style>
