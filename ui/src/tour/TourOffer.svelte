<script lang="ts">
  import Compass from "@lucide/svelte/icons/compass";
  import Offer from "../common/Offer.svelte";
  import { tour } from "./tour.svelte";
</script>

<Offer icon={Compass} title="See it work first">
  Watch a routine on a practice site, then record one. Three minutes, with no model or key.
  {#snippet action()}
    <button class="button primary" onclick={tour.begin}>Take the tour</button>
  {/snippet}
</Offer>
