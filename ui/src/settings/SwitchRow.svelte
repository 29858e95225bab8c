<script lang="ts">
  import type Globe from "@lucide/svelte/icons/globe";
  import type { ComponentProps } from "svelte";
  import Switch from "../common/Switch.svelte";

  type Props = ComponentProps<typeof Switch> & { icon: typeof Globe; label: string };

  let { icon: Icon, label, ...attributes }: Props = $props();
  const id = $props.id();
</script>

<div class="inline">
  <Icon size={16} />
  <label for={id}>{label}</label>
  <Switch {id} aria-label={label} {...attributes} />
</div>

<style>
  div {
    gap: 10px;
    padding: 5px 6px 5px 12px;
    color: var(--ink-muted);
  }

  div:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  label {
    flex: 1;
    color: var(--ink);
    font-weight: 550;
  }
</style>
