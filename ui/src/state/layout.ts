import { MediaQuery } from "svelte/reactivity";

/** Nothing fits beside the chat. */
export const narrow = new MediaQuery("max-width: 820px");
/** The sessions and the side panel both fit beside the chat. */
export const wide = new MediaQuery("min-width: 1080px");
