<script lang="ts">
  import type { Artifact } from "../protocol";
  import ArtifactRow from "./ArtifactRow.svelte";
  import type { Group } from "./groups";
  import { isDeletable } from "./kinds";
  import { countFiles, formatSize } from "./size";
  import Unfolding from "../common/Unfolding.svelte";

  interface Props {
    group: Group;
    open: boolean;
    now: number;
    onpreview: (artifact: Artifact) => void;
    ondelete: () => void;
  }

  let { group, open, now, onpreview, ondelete }: Props = $props();
  const id = $props.id();
  const deletable = $derived(group.artifacts.filter(isDeletable).length);
</script>

<section class="field" aria-labelledby={id}>
  <div class="inline">
    <div class="words">
      <h2 {id} class="truncate" title={group.title}>{group.title}</h2>
      <p class="hint">
        {#if open}This session ·{/if}
        {countFiles(group.artifacts.length)} · {formatSize(group.bytes)}
      </p>
    </div>
    {#if deletable > 0}
      <button
        class="button quiet small"
        aria-describedby={id}
        aria-haspopup="dialog"
        onclick={ondelete}
      >
        {deletable === group.artifacts.length ? "Delete all" : `Delete ${countFiles(deletable)}`}
      </button>
    {/if}
  </div>
  <div class="files">
    <Unfolding items={group.artifacts} first={5} step={50} label="Show more">
      {#snippet children(shown)}
        <ul class="plain-list">
          {#each shown as artifact (artifact.path)}
            <li><ArtifactRow {artifact} {now} onclick={() => onpreview(artifact)} /></li>
          {/each}
        </ul>
      {/snippet}
    </Unfolding>
  </div>
</section>

<style>
  .words {
    flex: 1;
    min-width: 0;
  }

  .files {
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }
</style>
