<script lang="ts">
  import type { ExtensionCommand } from "../protocol";
  import { Task } from "../state/task.svelte";
  import ServerForm from "./ServerForm.svelte";

  interface Props {
    /** The server to edit, as it stands. Without it, one is added. */
    editing?: { name: string; target: string; settings: string[] };
    onsubmit: (command: ExtensionCommand) => Promise<void>;
    onclose: () => void;
  }

  let { editing, onsubmit, onclose }: Props = $props();
  const id = $props.id();
  const task = new Task();
  let name = $derived(editing?.name ?? "");
  let target = $derived(editing?.target ?? "");
  let settings = $derived(editing?.settings.join("\n") ?? "");
  const type = $derived(editing ? "editMcpServer" : "addMcpServer");
  const isHttp = $derived(/^\s*'?https?:\/\//.test(target));
</script>

<ServerForm
  title={editing ? `Edit ${name}` : "Add an MCP server"}
  label={editing ? "Save" : "Add server"}
  complete={name.trim() !== "" && target.trim() !== ""}
  {task}
  onsubmit={() => onsubmit({ type, name, target, settings: settings.split("\n") })}
  {onclose}
>
  {#if !editing}
    <div class="field">
      <label id="{id}-name-label" for="{id}-name">Name</label>
      <input
        id="{id}-name"
        class="input"
        aria-labelledby="{id}-name-label"
        placeholder="notes"
        data-initial-focus
        bind:value={name}
      />
      <p class="hint">
        Its tools are named after it, as in <code>{name.trim() || "notes"}.search</code>.
      </p>
    </div>
  {/if}
  <div class="field">
    <label id="{id}-target-label" for="{id}-target">Command or address</label>
    <input
      id="{id}-target"
      class="input"
      aria-labelledby="{id}-target-label"
      placeholder="npx -y notes-server, or https://example.com/mcp"
      data-initial-focus={editing ? "" : undefined}
      bind:value={target}
    />
    <p class="hint">
      {isHttp
        ? "Reins connects at once, and offers to sign in if the server asks."
        : "A command starts at once, and can do whatever you can on this computer."}
    </p>
  </div>
  <div class="field">
    <label id="{id}-settings-label" for="{id}-settings">{isHttp ? "Headers" : "Variables"}</label>
    <textarea
      id="{id}-settings"
      class="input"
      rows="3"
      aria-labelledby="{id}-settings-label"
      placeholder={isHttp ? "Authorization: Bearer …" : "API_KEY=…"}
      bind:value={settings}></textarea>
    <p class="hint">Optional, one a line. Secrets among them go to the system keychain.</p>
  </div>
</ServerForm>
