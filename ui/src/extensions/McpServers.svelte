<script lang="ts">
  import ClipboardPaste from "@lucide/svelte/icons/clipboard-paste";
  import Plug from "@lucide/svelte/icons/plug";
  import Plus from "@lucide/svelte/icons/plus";
  import { onMount } from "svelte";
  import { dispatchExtension } from "../backend";
  import Callout from "../common/Callout.svelte";
  import ConfirmDeletion from "../common/ConfirmDeletion.svelte";
  import Failure from "../common/Failure.svelte";
  import Placeholder from "../common/Placeholder.svelte";
  import { reveal } from "../common/reveal";
  import type { ExtensionCommand, McpServerView, TrustView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import { outcomeOfAdding } from "./added";
  import ImportMcpServers from "./ImportMcpServers.svelte";
  import McpServerForm from "./McpServerForm.svelte";
  import McpServerRow from "./McpServerRow.svelte";
  import TrustNotice from "./TrustNotice.svelte";

  let { servers, trust }: { servers: McpServerView[]; trust: TrustView } = $props();
  const starting = new Task();
  let form: "add" | "import" | null = $state(null);
  let added: { names: string[]; notes: string[] } | null = $state(null);
  let editing: { name: string; target: string; settings: string[] } | null = $state(null);
  let removing: string | null = $state(null);

  // Listing starts the servers, without which none would have a state to show.
  onMount(() => void starting.dispatchExtension({ type: "listTools" }));

  function show(wanted: typeof form): void {
    [form, added] = [wanted, null];
  }

  async function submit(command: ExtensionCommand): Promise<void> {
    const reply = await dispatchExtension(command);
    form = editing = null;
    if (reply.type === "added") added = reply;
  }

  async function edit(name: string): Promise<void> {
    const reply = await dispatchExtension({ type: "readMcpServer", name });
    if (reply.type === "mcpServer") [editing, added] = [{ name, ...reply }, null];
  }

  async function remove(name: string): Promise<void> {
    await dispatchExtension({ type: "removeMcpServer", name });
    removing = added = null;
  }
</script>

{#if servers.some(({ fromWorkspace }) => fromWorkspace)}
  <TrustNotice {trust}>Its own servers start only once you trust it.</TrustNotice>
{/if}
<Failure message={starting.error} />
{#if servers.length > 0}
  <ul class="rows" aria-label="MCP servers">
    {#each servers as server (server.name)}
      <McpServerRow
        {server}
        onedit={() => edit(server.name)}
        onremove={() => (removing = server.name)}
      />
    {/each}
  </ul>
{:else}
  <Placeholder icon={Plug} title="No MCP servers yet">
    A server gives the model the tools of another app or service. Reins asks before it uses them.
  </Placeholder>
{/if}
{#if added}
  {const { level, text } = $derived(outcomeOfAdding(added.names, servers))}
  <div {@attach reveal}>
    <Callout level={added.notes.length > 0 ? "warning" : level} role="status">
      {text}
      {#each added.notes as note, index (index)}<p>{note}</p>{/each}
    </Callout>
  </div>
{/if}
<div class={["inline", { centred: servers.length === 0 }]}>
  <button class="button" aria-haspopup="dialog" onclick={() => show("add")}>
    <Plus size={15} /> Add a server
  </button>
  <button class="button" aria-haspopup="dialog" onclick={() => show("import")}>
    <ClipboardPaste size={15} /> Paste or import
  </button>
</div>

{#if form === "add"}
  <McpServerForm onsubmit={submit} onclose={() => show(null)} />
{:else if form === "import"}
  <ImportMcpServers onsubmit={submit} onclose={() => show(null)} />
{/if}
{#if editing}
  <McpServerForm {editing} onsubmit={submit} onclose={() => (editing = null)} />
{/if}
{#if removing !== null}
  {const name = $derived(removing)}
  <ConfirmDeletion
    title="Remove {name}?"
    label="Remove server"
    onconfirm={() => remove(name)}
    onclose={() => (removing = null)}
  >
    Its entry in your config goes, and so do its secrets and its sign-in.
  </ConfirmDeletion>
{/if}

<style>
  .centred {
    justify-content: center;
    margin-block: -16px 16px;
  }
</style>
