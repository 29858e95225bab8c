<script lang="ts">
  import JobStatus from "../composer/JobStatus.svelte";
  import type { JobView } from "../protocol";
  import { shell, type ExtensionsTab } from "../state/shell.svelte";

  let { job, tab }: { job: JobView; tab: ExtensionsTab } = $props();
  /** The core keeps a failure until the next try, and the footer should not. */
  let failureSeen = $state(false);
  const failed = $derived(job.state === "failed" && !failureSeen);

  $effect(() => {
    if (job.state !== "failed") failureSeen = false;
    else if (shell.overlay === tab) failureSeen = true;
  });
</script>

{#if job.state === "running" || failed}
  <JobStatus
    text={job.state === "running" ? `Installing ${job.subject}…` : "Installation failed"}
    {failed}
    onclick={() => shell.open(tab)}
  />
{/if}
