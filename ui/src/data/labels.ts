const MOST_CHARACTERS = 18;
const HEAD_CHARACTERS = 6;

function cut(characters: string[]): string {
  return characters.length > MOST_CHARACTERS
    ? `${characters.slice(0, MOST_CHARACTERS - 1).join("")}…`
    : characters.join("");
}

/** Keeps how they begin, and goes on from the word in which they first differ. */
function fromDifference(labels: string[]): string[] {
  const all = labels.map((label) => [...label]);
  const [first = []] = all;
  const differs = first.findIndex((character, at) => all.some((other) => other[at] !== character));
  const shared = differs < 0 ? first.length : differs;
  const from = Math.max(first.lastIndexOf(" ", shared - 1) + 1, shared - HEAD_CHARACTERS);
  const head = first.slice(0, HEAD_CHARACTERS).join("").trimEnd();
  return all.map((characters) => `${head}…${cut(characters.slice(from))}`);
}

/** Short enough for an axis. Labels that differ never come out alike, even if they must stay whole. */
export function shortLabels(labels: string[]): string[] {
  const alike = new Map<string, string[]>();
  for (const label of new Set(labels)) {
    const short = cut([...label]);
    alike.set(short, [...(alike.get(short) ?? []), label]);
  }
  const shorts = new Map<string, string>();
  const uses = new Map<string, number>();
  for (const [short, group] of alike) {
    const apart = group.length === 1 ? [short] : fromDifference(group);
    for (const [at, label] of group.entries()) {
      const text = apart[at] ?? label;
      shorts.set(label, text);
      uses.set(text, (uses.get(text) ?? 0) + 1);
    }
  }
  return labels.map((label) => {
    const text = shorts.get(label) ?? label;
    return uses.get(text) === 1 ? text : label;
  });
}
