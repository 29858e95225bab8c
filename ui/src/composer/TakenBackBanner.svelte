<script lang="ts">
  import { dispatch } from "../backend";
  import Callout from "../common/Callout.svelte";
  import { shell } from "../state/shell.svelte";

  function allow(): void {
    void shell.focusComposer();
    void shell.report(dispatch({ type: "resume" }));
  }
</script>

<Callout level="warning" role="status">
  <strong>You have taken control back.</strong>
  Nothing runs in any Reins process until you allow it. Allowing it restarts nothing.
  {#snippet actions()}
    <button class="button small" onclick={allow}>Allow Reins again</button>
  {/snippet}
</Callout>
