<script lang="ts">
  import { showMainWindow } from "../backend";
  import ApprovalCard from "../chat/ApprovalCard.svelte";
  import Failure from "../common/Failure.svelte";
  import Mark from "../common/Mark.svelte";
  import { Task } from "../state/task.svelte";
  import { StatusFeed } from "./status.svelte";

  const status = new StatusFeed();
  const task = new Task();
  const waiting = $derived(status.current?.waiting);
  let appearances = $state(0);

  function onvisibilitychange(): void {
    if (!document.hidden) appearances += 1;
  }
</script>

<svelte:document {onvisibilitychange} />

<main>
  <header class="inline">
    <Mark size={24} />
    <!-- The window can take the focus from under someone typing, so no button may have it. -->
    {#key waiting?.card.id}
      <h1
        class="truncate"
        title={waiting?.sessionTitle}
        tabindex="-1"
        {@attach (heading) => heading.focus()}
      >
        {waiting?.sessionTitle || "Reins"}
      </h1>
    {/key}
    <button class="button small" onclick={() => task.run(showMainWindow)}>Open Reins</button>
  </header>
  <Failure message={task.error ?? status.error} />
  {#if waiting}
    <!-- The arming delay starts again with each card, and each time the window appears. -->
    {#key `${waiting.sessionId} ${waiting.card.id} ${appearances}`}
      <ApprovalCard card={waiting.card} sessionId={waiting.sessionId} alone />
    {/key}
  {:else if status.current}
    <p class="muted" role="status">Nothing is waiting for your approval.</p>
  {/if}
</main>

<style>
  main {
    display: flex;
    flex-direction: column;
    gap: 10px;
    height: 100%;
    padding: 10px 12px 12px;
    container-type: inline-size;
  }

  h1 {
    flex: 1;
    outline: 0;
  }

  p {
    margin: auto;
  }
</style>
