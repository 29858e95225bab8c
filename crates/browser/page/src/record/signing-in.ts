/** Tells the fields that hold secrets, and the forms that sign in, from all others. */

import * as dom from "../dom";
import { attr, hasAtMost, matches } from "../dom";
import { formOf } from "../forms";
import { widthOf } from "../geometry";
import { shownNameOf } from "../guess";
import { expectsCode } from "../lock";
import { memo } from "../memo";
import { isPassword, rememberPassword } from "../passwords";
import { TEXT_FIELDS } from "../roles";
import { climb, parentOf, shadowOf } from "../tree";
import { isVisible } from "../visibility";
import { describe, send } from "./gestures";

const MAX_FORM_SIZE = 200;
const MAX_BOX_SIZE = 60;
const ONE_TIME =
  /\b(t?otp|2fa|mfa|passcode|one.?time.?(code|pass\w*)|(verification|authenticat\w+|recovery|backup|scratch).?code)\b/i;

const PASSWORD = /\b(pass ?(word|phrase|wort)|pin)\W*$/i;
/** As a whole label or name, where "Postcode" or "Product code" is something else. */
const ONLY_CODE =
  /^((enter|type|your|the|a|\w+.digit|security|sms|email|login|access|confirmation)\s+)*(code|token)\W*$/i;
const NARROW = 70;

/** What has held a password field, which a button to show the password may replace. */
const holders = new WeakSet<Element>();

function fieldsIn(box: Element | ShadowRoot): HTMLInputElement[] {
  return [...dom.queryAll(box, "*")].flatMap((at) => {
    const root = shadowOf(at);
    if (root) return fieldsIn(root);
    return matches(at, TEXT_FIELDS) && isVisible(at) ? (at as HTMLInputElement) : [];
  });
}

const namesOf = (field: Element): string[] =>
  [
    ...["autocomplete", "name", "id"].map((name) => attr(field, name) ?? ""),
    shownNameOf(field, "textbox"),
  ].map((name) => name.replaceAll("_", " "));

/** The fields of its form, or of the nearest part of the page that has others. */
function companyOf(field: Element): HTMLInputElement[] {
  const isEnd = (at: Element): boolean => !hasAtMost(at, MAX_BOX_SIZE) || fieldsIn(at).length > 1;
  const box = formOf(field) ?? climb(parentOf(field), isEnd);
  const limit = box instanceof HTMLFormElement ? MAX_FORM_SIZE : MAX_BOX_SIZE;
  return box && hasAtMost(box, limit) ? fieldsIn(box) : [field as HTMLInputElement];
}

/** The boxes of a code that is typed a character to a box, if the field is one of them. */
function boxesOf(field: Element): HTMLInputElement[] {
  const isBox = (at: HTMLInputElement): boolean =>
    at.maxLength === 1 || (expectsCode() && widthOf(dom.boundsOf(at)) < NARROW);
  const boxes =
    field instanceof HTMLInputElement && isBox(field) ? companyOf(field).filter(isBox) : [];
  return boxes.length > 3 ? boxes : [];
}

function isReplacement(field: Element): boolean {
  const holder = parentOf(field);
  return (
    !!holder &&
    holders.has(holder) &&
    !fieldsIn(holder).some((at) => at !== field && isPassword(at))
  );
}

export const isSecret = memo((field: Element): boolean => {
  if (!isPassword(field)) {
    if (!(field instanceof HTMLInputElement) || !matches(field, TEXT_FIELDS)) return false;
    const says = (words: RegExp): boolean => namesOf(field).some((name) => words.test(name));
    const isCode =
      says(ONE_TIME) || (expectsCode() && says(ONLY_CODE)) || boxesOf(field).length > 0;
    if (!isCode && !says(PASSWORD) && !isReplacement(field)) return false;
    rememberPassword(field);
  }
  const holder = parentOf(field);
  if (holder && matches(field, "[type=password]") && hasAtMost(holder, MAX_BOX_SIZE))
    holders.add(holder);
  return true;
});

/** It may be a code or part of the chore, so it stays a step, and its text is kept out of that. */
export function mayBeCode(field: Element): boolean {
  if (!expectsCode() || !(field instanceof HTMLInputElement)) return false;
  const isShort = (field.maxLength > 0 && field.maxLength <= 10) || field.inputMode === "numeric";
  const isNamedSo = namesOf(field).some((name) => /\b(code|token)\b/i.test(name));
  return (isShort || isNamedSo) && companyOf(field).length === 1;
}

/** Some sites put their whole page in one form, and some have none. */
function boxOf(element: Element): Element | null {
  const form = formOf(element);
  if (form && hasAtMost(form, MAX_FORM_SIZE)) return form;
  const found = climb(
    parentOf(element),
    (at) => !hasAtMost(at, MAX_BOX_SIZE) || fieldsIn(at).some(isSecret),
  );
  if (!found || !hasAtMost(found, MAX_BOX_SIZE)) return null;
  // What stands beside a form for signing in is no part of it.
  return fieldsIn(found).some((at) => isSecret(at) && formOf(at) !== form) ? null : found;
}

/** A form with a new password, or with many other fields, does something else. */
function signsIn(fields: HTMLInputElement[]): boolean {
  const secrets = fields.filter(isSecret);
  return (
    secrets.length > 0 &&
    secrets.filter((at) => at.type === "password" && at.maxLength !== 1).length <= 1 &&
    !secrets.some((at) => matches(at, "[autocomplete=new-password]")) &&
    fields.length - secrets.length <= 2
  );
}

/** So that the driver can mask it, wherever the site shows it later. */
export function tellOfSecret(field: Element): void {
  const boxes = boxesOf(field);
  const parts = boxes.length > 0 ? boxes : [field as HTMLInputElement];
  send({ secret: parts.map((part) => part.value ?? dom.rawText(part)).join("") });
}

/** Returns whether input to the element is part of signing in, and if so tells the driver. */
export function noteSigningIn(element: Element): boolean {
  const box = boxOf(element);
  const fields = box ? fieldsIn(box) : [];
  if (!signsIn(fields)) return false;
  const secrets = fields.filter(isSecret);
  secrets.forEach(tellOfSecret);
  const field = describe(...secrets.slice(0, 1))[0] ?? null;
  send({ signIn: { field, asksWho: fields.length > secrets.length } });
  return true;
}
