<script lang="ts">
  import { MODES } from "../common/modes";
  import type { ModelView, SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";

  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

  let { session, model }: { session: SessionView; model: ModelView | null } = $props();
</script>

<footer class="hint">
  <button
    class="truncate"
    aria-label="Model: {model?.model ?? 'No model'}"
    aria-haspopup="dialog"
    onclick={() => shell.open("model")}
  >
    {model?.model ?? "No model"}
  </button>
  <span aria-hidden="true">·</span>
  <span class="mode">{MODES[session.mode].label} mode</span>
  {#if session.inputTokens + session.outputTokens > 0}
    <span class="tokens" title="{session.inputTokens} tokens in, {session.outputTokens} out">
      {compact.format(session.inputTokens)} tokens in · {compact.format(session.outputTokens)} out
    </span>{/if}
</footer>

<style>
  footer {
    position: relative;
    display: flex;
    align-items: center;
    padding-inline: 10px 16px;
    white-space: nowrap;
  }

  button {
    padding: 3px 6px;
    border-radius: var(--radius-small);
    outline-offset: -1px;
  }

  button:hover {
    background: var(--hover);
    color: var(--ink);
  }

  .mode {
    flex: 1;
    padding-inline: 6px 12px;
  }

  .tokens {
    font-variant-numeric: tabular-nums;
  }
</style>
