<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { dispatch } from "../backend";
  import type { SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";

  let { session }: { session: SessionView } = $props();

  function goOn(): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type: "continue", sessionId: session.id }));
  }
</script>

{#if session.status === "running"}
  <p class="inline muted" role="status"><span class="stitches"></span> Working…</p>
{:else if session.canContinue && !session.readOnly}
  <p>
    <button class="button" onclick={goOn}>
      {#if session.status === "failed"}
        <RotateCw size={14} /> Try again
      {:else}
        <Play size={14} /> Continue
      {/if}
    </button>
  </p>
{/if}

<style>
  p {
    margin-top: 12px;
  }

  .stitches {
    width: 22px;
    height: 2px;
    background: linear-gradient(90deg, var(--accent) 5px, transparent 0) 0 0 / 8px;
    animation: sew 700ms steps(8) infinite;
  }

  @keyframes sew {
    to {
      background-position: 8px 0;
    }
  }
</style>
