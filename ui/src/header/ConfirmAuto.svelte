<script lang="ts">
  import Callout from "../common/Callout.svelte";
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import type { SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import { Task } from "../state/task.svelte";

  let { session }: { session: SessionView } = $props();
  const task = new Task();

  async function confirm(): Promise<void> {
    const sessionId = session.id;
    if (await task.dispatch({ type: "setSessionAuto", sessionId, on: true, confirmed: true })) {
      shell.close();
    }
  }
</script>

<Sheet title="Turn on session Auto?" size="small" onclose={shell.close}>
  <div class="stack">
    <p id="auto-meaning">
      Reins will open pages, click, type and submit forms <strong>without asking you first</strong>.
      {#if session.computer}It will also see your screen and use your keyboard and mouse.{/if}
      Blocked sites and apps stay blocked.
    </p>
    <p class="muted">
      It applies to this session only and is never saved. <kbd>Shift+Tab</kbd> turns it off again.
    </p>
    {#if session.mode === "plan-only"}
      <Callout level="info">
        Plan-only mode ignores session Auto. It takes effect once you choose another mode.
      </Callout>
    {/if}
    <Failure message={task.error} />
    <div class="inline">
      <button
        class="button"
        aria-describedby="auto-meaning"
        data-initial-focus
        onclick={shell.close}
      >
        Cancel
      </button>
      <button class="button primary" onclick={confirm}>Turn on Auto</button>
    </div>
  </div>
</Sheet>

<style>
  .stack {
    gap: 10px;
  }

  .inline {
    justify-content: end;
    margin-top: 8px;
  }
</style>
