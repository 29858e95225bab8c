<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import Download from "@lucide/svelte/icons/download";

  interface Props {
    text: string;
    failed: boolean;
    title?: string | null;
    onclick: () => void;
  }

  let { text, failed, title, onclick }: Props = $props();
</script>

<button class={["inline", { failed }]} {title} aria-haspopup="dialog" {onclick}>
  {#if failed}
    <CircleAlert size={13} /> <span role="alert">{text}</span>
  {:else}
    <Download size={13} />
    {text}
  {/if}
</button>

<style>
  button {
    color: var(--accent);
    font-weight: 550;
    font-variant-numeric: tabular-nums;
  }

  .failed {
    color: var(--danger);
  }
</style>
