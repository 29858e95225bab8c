<script lang="ts">
  import { percentOf } from "../models/progress";
  import type { LocalView } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import JobStatus from "./JobStatus.svelte";

  let { local }: { local: LocalView } = $props();
  const percent = $derived(local.job && percentOf(local.job.progress));
  const progress = $derived(percent === null ? "Setting up a model…" : `Downloading ${percent}%`);
  const failed = $derived(local.error !== null && local.error !== shell.seenSetUpError);
</script>

{#if local.job || failed}
  <JobStatus
    text={failed ? "Model set-up failed" : progress}
    {failed}
    title={local.job?.progress.step ?? local.error}
    onclick={() => shell.open("localModel")}
  />
{/if}
