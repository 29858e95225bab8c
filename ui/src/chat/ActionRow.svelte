<script lang="ts">
  import Ban from "@lucide/svelte/icons/ban";
  import Check from "@lucide/svelte/icons/check";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import CircleDashed from "@lucide/svelte/icons/circle-dashed";
  import Hand from "@lucide/svelte/icons/hand";
  import Inbox from "@lucide/svelte/icons/inbox";
  import Minus from "@lucide/svelte/icons/minus";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import X from "@lucide/svelte/icons/x";
  import Spinner from "../common/Spinner.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { ActionView } from "../protocol";
  import { RECORDED_LABELS, type RecordedState } from "../recording/steps";
  import ActionDetails from "./ActionDetails.svelte";
  import { adviceOf, reasonOf, shownStatus, STATUS_LABELS } from "./actionStatus";
  import RefusedHost from "./RefusedHost.svelte";

  const ICONS = {
    waiting: Hand,
    running: Spinner,
    done: Check,
    failed: X,
    stopped: Minus,
    denied: Ban,
    pending: Inbox,
    notStarted: CircleDashed,
    unknown: TriangleAlert,
    recorded: Check,
    removed: Minus,
    unrepeatable: TriangleAlert,
  };

  interface Props {
    action: ActionView;
    allowedHosts: string[];
    /** Null unless the user took this step while recording. */
    recorded: RecordedState | null;
  }

  let { action, allowedHosts, recorded }: Props = $props();
  let open = $state(false);
  const status = $derived(shownStatus(action));
  const Icon = $derived(ICONS[recorded ?? status]);
  const reason = $derived(recorded === "removed" ? null : reasonOf(action));
</script>

<div class="action {recorded ?? status}">
  <button class="inline" aria-expanded={open} onclick={() => (open = !open)}>
    <span class="symbol"><Icon size={14} /></span>
    <span class={["title", { truncate: !open }]}><Verbatim text={action.title} /></span>
    <span class="status">
      {recorded ? RECORDED_LABELS[recorded] : STATUS_LABELS[status]}
    </span>
    <span class={["chevron", { open }]}><ChevronRight size={13} /></span>
  </button>
  {#if action.status === "unknown"}
    <p class="under">
      <strong>This may or may not have happened.</strong> It began, but its result was never seen. {adviceOf(
        action,
      )}
    </p>
  {/if}
  {#if action.refusedHost !== null}
    <div class="under">
      <RefusedHost host={action.refusedHost} allowed={allowedHosts.includes(action.refusedHost)} />
    </div>
  {/if}
  {#if open}
    <div class="under"><ActionDetails {action} /></div>
  {:else if reason !== null}
    <div class="under"><p class="reason hint"><Verbatim text={reason} /></p></div>
  {/if}
</div>

<style>
  .action {
    --tone: var(--ink-muted);
    --wash: var(--hover);
    margin-inline: -6px;
    overflow-wrap: anywhere;
  }

  .done,
  .recorded,
  .running {
    --tone: var(--accent);
    --wash: var(--accent-wash);
  }

  .failed {
    --tone: var(--danger);
    --wash: var(--danger-wash);
  }

  .waiting,
  .unrepeatable,
  .unknown {
    --tone: var(--tan-ink);
    --wash: var(--tan-wash);
  }

  .unknown {
    margin: 6px 0;
    padding: 3px 1px;
    border: 1px solid var(--tan);
    border-radius: var(--radius);
    background: var(--tan-wash);
  }

  button {
    width: 100%;
    padding: 4px 6px;
    border-radius: var(--radius-small);
    outline-offset: -1px;
  }

  button:hover {
    background: var(--hover);
  }

  .symbol {
    display: grid;
    flex: none;
    place-items: center;
    width: 22px;
    height: 22px;
    border-radius: 50%;
    background: var(--wash);
    color: var(--tone);
  }

  .title {
    flex: 1;
  }

  .status {
    flex: none;
    color: var(--tone);
    font-size: var(--text-small);
    font-weight: 550;
  }

  .removed .title {
    color: var(--ink-muted);
    text-decoration: line-through;
  }

  .done .status,
  .recorded .status {
    color: var(--ink-muted);
    font-weight: 400;
  }

  .chevron {
    display: flex;
    color: var(--ink-muted);
    transition: transform var(--quick);
  }

  .chevron.open {
    transform: rotate(90deg);
  }

  .reason {
    display: -webkit-box;
    margin-top: -5px;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }

  .under {
    padding: 2px 6px 8px 36px;
  }
</style>
