<script lang="ts">
  import type { SessionStatus } from "../protocol";

  const BADGES = {
    running: { label: "Running", meaning: "Reins is working" },
    waiting: { label: "Waiting", meaning: "Waiting for your approval or answer" },
    failed: { label: "Failed", meaning: "The last run ended with an error" },
    orphaned: { label: "Orphaned", meaning: "Reins closed in the middle of the last run" },
  };

  let { status }: { status: SessionStatus } = $props();
</script>

{#if status !== "idle"}
  <span class={status} title={BADGES[status].meaning}>{BADGES[status].label}</span>
{/if}

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    font-weight: 550;
  }

  span::before {
    width: 7px;
    height: 7px;
    border: 1.5px solid;
    border-radius: 50%;
    background: currentColor;
    content: "";
  }

  .running {
    color: var(--accent);
  }

  .waiting,
  .orphaned {
    color: var(--tan-ink);
  }

  .orphaned::before {
    background: none;
  }

  .failed {
    color: var(--danger);
  }
</style>
