<script lang="ts">
  let { label, value = $bindable() }: { label: string; value: string } = $props();
  const id = $props.id();
</script>

<div class="field">
  <label for={id}>{label}</label>
  <input
    {id}
    class="input"
    aria-label={label}
    placeholder="Such as shop.example/orders"
    inputmode="url"
    autocapitalize="off"
    autocomplete="off"
    spellcheck="false"
    data-initial-focus
    bind:value
  />
</div>
