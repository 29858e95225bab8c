<script lang="ts">
  import { draftKey } from "../composer/drafts";
  import { drafts } from "../composer/unsent";
  import type { SessionView } from "../protocol";
  import { shell } from "../state/shell.svelte";

  const TO_READ = "Look up the Eiffel Tower on wikipedia.org, and sum it up in three lines";
  const TO_BROWSE =
    "Put the titles and prices of the travel books on books.toscrape.com in a spreadsheet";
  const TO_WRITE = "Write a packing list for a weekend away, as a Word document";

  let { session }: { session: SessionView } = $props();
  const examples = $derived([TO_READ, session.browser ? TO_BROWSE : TO_WRITE]);

  /** It is not sent, so that the user can make it their own. What they have typed stays. */
  function offer(example: string): void {
    const key = draftKey(session);
    const typed = drafts.get(key);
    const isOwn = typed.trim() !== "" && !examples.includes(typed);
    drafts.set(key, isOwn ? `${typed}\n${example}` : example);
    void shell.focusComposer();
  }
</script>

<ul class="plain-list" aria-label="Examples">
  {#each examples as example (example)}
    <li><button onclick={() => offer(example)}>“{example}”</button></li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 6px;
    width: 100%;
  }

  button {
    width: 100%;
    padding: 9px 13px;
    border-radius: var(--radius);
    background: var(--sunken);
  }

  button:hover {
    background: var(--accent-wash);
  }
</style>
