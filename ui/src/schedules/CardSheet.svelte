<script lang="ts">
  import { Arming } from "../chat/arming.svelte";
  import CardFacts from "../chat/CardFacts.svelte";
  import CardSteps from "../chat/CardSteps.svelte";
  import { splitSteps } from "../chat/steps";
  import Failure from "../common/Failure.svelte";
  import Sheet from "../common/Sheet.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import type { ScheduleCard } from "../protocol";
  import SheetFoot from "../routines/SheetFoot.svelte";
  import { Task } from "../state/task.svelte";
  import { schedules } from "./store.svelte";

  interface Props {
    card: ScheduleCard;
    replaces: number | null;
    onback: () => void;
  }

  let { card, replaces, onback }: Props = $props();
  const { facts, steps } = $derived(splitSteps({ details: card.details, place: null }));
  const id = $props.id();
  const task = new Task();
  const arming = new Arming();

  async function approve(): Promise<void> {
    const { setup, digest } = card;
    if (await task.dispatchSchedule({ type: "approve", setup, replaces, digest }))
      schedules.showList();
  }
</script>

<Sheet title="Approve the schedule" onclose={onback}>
  <section class="stack" aria-labelledby={id}>
    <h3 {id} tabindex="-1" data-initial-focus><Verbatim text={card.title} /></h3>
    <CardFacts {facts} />
    {#if steps.length > 0}<CardSteps {steps} />{/if}
    <SheetFoot>
      {#snippet notices()}<Failure message={task.error} />{/snippet}
      <button class="button" onclick={onback}>Back</button>
      <button
        class="button primary"
        disabled={!arming.armed}
        aria-disabled={task.pending}
        onclick={approve}
        {@attach arming.attach}
      >
        Approve
      </button>
    </SheetFoot>
  </section>
</Sheet>

<style>
  section {
    gap: 12px;
    overflow-wrap: anywhere;
  }

  h3 {
    outline: 0;
    font-size: var(--text-body);
  }
</style>
