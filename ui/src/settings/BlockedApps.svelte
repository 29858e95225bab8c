<script lang="ts">
  import { dispatch } from "../backend";
  import EntryList from "./EntryList.svelte";

  let { blocked, shown }: { blocked: string[]; shown: boolean } = $props();
  let openApps: string[] = $state([]);

  $effect(() => {
    if (shown) void listApps();
  });

  async function listApps(): Promise<void> {
    // Some systems cannot list their apps, and a name can still be typed there.
    const reply = await dispatch({ type: "listApps" }).catch(() => null);
    openApps = reply?.type === "apps" ? [...new Set(reply.apps)] : [];
  }
</script>

<EntryList
  title="Blocked apps"
  explanation="Refused in every mode. A blocked app is also greyed out in the model’s screenshots."
  whenEmpty="No apps are blocked."
  removeLabel="Remove"
  entries={[...new Set(blocked)].map((app) => ({
    key: app,
    name: app,
    remove: { type: "unblockApp", app },
  }))}
  adding={{
    label: "App to block",
    example: "Mail",
    button: "Block app",
    command: (app) => ({ type: "blockApp", app }),
  }}
  suggested={{ label: "Apps open now", names: openApps }}
/>
