<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import { dispatch } from "../backend";
  import { chordLabel } from "../common/keys";
  import { shell } from "../state/shell.svelte";

  let { shortcut }: { shortcut: string | null } = $props();
  const key = $derived(shortcut === null ? "" : ` (${chordLabel(shortcut)})`);

  function takeBack(): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type: "takeBack" }));
  }
</script>

<button class="button small" title="Stop every run{key}" onclick={takeBack}>
  <Hand size={13} /> Take back
</button>

<style>
  .button {
    margin-inline: 6px;
    border-color: var(--tan-line);
    background: var(--tan-wash);
    color: var(--tan-ink);
    font-weight: 600;
  }

  .button:hover:enabled {
    border-color: var(--tan);
    background: var(--tan-wash);
  }
</style>
