/** What the page's style sheets say, so that not every element has to be asked. */

import { layoutMemo } from "./memo";

const MAX_RULES = 30_000;
/** Matching more than this costs as much as asking each element for its pseudo-elements. */
const MAX_WRITERS = 150;
const PSEUDO = /::(before|after|marker)$/;
/** Nothing, or a glyph of an icon font. */
const WORDLESS = /^(none|normal|"[\s\p{Co}\u200b]*"( \/ .*)?)$/u;

interface Findings {
  size: number;
  hovered: string[];
  revealed: string[];
  revealedNow: string[];
  /** Null if it cannot be told which elements have generated text. */
  writers: string[] | null;
  painters: string[];
}

export interface Selectors {
  /** The elements whose `:hover` shows a descendant or a sibling. */
  hovered: string;
  /** What that shows. */
  revealed: string;
  /** The same, but only while the pointer has it show. */
  revealedNow: string;
  /** The elements that may have text in `::before` or `::after`. */
  writers: string;
  /** The elements whose pseudo-elements may be a coloured dot, or a line through them. */
  painters: string;
}

const known = new WeakMap<CSSStyleSheet, Findings>();
/** Splits a selector list at its own commas, and not at those inside `:is()`. */
const partsOf = (list: string): string[] => list.split(/,(?![^(]*\))\s*/);
const isValid = (selector: string): boolean => CSS.supports(`selector(${selector})`);

function noteHover(selector: string, style: CSSStyleDeclaration, found: Findings): void {
  const shows = style.display !== "" || style.visibility !== "" || style.opacity.startsWith("1");
  if (!shows && !style.position && !style.left && !style.clip) return;
  for (const part of partsOf(selector)) {
    const subject = (/.*:is\((.+?):hover \*\)$/.exec(part) ?? /^(.+?):hover ./.exec(part))?.[1];
    if (!subject || !isValid(subject)) continue;
    if (shows) found.hovered.push(subject);
    const revealed = part.replaceAll(":hover", "");
    if (revealed.includes("::") || !isValid(revealed)) continue;
    found.revealed.push(revealed);
    found.revealedNow.push(part);
  }
}

function notePseudo(selector: string, style: CSSStyleDeclaration, found: Findings): void {
  const writes = style.content !== "" && !WORDLESS.test(style.content);
  const paints =
    /^[45]\d%$/.test(style.top) || (style.backgroundColor !== "" && selector.includes("::before"));
  if (!writes && !paints) return;
  for (const part of partsOf(selector).filter((at) => PSEUDO.test(at))) {
    const host = part.replace(PSEUDO, "").replace(/(^|[ >+~])$/, "$1*");
    if (writes && !isValid(host)) found.writers = null;
    else if (writes) found.writers?.push(host);
    if (paints && isValid(host)) found.painters.push(host);
  }
}

const nothing = (size: number): Findings => ({
  size,
  hovered: [],
  revealed: [],
  revealedNow: [],
  writers: [],
  painters: [],
});

function scan(sheet: CSSStyleSheet): Findings {
  const found = nothing(sheet.cssRules.length);
  let left = MAX_RULES;
  const note = (selector: string, rule: { style: CSSStyleDeclaration }): void => {
    if (selector.includes(":hover")) noteHover(selector, rule.style, found);
    if (selector.includes("::")) notePseudo(selector, rule.style, found);
  };
  const visit = (rules: CSSRuleList, outer = ""): void => {
    for (let index = 0, count = rules.length; index < count; index++) {
      const rule = rules[index];
      if (left-- < 0) found.writers = null;
      else if (rule instanceof CSSStyleRule) {
        const { selectorText, cssRules } = rule;
        const selector = outer ? selectorText.replaceAll("&", `:is(${outer})`) : selectorText;
        note(selector, rule);
        if (cssRules.length > 0) visit(cssRules, selector);
      } else if (rule instanceof CSSNestedDeclarations) note(outer, rule);
      else if (rule instanceof CSSGroupingRule) visit(rule.cssRules, outer);
      else if (rule instanceof CSSImportRule && rule.styleSheet) visit(rule.styleSheet.cssRules);
    }
  };
  visit(sheet.cssRules);
  return found;
}

function findingsOf(sheet: CSSStyleSheet): Findings {
  try {
    const earlier = known.get(sheet);
    if (earlier?.size === sheet.cssRules.length) return earlier;
    known.set(sheet, scan(sheet));
    return findingsOf(sheet);
  } catch {
    // The rules of another origin's sheet cannot be read.
    return { ...nothing(0), writers: null };
  }
}

export const selectorsIn = layoutMemo((root: Document | ShadowRoot): Selectors => {
  const all = [...root.styleSheets, ...root.adoptedStyleSheets].map(findingsOf);
  const joined = (lists: string[][]): string => [...new Set(lists.flat())].join();
  const writers = all.map((found) => found.writers ?? ["*"]).flat();
  return {
    hovered: joined(all.map((found) => found.hovered)),
    revealed: joined(all.map((found) => found.revealed)),
    revealedNow: joined(all.map((found) => found.revealedNow)),
    painters: joined([all.flatMap((found) => found.painters).slice(-MAX_WRITERS)]),
    writers: writers.length > MAX_WRITERS || writers.includes("*") ? "*" : joined([writers]),
  };
});
