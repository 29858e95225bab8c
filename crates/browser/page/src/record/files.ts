/** Files that the user chooses or drops. */

import { roleOf } from "../affordances";
import { landingOf } from "../guard";
import { forget } from "../memo";
import { controlRound } from "../targets";
import { climb } from "../tree";
import { type Act, type Gesture, describe, latestGesture, revise, start } from "./gestures";

let chosen: File[] = [];

export const chosenFile = (index: number): File | null => chosen[index] ?? null;

function uploadOf(files: FileList): Act {
  chosen = [...files];
  return { upload: { files: chosen.map((file) => file.name) } };
}

/** The click that opened the chooser becomes the upload, since a run clicks that control itself. */
export function watchChooser(input: Element): void {
  const opening: Gesture | undefined = latestGesture();
  const ended = new AbortController();
  const onEnd = (event: Event): void => {
    if (!event.isTrusted || !opening) return;
    ended.abort();
    forget();
    const { files } = input as HTMLInputElement;
    const act = event.type === "input" && files?.length ? uploadOf(files) : null;
    revise(opening, { act, isSure: true, isOver: true });
  };
  for (const type of ["input", "cancel"])
    input.addEventListener(type, onEnd, { capture: true, signal: ended.signal });
}

/** Returns whether it brought files. */
export function onFilesDropped(event: DragEvent): boolean {
  const [files, hit] = [event.dataTransfer?.files, landingOf(event)];
  if (!files?.length || !hit) return false;
  const zone = climb(hit, (at) => roleOf(at) === "dropzone") ?? controlRound(hit) ?? hit;
  start(uploadOf(files), describe(zone));
  return true;
}
