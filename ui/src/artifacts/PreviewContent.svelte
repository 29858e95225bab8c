<script lang="ts">
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import ImageOff from "@lucide/svelte/icons/image-off";
  import { artifactImageUrl, dispatch, messageOf } from "../backend";
  import Failure from "../common/Failure.svelte";
  import { spellInvisible } from "../common/invisible";
  import Placeholder from "../common/Placeholder.svelte";
  import Spinner from "../common/Spinner.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import type { Artifact } from "../protocol";
  import PdfPages from "./PdfPages.svelte";

  let { artifact }: { artifact: Artifact } = $props();
  let broken = $state(false);
</script>

<!-- A page chose these bytes and this window holds the approval cards: pixels or inert text only. -->
{#if artifact.isImage && broken}
  <div class="well"><Placeholder icon={ImageOff} title="The picture could not be loaded" /></div>
{:else if artifact.isImage}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
  <div class="well" role="group" aria-label="Picture" tabindex="0">
    <img
      src={artifactImageUrl(artifact)}
      alt={spellInvisible(artifact.name)}
      draggable="false"
      onerror={() => (broken = true)}
    />
  </div>
{:else}
  {#await dispatch({ type: "previewArtifact", path: artifact.path })}
    <div class="well"><Placeholder icon={Spinner} title="Reading the file…" /></div>
  {:then reply}
    {#if reply.type === "documentPreview" && reply.pages !== null}
      <PdfPages {artifact} pages={reply.pages} />
    {:else if reply.type === "documentPreview"}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
      <div class="well document stack" role="group" aria-label="Contents" tabindex="0">
        {#each reply.parts as { label, notes, markdown }, index (index)}
          {#if label !== ""}<h2 class="hint">{label}</h2>{/if}
          {#each notes as note (note)}<p class="hint">{note}</p>{/each}
          <Markdown source={markdown} />
        {/each}
      </div>
      <p class="hint">
        {reply.truncated ? "Only the start of its text is shown" : "Its text is shown"}, without its
        layout.
      </p>
    {:else if reply.type !== "preview" || reply.text === null}
      <div class="well">
        <Placeholder icon={EyeOff} title="No preview">
          Reins shows pictures, text, PDF and Office files.
        </Placeholder>
      </div>
    {:else if reply.text === ""}
      <div class="well"><Placeholder icon={EyeOff} title="The file is empty" /></div>
    {:else}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
      <pre class="well" role="group" aria-label="Contents" tabindex="0">{reply.text}</pre>
      {#if reply.truncated}<p class="hint">Only the start of the file is shown.</p>{/if}
    {/if}
  {:catch rejection}
    <Failure message={messageOf(rejection)} />
  {/await}
{/if}

<style>
  .well {
    max-height: max(160px, 91vh - 220px);
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--sunken);
  }

  img {
    display: block;
    max-width: 100%;
    margin-inline: auto;
  }

  .document {
    gap: 8px;
    padding: 12px 14px;
    background: var(--surface);
  }

  pre {
    padding: 10px 12px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
