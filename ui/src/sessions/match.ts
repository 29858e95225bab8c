import type { Item } from "../protocol";

const tidy = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** The words of a search hit as they stand in its session. Null if they are the title's. */
export function passageOf(excerpt: string[], title: string): string | null {
  const passage = tidy(excerpt.join("").replace(/^…|…$/g, ""));
  return tidy(title).includes(passage) ? null : passage;
}

function textOf(item: Item): string {
  if (item.type === "action") return [item.title, item.result, item.diff].join(" ");
  return item.type === "user" ? [item.text, ...item.attachments].join(" ") : item.text;
}

/** The last item that holds the passage, since the search gives the latest match. -1 if none does. */
export function indexOfPassage(items: Item[], passage: string): number {
  return items.findLastIndex((item) => tidy(textOf(item)).includes(passage));
}
