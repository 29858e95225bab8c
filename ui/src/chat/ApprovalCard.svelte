<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import Hand from "@lucide/svelte/icons/hand";
  import { shortcutLabel } from "../common/keys";
  import Verbatim from "../common/Verbatim.svelte";
  import type { Card, SessionView } from "../protocol";
  import ApprovalAnswers from "./ApprovalAnswers.svelte";
  import PagePicture from "./PagePicture.svelte";

  let { card, session }: { card: Card; session: SessionView } = $props();
  const id = $props.id();
</script>

<section aria-labelledby="{id}-kind {id}-title" tabindex="-1" data-approval>
  <div class="strap inline">
    <Hand size={14} />
    <strong id="{id}-kind">Approval needed</strong>
    <kbd title="Moves the keyboard focus here">{shortcutLabel("approval")}</kbd>
  </div>
  <div class="body">
    <div>
      <h2 id="{id}-title"><Verbatim text={card.title} /></h2>
      {#if card.place !== null}
        <p class="place inline"><Globe size={13} /><Verbatim text={card.place} /></p>
      {/if}
    </div>
    {#if card.picture}<PagePicture picture={card.picture} />{/if}
    {#if card.details.length > 0}
      <dl>
        {#each card.details as detail, index (index)}
          <dt class="muted"><Verbatim text={detail.label} /></dt>
          <dd>
            {#if detail.value === ""}
              <em class="muted">Empty</em>
            {:else}
              <pre><Verbatim text={detail.value} /></pre>
            {/if}
          </dd>
        {/each}
      </dl>
    {/if}
    <p class="rule hint">
      <span class="tag"><span class="visually-hidden">Tier:</span> {card.tier}</span>
      {card.rule}
    </p>
    {#if session.readOnly}
      <p class="muted">Answer this in the Reins process that has the session open.</p>
    {:else}
      <ApprovalAnswers {card} sessionId={session.id} />
    {/if}
  </div>
</section>

<style>
  section {
    border: 1px solid var(--tan-line);
    border-radius: var(--radius-large);
    background: var(--surface);
    box-shadow: var(--shadow-medium);
    overflow-wrap: anywhere;
    animation: appear 200ms ease-out;
  }

  section:focus {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }

  .strap {
    padding: 8px 16px;
    border-radius: calc(var(--radius-large) - 1px) calc(var(--radius-large) - 1px) 0 0;
    background: var(--tan-wash);
    color: var(--tan-ink);
    font-size: var(--text-small);
  }

  .strap strong {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 10px;
  }

  .strap strong::after {
    flex: 1;
    height: 1.5px;
    background: repeating-linear-gradient(90deg, var(--tan-line) 0 7px, transparent 0 12px);
    content: "";
  }

  kbd {
    border-color: var(--tan-line);
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
    padding: 13px 16px 16px;
  }

  h2 {
    font-size: var(--text-title);
    line-height: 1.4;
  }

  .place {
    gap: 6px;
    margin-top: 2px;
    color: var(--ink-muted);
    font-weight: 500;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(0, 1fr);
    align-items: baseline;
    gap: 6px 14px;
  }

  /* The box hugs the text, so that spaces and line breaks at either end can be seen. */
  pre {
    width: fit-content;
    padding: 3px 7px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: var(--sunken);
    white-space: break-spaces;
  }

  pre::after {
    content: "\200b";
  }

  .tag {
    margin-right: 4px;
  }
</style>
