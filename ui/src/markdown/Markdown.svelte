<script lang="ts">
  import { lex } from "./tokens";
  import Tokens from "./Tokens.svelte";

  let { source }: { source: string } = $props();
  const tokens = $derived(lex(source));
</script>

<div class="markdown"><Tokens {tokens} /></div>

<style>
  .markdown {
    font-size: var(--text-body);
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  .markdown :global {
    :is(p, ul, ol, pre, blockquote, hr, .table):not(:first-child) {
      margin-top: 0.7em;
    }

    :is(h2, h3, h4, h5, h6) {
      font-size: 1em;
      font-weight: 600;
      line-height: 1.35;
    }

    :is(h2, h3, h4, h5, h6):not(:first-child) {
      margin-top: 1.2em;
    }

    h2 {
      font-size: 1.2em;
    }

    h3 {
      font-size: 1.1em;
    }

    :is(ul, ol) {
      padding-left: 1.6em;
    }

    li {
      margin-top: 0.15em;
    }

    li::marker {
      color: var(--ink-muted);
    }

    .task {
      list-style: none;
    }

    .checkbox {
      display: inline-block;
      width: 1.3em;
      margin-left: -1.3em;
    }

    blockquote {
      padding-left: 14px;
      border-left: 2px solid var(--line-strong);
      color: var(--ink-muted);
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }

    code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--hover);
      font-size: 0.86em;
    }

    pre {
      padding: 10px 12px;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--sunken);
      font-size: inherit;
      line-height: 1.4;
    }

    pre code {
      padding: 0;
      background: none;
    }

    pre,
    .source {
      white-space: pre-wrap;
    }

    .table {
      overflow-x: auto;
      border: 1px solid var(--line);
      border-radius: var(--radius);
      background: var(--surface);
    }

    table {
      width: 100%;
      border-collapse: collapse;
      font-size: var(--text-ui);
      overflow-wrap: normal;
    }

    :is(th, td) {
      padding: 6px 12px;
      text-align: start;
    }

    th {
      color: var(--ink-muted);
      font-weight: 550;
    }

    td {
      border-top: 1px solid var(--line);
    }

    .center {
      text-align: center;
    }

    .right {
      font-variant-numeric: tabular-nums;
      text-align: right;
    }
  }
</style>
