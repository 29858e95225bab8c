<script lang="ts">
  import { artifactImageUrl } from "../backend";
  import { spellInvisible } from "../common/invisible";
  import Verbatim from "../common/Verbatim.svelte";
  import type { Artifact } from "../protocol";
  import { relativeTime } from "../sessions/relativeTime";
  import { KINDS } from "./kinds";
  import { formatSize } from "./size";

  let { artifact, now, onclick }: { artifact: Artifact; now: number; onclick: () => void } =
    $props();
  const id = $props.id();
  const kind = $derived(KINDS[artifact.kind]);
  let broken = $state(false);
</script>

<div class="row">
  <span class="thumbnail">
    {#if artifact.isImage && !broken}
      <img
        loading="lazy"
        decoding="async"
        draggable="false"
        alt=""
        src={artifactImageUrl(artifact)}
        onerror={() => (broken = true)}
      />
    {:else}
      <kind.icon size={17} />
    {/if}
  </span>
  <span class="words">
    <!-- Never cut short: a long name could hide its real extension. -->
    <button
      aria-label="Preview {spellInvisible(artifact.name)}"
      aria-describedby={id}
      aria-haspopup="dialog"
      data-entry
      {onclick}
    >
      <Verbatim text={artifact.name} />
    </button>
    <span class="hint" {id}>
      {kind.label} · {formatSize(artifact.bytes)} · {relativeTime(artifact.savedAt, now)}
    </span>
  </span>
</div>

<style>
  .row {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    padding: 5px;
    border-radius: var(--radius-small);
  }

  .row:hover {
    background: var(--hover);
  }

  .thumbnail {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: center;
    width: 56px;
    height: 38px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 5px;
    background: var(--sunken);
    color: var(--ink-muted);
  }

  img {
    width: 100%;
    height: 100%;
    object-fit: cover;
    object-position: top;
  }

  .words {
    display: grid;
    overflow-wrap: anywhere;
  }

  button {
    padding: 0;
    font-weight: 500;
    text-align: start;
  }

  /* The whole row takes the click, while the button says only the name. */
  button::after {
    position: absolute;
    inset: 0;
    content: "";
  }
</style>
