<script lang="ts">
  import type { ComponentProps } from "svelte";
  import ConfirmDiscard from "../common/ConfirmDiscard.svelte";
  import Sheet from "../common/Sheet.svelte";
  import { unsavedFields } from "../common/unsaved";
  import { configDraft } from "./configDraft.svelte";

  let sheet: Omit<ComponentProps<typeof Sheet>, "onleave"> = $props();
  let unsaved: string[] = $state([]);

  /** Closes the sheet, or asks first if that would lose something that was typed. */
  export async function leave(): Promise<void> {
    unsaved = [...(await unsavedFields()), ...(configDraft.isUnsaved ? ["Config file"] : [])];
    if (unsaved.length === 0) sheet.onclose();
  }

  function discard(): void {
    configDraft.reset(null);
    sheet.onclose();
  }
</script>

<Sheet {...sheet} onleave={leave} />

{#if unsaved.length > 0}
  <ConfirmDiscard ondiscard={discard} onkeep={() => (unsaved = [])}>
    What you typed in {unsaved.map((name) => `“${name}”`).join(" and ")} has not been saved.
  </ConfirmDiscard>
{/if}
