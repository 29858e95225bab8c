<script lang="ts">
  import EntryList from "../settings/EntryList.svelte";
  import { schedules } from "./store.svelte";

  const approved = $derived(schedules.list?.filter(({ state }) => state !== "needsApproval") ?? []);
</script>

<EntryList
  title="Approved schedules"
  explanation="What runs by itself. One that you revoke stops until you approve it again."
  whenEmpty="No schedules are approved."
  removeLabel="Revoke"
  entries={approved.map(({ id, name, covers }) => ({
    key: String(id),
    name,
    description: covers,
    remove: { type: "schedule", command: { type: "revoke", id } },
  }))}
/>
