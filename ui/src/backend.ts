import { Channel, convertFileSrc, invoke } from "@tauri-apps/api/core";
import type { Artifact, Command, Picture, Reply, Update } from "./protocol";

/** Rejects with a message if the core could not start. */
export async function subscribe(onUpdate: (update: Update) => void): Promise<void> {
  await invoke("subscribe", { updates: new Channel<Update>(onUpdate) });
}

/** Rejects with a message for the user. */
export function dispatch(command: Command): Promise<Reply> {
  return invoke<Reply>("dispatch", { command });
}

export async function openLink(url: string): Promise<void> {
  await invoke("open_link", { url });
}

export function imageUrl(picture: Picture): string {
  return convertFileSrc(picture.image, "reins-image");
}

export function liveImageUrl(sessionId: string, frame: number): string {
  return convertFileSrc(`live/${sessionId}/${frame}`, "reins-image");
}

export function artifactImageUrl(artifact: Artifact): string {
  return convertFileSrc(`artifact/${artifact.path}`, "reins-image");
}

export function messageOf(rejection: unknown): string {
  return rejection instanceof Error ? rejection.message : String(rejection);
}
