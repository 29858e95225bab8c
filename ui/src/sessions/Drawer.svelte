<script lang="ts">
  import { modal } from "../common/modal";
  import type { SessionSummary } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import Sidebar from "./Sidebar.svelte";

  let { sessions, openId }: { sessions: SessionSummary[]; openId: string } = $props();
</script>

<dialog aria-label="Sessions" onclose={shell.close} {@attach modal}>
  <Sidebar {sessions} {openId} onclose={shell.close} />
</dialog>

<style>
  dialog {
    height: 100%;
    max-height: none;
    padding: 0;
    border: 0;
    box-shadow: var(--shadow-large);
    color: inherit;
    animation: slide 160ms ease-out;
  }

  dialog::backdrop {
    background: var(--scrim, rgb(0 0 0 / 40%));
  }

  @keyframes slide {
    from {
      transform: translateX(-100%);
    }
  }
</style>
