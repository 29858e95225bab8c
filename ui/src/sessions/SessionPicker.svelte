<script lang="ts">
  import Sheet from "../common/Sheet.svelte";
  import type { SessionSummary } from "../protocol";
  import { shell } from "../state/shell.svelte";
  import SessionList from "./SessionList.svelte";

  let { sessions, openId }: { sessions: SessionSummary[]; openId: string } = $props();
</script>

<Sheet title="Resume a session" onclose={shell.close}>
  <SessionList {sessions} {openId} />
</Sheet>
