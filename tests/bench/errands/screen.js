import { writeFile } from "node:fs/promises";
import { join } from "node:path";

/** A player's shell cuts long output short, which would hide from it what its driver is charged. */
const PAGE_CHARS = 24_000;

/** Puts what a model would be sent into text for a player. Pictures are saved in `folder`. */
export function screenIn(folder) {
  let unread = "";
  let pictures = 0;

  function more() {
    const lineEnd = unread.lastIndexOf("\n", PAGE_CHARS) + 1;
    const page = unread.slice(0, unread.length > PAGE_CHARS && lineEnd ? lineEnd : PAGE_CHARS);
    unread = unread.slice(page.length);
    return unread
      ? `${page}\n[${unread.length} characters follow. "more" shows them, free.]`
      : page;
  }

  function show(parts) {
    unread = parts.join("\n");
    return more();
  }

  async function describe(part) {
    if (part.type !== "image") return part.text ?? JSON.stringify(part);
    const file = join(
      folder,
      `picture-${process.pid}-${++pictures}.${part.mimeType.split("/")[1]}`,
    );
    await writeFile(file, part.data, "base64");
    return `Picture: ${file}`;
  }

  return {
    more,
    definitions: ({ system, tools }) =>
      show(["== Instructions", system, "== Tools", ...tools.map((tool) => JSON.stringify(tool))]),
    async results(calls, results) {
      const parts = [];
      for (const [index, { content, isError }] of results.entries()) {
        parts.push(`== ${isError ? "Error from" : "Result of"} ${calls[index].name}`);
        parts.push(...(await Promise.all(content.map(describe))));
      }
      return show(parts);
    },
  };
}
