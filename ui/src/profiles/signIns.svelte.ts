import { SvelteSet } from "svelte/reactivity";
import { dispatch } from "../backend";

/** The profiles whose window is open, which outlasts the settings sheet. */
export const openWindows = new SvelteSet<string>();

/** Resolves once the user has closed the window. Rejects with a message for the user. */
export async function signIn(name: string, address: string): Promise<void> {
  const profile = name.trim().toLowerCase();
  if (openWindows.has(profile))
    throw new Error(`A window of “${profile}” is open already. Close it first.`);
  openWindows.add(profile);
  try {
    await dispatch({ type: "signIn", profile, address });
  } finally {
    openWindows.delete(profile);
  }
}
