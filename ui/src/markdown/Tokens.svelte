<script lang="ts">
  import type { Token, Tokens } from "marked";
  import Link from "./Link.svelte";
  import { decodeEntities, known, MAX_DEPTH, webAddress } from "./tokens";

  let { tokens }: { tokens: Token[] } = $props();
</script>

{#snippet children(tokens: Token[], depth: number)}
  {#each known(tokens) as token, index (index)}
    {#if depth > MAX_DEPTH}
      {token.raw}
    {:else if token.type === "text"}
      {#if token.tokens}
        {@render children(token.tokens, depth + 1)}
      {:else}
        {decodeEntities(token.text)}
      {/if}
    {:else if token.type === "paragraph"}
      <p>{@render children(token.tokens, depth + 1)}</p>
    {:else if token.type === "heading"}
      <svelte:element this={`h${Math.max(token.depth, 2)}`}>
        {@render children(token.tokens, depth + 1)}
      </svelte:element>
    {:else if token.type === "strong" || token.type === "em" || token.type === "del" || token.type === "blockquote"}
      <svelte:element this={token.type}>{@render children(token.tokens, depth + 1)}</svelte:element>
    {:else if token.type === "list"}
      <svelte:element
        this={token.ordered ? "ol" : "ul"}
        start={token.start === "" ? undefined : token.start}
      >
        {#each token.items as item, index (index)}
          <li class={{ task: item.task }}>{@render children(item.tokens, depth + 1)}</li>
        {/each}
      </svelte:element>
    {:else if token.type === "checkbox"}
      <span class="checkbox" role="img" aria-label={token.checked ? "Done" : "Not done"}>
        {token.checked ? "☑" : "☐"}
      </span>
    {:else if token.type === "table"}
      {@render table(token, depth + 1)}
    {:else if token.type === "link"}
      {@render link(token, depth + 1)}
    {:else if token.type === "code"}
      <pre><code>{token.text}</code></pre>
    {:else if token.type === "codespan"}
      <code>{token.text}</code>
    {:else if token.type === "escape"}
      {token.text}
    {:else if token.type === "br" || token.raw === "<br>"}
      <br />
    {:else if token.type === "hr"}
      <hr />
    {:else if token.type === "html" && token.block}
      <p class="source">{token.raw.trimEnd()}</p>
    {:else if token.type !== "space" && token.type !== "def"}
      {token.raw}
    {/if}
  {/each}
{/snippet}

{#snippet link(token: Tokens.Link, depth: number)}
  {const address = $derived(webAddress(decodeEntities(token.href)))}
  {#if address === null}
    {token.raw}
  {:else if token.text === token.href}
    <Link {address} />
  {:else}
    <Link {address}>
      {#snippet label()}{@render children(token.tokens, depth)}{/snippet}
    </Link>
  {/if}
{/snippet}

{#snippet table(token: Tokens.Table, depth: number)}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what can take the focus) -->
  <div class="table" role="group" aria-label="Table" tabindex="0">
    <table>
      <thead>
        <tr>
          {#each token.header as cell, column (column)}
            <th scope="col" class={cell.align}>{@render children(cell.tokens, depth)}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each token.rows as row, index (index)}
          <tr>
            {#each row as cell, column (column)}
              <td class={cell.align}>{@render children(cell.tokens, depth)}</td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{/snippet}

{@render children(tokens, 0)}
