<script lang="ts">
  import LogOut from "@lucide/svelte/icons/log-out";
  import Pencil from "@lucide/svelte/icons/pencil";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { openLink } from "../backend";
  import Callout from "../common/Callout.svelte";
  import Verbatim from "../common/Verbatim.svelte";
  import { countOf } from "../common/count";
  import type { McpServerView } from "../protocol";
  import { Task } from "../state/task.svelte";
  import ServerRow from "./ServerRow.svelte";
  import { MCP_STATES } from "./states";

  interface Props {
    server: McpServerView;
    onedit: () => Promise<void>;
    onremove: () => void;
  }

  let { server, onedit, onremove }: Props = $props();
  const task = new Task();
  const { name, state, signInUrl } = $derived(server);
  // An entry that cannot be read has no summary, and nothing that could be started.
  const startable = $derived(state !== "off" && state !== "untrusted" && server.summary !== "");
  const signOut = (): Promise<boolean> => task.dispatchExtension({ type: "signOut", name });
</script>

{#snippet control(Icon: typeof LogOut, verb: string, onclick: () => void)}
  <button
    class="button quiet icon small"
    aria-label="{verb} {name}"
    title="{verb} {name}"
    {onclick}
  >
    <Icon size={14} />
  </button>
{/snippet}

<ServerRow
  {server}
  badge={MCP_STATES[state]}
  target={server.summary}
  fact={state === "ready" ? countOf(server.tools, "tool") : ""}
  refusal={task.error}
  onswitch={(enabled) => task.dispatchExtension({ type: "setMcpServer", name, enabled })}
>
  {#snippet controls()}
    {#if state === "needsSignIn" && signInUrl === null}
      <button
        class="button primary small"
        aria-label="Sign in to {name}"
        onclick={() => task.dispatchExtension({ type: "signIn", name })}
      >
        Sign in
      </button>
    {:else if server.signedIn}
      {@render control(LogOut, "Sign out of", signOut)}
    {/if}
    {#if startable}
      {@render control(RotateCw, "Restart", () =>
        task.dispatchExtension({ type: "restartMcpServer", name }),
      )}
    {/if}
    {#if !server.fromWorkspace}
      {@render control(Pencil, "Edit", () => task.run(onedit))}
      {@render control(Trash2, "Remove", onremove)}
    {/if}
  {/snippet}
  {#if server.changedTools.length > 0}
    <Callout level="warning" role="status">
      Changed since you approved {server.changedTools.length === 1 ? "it" : "them"}:
      <Verbatim text={server.changedTools.join(", ")} />. The next call asks, and shows the change.
    </Callout>
  {/if}
  {#if signInUrl !== null}
    <Callout level="info" role="status">
      Finish signing in, in your browser.
      {#snippet actions()}
        <button
          class="button small"
          title={signInUrl}
          onclick={() => task.run(() => openLink(signInUrl))}
        >
          Open the page
        </button>
        <button class="button small" onclick={signOut}>Cancel</button>
      {/snippet}
    </Callout>
  {/if}
</ServerRow>
