<script lang="ts">
  import type { Artifact, SessionSummary } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import ArtifactGroup from "./ArtifactGroup.svelte";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import { groupBySession, type Group } from "./groups";
  import { isDeletable } from "./kinds";
  import PreviewSheet from "./PreviewSheet.svelte";
  import { countFiles, formatSize } from "./size";
  import type { ArtifactStore, Listing } from "./store.svelte";
  import Unfolding from "../common/Unfolding.svelte";

  interface Props {
    store: ArtifactStore;
    listing: Listing;
    sessions: SessionSummary[];
    openId: string;
  }

  let { store, listing, sessions, openId }: Props = $props();
  const groups = $derived(groupBySession(listing.artifacts, sessions, openId));
  let previewed: Artifact | null = $state.raw(null);
  /** As it was when the user asked, so that a file saved since is not deleted unseen. */
  let doomed: Group | null = $state.raw(null);

  function preview(artifact: Artifact): void {
    previewed = artifact;
    shell.open("preview");
  }

  function askToDelete(group: Group): void {
    doomed = group;
    shell.open("confirmDeletion");
  }

  async function remove(artifacts: Artifact[]): Promise<void> {
    await store.delete(artifacts);
    shell.close();
    // The button that opened the dialog went with its files.
    await shell.focusPanel();
  }
</script>

<p class="hint" role="status">
  {countFiles(listing.artifacts.length + listing.omitted)} · {formatSize(listing.bytes)} on disk
  {#if listing.omitted > 0}· {listing.omitted.toLocaleString("en")} not listed{/if}
</p>
<Unfolding items={groups} first={12} step={12} label="Show more sessions">
  {#snippet children(shown)}
    {#each shown as group (group.sessionId)}
      <ArtifactGroup
        {group}
        open={group.sessionId === openId}
        now={store.listedAt}
        onpreview={preview}
        ondelete={() => askToDelete(group)}
      />
    {/each}
  {/snippet}
</Unfolding>

{#if shell.overlay === "preview" && previewed}
  {const artifact = $derived(previewed)}
  <PreviewSheet {artifact} ondelete={() => remove([artifact])} />
{:else if shell.overlay === "confirmDeletion" && doomed}
  {const artifacts = $derived(doomed.artifacts.filter(isDeletable))}
  {const bytes = $derived(artifacts.reduce((sum, own) => sum + own.bytes, 0))}
  <ConfirmDeletion
    title="Delete {countFiles(artifacts.length)}?"
    label="Delete files"
    onconfirm={() => remove(artifacts)}
  >
    The screenshots, traces and downloads of “{doomed.title}” are deleted from the disk, which frees {formatSize(
      bytes,
    )}.
  </ConfirmDeletion>
{/if}
