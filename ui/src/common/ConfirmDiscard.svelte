<script lang="ts">
  import type { Snippet } from "svelte";
  import ConfirmDeletion from "./ConfirmDeletion.svelte";

  interface Props {
    ondiscard: () => void;
    onkeep: () => void;
    children: Snippet;
  }

  let { ondiscard, onkeep, children }: Props = $props();
</script>

<ConfirmDeletion
  title="Discard your changes?"
  label="Discard changes"
  final={false}
  onconfirm={() => Promise.resolve(ondiscard())}
  onclose={onkeep}
  {children}
/>
