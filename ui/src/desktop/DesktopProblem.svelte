<script lang="ts">
  import Callout from "../common/Callout.svelte";

  let { id, problem }: { id: string; problem: string } = $props();
</script>

<div {id}>
  <Callout level="warning" role="status">
    <strong>Desktop control cannot be on.</strong>
    {problem}
  </Callout>
</div>
