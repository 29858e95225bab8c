<script lang="ts">
  import Files from "@lucide/svelte/icons/files";
  import FolderX from "@lucide/svelte/icons/folder-x";
  import { onDestroy } from "svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import { repeat } from "../common/repeat";
  import Spinner from "../common/Spinner.svelte";
  import type { SessionSummary } from "../protocol";
  import { shell, type Overlay } from "../state/shell.svelte";
  import ArtifactList from "./ArtifactList.svelte";
  import CleanUp from "./CleanUp.svelte";
  import { ArtifactStore } from "./store.svelte";

  const REFRESH_MS = 3000;
  const DIALOGS: (Overlay | null)[] = ["preview", "confirmDeletion", "confirmCleanUp"];

  interface Props {
    sessions: SessionSummary[];
    openId: string;
    keepDays: number | null;
    watched: boolean;
  }

  let { sessions, openId, keepDays, watched }: Props = $props();
  const store = new ArtifactStore();

  $effect(() => {
    if (watched) return repeat(store.refresh, REFRESH_MS);
  });

  // Resizing the window can mount the panel anew, without what its open dialog was about.
  onDestroy(() => {
    if (DIALOGS.includes(shell.overlay)) shell.close();
  });
</script>

<div class="stack files">
  <Failure message={store.error} />
  {#if store.listing && store.listing.artifacts.length > 0}
    <ArtifactList {store} listing={store.listing} {sessions} {openId} />
  {:else if store.listing}
    <Placeholder icon={Files} title="No files yet">
      What Reins writes or downloads appears here, with its screenshots and traces.
    </Placeholder>
  {:else if store.error !== null}
    <Placeholder icon={FolderX} title="The files cannot be listed">Reins keeps trying.</Placeholder>
  {:else}
    <Placeholder icon={Spinner} title="Listing the files…" />
  {/if}
</div>
<CleanUp {store} {keepDays} />

<style>
  .files {
    position: relative;
    flex: 1;
    gap: 14px;
    padding: 14px 16px;
    overflow: hidden auto;
  }
</style>
