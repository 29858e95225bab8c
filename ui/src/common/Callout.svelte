<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import type { NoticeLevel } from "../protocol";

  interface Props {
    level: NoticeLevel | "success";
    role?: "alert" | "status" | "note";
    actions?: Snippet;
    children: Snippet;
  }

  const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

  let { level, role, actions, children }: Props = $props();
  const Icon = $derived(ICONS[level]);
</script>

<div class="callout {level}" {role}>
  <span class="symbol"><Icon size={15} /></span>
  <div class="body">
    <div class="text">{@render children()}</div>
    {#if actions}<div class="inline">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .callout {
    display: flex;
    gap: 9px;
    padding: 5px 6px 5px 11px;
    border: 1px solid var(--edge, var(--line));
    border-radius: var(--radius);
    background: var(--wash, var(--sunken));
    font-size: var(--text-ui);
  }

  .success {
    --tone: var(--accent);
    --wash: var(--accent-wash);
    --edge: transparent;
  }

  .warning {
    --tone: var(--tan-ink);
    --wash: var(--tan-wash);
    --edge: var(--tan-line);
  }

  .error {
    --tone: var(--danger);
    --wash: var(--danger-wash);
    --edge: var(--danger-line);
  }

  .symbol {
    display: flex;
    padding-top: 5px;
    color: var(--tone, var(--ink-muted));
  }

  .body {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: start;
    gap: 2px 10px;
    min-width: 0;
  }

  .text {
    flex: 1 1 var(--callout-text-width, 240px);
    min-width: 0;
    padding: 3px 5px 3px 0;
    overflow-wrap: anywhere;
  }

  .inline {
    gap: 4px;
    max-width: 100%;
  }
</style>
