<script lang="ts">
  import { chordLabel, shortcutLabel } from "../common/keys";
  import { MODE_NAMES, MODES } from "../common/modes";
  import Sheet from "../common/Sheet.svelte";
  import { COMMANDS } from "../composer/commands";
  import { shell } from "../state/shell.svelte";
  import TourOffer from "../tour/TourOffer.svelte";

  let { takeBackKey }: { takeBackKey: string | null } = $props();

  const KEYS: [key: string, effect: string][] = [
    ["Esc Esc Esc", "In a tab that Reins is driving, take it back"],
    ["Enter", "Send, or steer the run under way"],
    ["Shift+Enter", "Start a new line"],
    ["Shift+Tab", "Turn session Auto on or off"],
    ["↑ / ↓, Tab", "Among the commands that / offers, select one and complete it"],
    ["Esc", "Close a list, sheet or panel, or leave the message box to tab backwards"],
    [shortcutLabel("approval"), "Go to the next approval or question that is waiting"],
    [shortcutLabel("stop"), "Stop the run and its subagents"],
    [shortcutLabel("subagents"), "Show or hide the subagents"],
    ["j / k", "Among the subagents, select the next or the previous"],
    ["x", "Cancel the selected subagent"],
    ["← / →", "Among the charts, show the previous or the next"],
    ["t", "Switch between a chart and its table"],
    ["s", "Stop a live chart"],
    [shortcutLabel("newSession"), "Start a new session"],
    [shortcutLabel("settings"), "Open settings"],
  ];
</script>

<Sheet title="Help" onclose={shell.close}>
  <div class="stack" tabindex="-1" data-initial-focus>
    <section>
      <h3>Commands</h3>
      <dl>
        {#each COMMANDS as command (command.name)}
          <dt><code>/{command.name} <span class="muted">{command.argument}</span></code></dt>
          <dd>{command.summary}</dd>
        {/each}
      </dl>
      <p class="hint settings">
        The settings of <code>/agents</code> are <code>model &lt;id|clear&gt;</code>,
        <code>level &lt;c0-c3&gt;</code>, <code>pane &lt;n&gt;</code>,
        <code>process &lt;n&gt;</code>
        and <code>timeout &lt;secs&gt;</code>. The actions of <code>/lsp</code> are
        <code>install &lt;name&gt;</code>, <code>&lt;name&gt; off</code> and
        <code>&lt;name&gt; on</code>.
      </p>
    </section>
    <section>
      <h3>Keys</h3>
      <dl>
        {#if takeBackKey !== null}
          <dt><kbd>{chordLabel(takeBackKey)}</kbd></dt>
          <dd>Take control back, from any app: stops every run</dd>
        {/if}
        {#each KEYS as [key, effect] (key)}
          <dt><kbd>{key}</kbd></dt>
          <dd>{effect}</dd>
        {/each}
      </dl>
    </section>
    <section>
      <h3>Modes</h3>
      <table>
        <thead>
          <tr>
            <th scope="col">Mode</th>
            <th scope="col">Read a page</th>
            <th scope="col">Open a page</th>
            <th scope="col">Click or type</th>
            <th scope="col">Edit a file</th>
          </tr>
        </thead>
        <tbody>
          {#each MODE_NAMES as name (name)}
            {const { label, read, open, change, edit } = $derived(MODES[name])}
            <tr>
              <th scope="row">{label}</th>
              {#each [read, open, change, edit] as verdict, column (column)}
                <td class={verdict.toLowerCase()}>{verdict}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
      <p class="hint">
        Session Auto turns “Asks” into “Allows” for one session; plan-only ignores it. A blocked
        site or app is refused in every mode.
      </p>
    </section>
    <TourOffer />
  </div>
</Sheet>

<style>
  .stack {
    outline: 0;
  }

  h3 {
    margin-bottom: 7px;
    padding-bottom: 5px;
    border-bottom: 1px solid var(--line);
  }

  dl {
    display: grid;
    grid-template-columns: minmax(144px, 36%) 1fr;
    align-items: baseline;
    gap: 4px 8px;
  }

  .settings {
    margin-top: 8px;
  }

  table {
    width: 100%;
    margin-bottom: 8px;
    border-collapse: collapse;
  }

  th,
  td {
    padding: 2px 0;
    font-weight: 500;
    text-align: start;
  }

  thead th {
    color: var(--ink-muted);
    font-size: var(--text-small);
  }

  .allows {
    color: var(--accent);
  }

  .asks {
    color: var(--tan-ink);
  }

  .denies {
    color: var(--danger);
  }
</style>
