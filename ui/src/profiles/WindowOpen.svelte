<script lang="ts">
  import { reveal } from "../common/reveal";
  import Spinner from "../common/Spinner.svelte";
</script>

<p class="inline muted" role="status" {@attach reveal}>
  <Spinner /> Waiting for you to sign in and close the browser’s window.
</p>

<style>
  p {
    scroll-margin-bottom: 16px;
  }
</style>
