import { Channel, convertFileSrc, invoke } from "@tauri-apps/api/core";
import type {
  Artifact,
  Command,
  ExtensionCommand,
  Picture,
  Reply,
  Status,
  Update,
} from "./protocol";

/** Rejects with a message if the core could not start. */
export async function subscribe(onUpdate: (update: Update) => void): Promise<void> {
  await invoke("subscribe", { updates: new Channel<Update>(onUpdate) });
}

/** For the small windows. The current status comes at once, and then each change. */
export async function watchStatus(onStatus: (status: Status) => void): Promise<void> {
  await invoke("watch_status", { updates: new Channel<Status>(onStatus) });
}

/** Rejects with a message for the user. */
export function dispatch(command: Command): Promise<Reply> {
  return invoke<Reply>("dispatch", { command });
}

/** For the open session and its workspace. Rejects with a message for the user. */
export function dispatchExtension(command: ExtensionCommand): Promise<Reply> {
  return dispatch({ type: "extension", command });
}

export interface Drop {
  /** Files are being held over the window. */
  hovering: boolean;
  /** Empty until they are dropped. */
  paths: string[];
}

export async function watchDrops(onDrop: (drop: Drop) => void): Promise<void> {
  await invoke("watch_drops", { drops: new Channel<Drop>(onDrop) });
}

/** Null if the user cancels. */
export function chooseFolder(title: string): Promise<string | null> {
  return invoke<string | null>("choose_folder", { title });
}

/** Empty if the user cancels. */
export function chooseFiles(title = "Attach files"): Promise<string[]> {
  return invoke<string[]>("choose_files", { title });
}

/** Null if the user cancels. */
export function chooseModelFile(): Promise<string | null> {
  return invoke<string | null>("choose_model_file");
}

/** Suggests `name`. Null if the user cancels. */
export function chooseExportFile(title: string, name: string): Promise<string | null> {
  return invoke<string | null>("choose_export_file", { title, name });
}

export async function openLink(url: string): Promise<void> {
  await invoke("open_link", { url });
}

export async function showMainWindow(): Promise<void> {
  await invoke("show_window");
}

export async function restart(): Promise<void> {
  await invoke("restart");
}

export async function quit(): Promise<void> {
  await invoke("quit");
}

export function imageUrl(picture: Picture): string {
  return convertFileSrc(picture.image, "reins-image");
}

export function liveImageUrl(sessionId: string, frame: number): string {
  return convertFileSrc(`live/${sessionId}/${frame}`, "reins-image");
}

/** What the last screen test captured. A number not used before keeps the cache out of it. */
export function screenImageUrl(capture: number): string {
  return convertFileSrc(`screen/${capture}`, "reins-image");
}

export function artifactImageUrl(artifact: Artifact): string {
  return convertFileSrc(`artifact/${artifact.path}`, "reins-image");
}

export function pageImageUrl(artifact: Artifact, page: number): string {
  return convertFileSrc(`page/${page}/${artifact.path}`, "reins-image");
}

export function messageOf(rejection: unknown): string {
  return rejection instanceof Error ? rejection.message : String(rejection);
}
