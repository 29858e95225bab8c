<script lang="ts">
  import type { Snippet } from "svelte";
  import Mark from "../common/Mark.svelte";

  let { title, why, children }: { title: string; why: string; children: Snippet } = $props();
</script>

<div class="page stack">
  <div class="intro">
    <Mark size={56} />
    <!-- The button that led here has gone, so a screen reader needs a place to go on from. -->
    <h1 class="display" tabindex="-1" {@attach (heading) => heading.focus()}>{title}</h1>
    <p class="muted">{why}</p>
  </div>
  {@render children()}
</div>

<style>
  .page {
    gap: 24px;
    width: min(100%, 520px);
    /* Not centred: a choice that changes the height would move from under the pointer. */
    margin: max(0px, 50vh - 380px) auto auto;
    padding: 24px 20px 32px;
  }

  .intro {
    display: grid;
    justify-items: center;
    gap: 10px;
    font-size: var(--text-body);
    text-align: center;
    text-wrap: balance;
  }

  h1 {
    outline: 0;
  }
</style>
