/** Masks the page's passwords in text that reached the driver by another way than a read. */

import { isPassword } from "./passwords";
import { knownRoots } from "./tree";

/** Saving makes a secret parameter of a step that types it. */
export const MASK = "[redacted]";

/** Anything shorter would mask ordinary words, and show where its letters occur. */
const SHORTEST = 4;

function spellings(secret: string): string[] {
  const html = secret.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  return [secret, JSON.stringify(secret).slice(1, -1), html, encodeURIComponent(secret)];
}

export function scrubbed(text: string): string {
  const secrets = [document, ...knownRoots()]
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>("input,textarea")])
    .filter(isPassword)
    .flatMap((field) => [field.value, field.defaultValue])
    .filter((secret) => secret.length >= SHORTEST)
    .flatMap((secret) => spellings(secret.toWellFormed()))
    .sort((a, b) => b.length - a.length);
  return secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}
