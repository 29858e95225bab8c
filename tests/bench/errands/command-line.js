const BLANK = /^(?:[ \t]|\\\n)+/;
const JOINT = /^(?:&&\s*|[;\n]\s*)/;
const REDIRECT = /^(?:2>&1|>>?)/;
const WORD = /^(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^\n]|[^\s'"\\;&|<>()`$])+/;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
const HERE_DOCUMENT = /^<<\s*(['"]?)(\w+)\1([^\n]*)\n([^]*?\n)\2(?=\n|$)/;
const CAT = /^cat\s+(<<\s*\S+?)\s*\|/;

const unquote = (word) =>
  word.replace(
    QUOTED,
    (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, "$1"),
  );

/**
 * Splits a shell's command line into commands, so that a model's line needs no real shell.
 * Each has its `words`, whether it `needsSuccess` of the one before, and perhaps the `input` of a
 * here-document and an `output` file. Nothing is expanded.
 */
export function parseCommandLine(line) {
  const commands = [{ words: [] }];
  let rest = line.trim();
  let found;
  const take = (pattern) => {
    found = pattern.exec(rest);
    if (found) rest = rest.slice(found[0].length);
    return found;
  };

  while (rest) {
    const command = commands.at(-1);
    if (take(BLANK)) continue;
    if (take(JOINT)) {
      commands.push({ words: [], needsSuccess: found[0].startsWith("&&") });
    } else if (command.words.length === 0 && take(CAT)) {
      // The guide of agent-browser pipes a script in this way, which is the same as giving it.
      rest = found[1] + " " + rest;
    } else if (take(HERE_DOCUMENT)) {
      command.input = found[4];
      rest = found[3] + rest;
    } else if (take(REDIRECT)) {
      if (found[0] === "2>&1") continue;
      const appends = found[0] === ">>";
      take(BLANK);
      if (!take(WORD)) throw new Error("A file's name must follow >");
      command.output = { path: unquote(found[0]), appends };
    } else if (take(WORD)) {
      command.words.push(unquote(found[0]));
    } else {
      throw new Error(`This shell cannot run: ${rest.slice(0, 40)}`);
    }
  }
  return commands.filter(({ words }) => words.length > 0);
}
