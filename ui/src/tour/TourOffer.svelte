<script lang="ts">
  import Compass from "@lucide/svelte/icons/compass";
  import { tour } from "./tour.svelte";
</script>

<div class="inline offer">
  <Compass size={20} />
  <p>
    <strong>See it work first</strong>
    <span class="hint">
      Watch a routine on a practice site, then record one. Three minutes, with no model or key.
    </span>
  </p>
  <button class="button primary" onclick={tour.begin}>Take the tour</button>
</div>

<style>
  .offer {
    gap: 12px;
    padding: 10px 12px 10px 14px;
    border-radius: var(--radius-large);
    background: var(--accent-wash);
    color: var(--accent);
  }

  p {
    display: grid;
    flex: 1;
    color: var(--ink);
  }
</style>
