/** Tells the fields that hold secrets, and the forms that sign in, from all others. */

import * as dom from "../dom";
import { attr, hasAtMost, matches } from "../dom";
import { formOf } from "../forms";
import { recordingState } from "../lock";
import { memo } from "../memo";
import { nameOf } from "../names";
import { isPassword, rememberPassword } from "../passwords";
import { codeBoxes } from "../read-back";
import { TEXT_FIELDS } from "../roles";
import { climb, parentOf } from "../tree";
import { isVisible } from "../visibility";
import { describe, send } from "./gestures";

const MAX_FORM_SIZE = 200;
const MAX_BOX_SIZE = 60;
const ONE_TIME =
  /\b(t?otp|2fa|mfa|passcode|one.?time.?(code|pass\w*)|(verification|authenticat\w+|recovery|backup|scratch).?code)\b/i;

const fieldsIn = (box: Element): HTMLInputElement[] =>
  [...dom.queryAll(box, TEXT_FIELDS)].filter(isVisible) as HTMLInputElement[];

/** What a sign-in asks for next, whatever it calls that. */
function isSecondFactor(field: HTMLInputElement, words: string): boolean {
  const form = recordingState() === "signingIn" ? formOf(field) : null;
  const isShort = field.maxLength > 0 && field.maxLength <= 10;
  return form !== null && fieldsIn(form).length === 1 && (isShort || /code|token|pin/i.test(words));
}

export const isSecret = memo((field: Element): boolean => {
  if (isPassword(field)) return true;
  if (!(field instanceof HTMLInputElement) || !matches(field, TEXT_FIELDS)) return false;
  const named = ["autocomplete", "name", "id"].map((name) => attr(field, name));
  const words = [...named, nameOf(field, "textbox")].join(" ").replaceAll("_", " ");
  const isCode =
    ONE_TIME.test(words) || codeBoxes(field).length > 3 || isSecondFactor(field, words);
  if (isCode) rememberPassword(field);
  // The last boxes of a code have too few after them to be told by themselves.
  if (isCode) codeBoxes(field).forEach(rememberPassword);
  return isCode;
});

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
  if (secrets.length === 0)
    return fields.length === 1 && fields.every((at) => matches(at, "[autocomplete~=username]"));
  return (
    secrets.filter((at) => at.type === "password" && at.maxLength !== 1).length <= 1 &&
    !secrets.some((at) => matches(at, "[autocomplete=new-password]")) &&
    fields.length - secrets.length <= 2
  );
}

/** So that the driver can mask it, wherever the site shows it later. */
export function tellOfSecret(field: Element): void {
  const boxes = matches(field, "[maxlength='1']") && boxOf(field);
  const parts = boxes ? fieldsIn(boxes).filter(isSecret) : [field as HTMLInputElement];
  send({ secret: parts.map((part) => part.value ?? dom.rawText(part)).join("") });
}

/** Returns whether input to the element is part of signing in, and if so tells the driver. */
export function noteSigningIn(element: Element): boolean {
  const box = boxOf(element);
  const fields = box ? fieldsIn(box) : [];
  if (!signsIn(fields)) return false;
  const secrets = fields.filter(isSecret);
  secrets.forEach(tellOfSecret);
  send({ signIn: describe(...secrets.slice(0, 1))[0] ?? null });
  return true;
}
