export { default as SidePanel } from "./panel/SidePanel.svelte";
export { default as Onboarding } from "./settings/Onboarding.svelte";
export { default as Sheets } from "./Sheets.svelte";
