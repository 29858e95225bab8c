import Activity from "@lucide/svelte/icons/activity";
import FileDown from "@lucide/svelte/icons/file-down";
import FileText from "@lucide/svelte/icons/file-text";
import Image from "@lucide/svelte/icons/image";
import type { Artifact, ArtifactKind } from "../protocol";

export const KINDS: Record<ArtifactKind, { label: string; icon: typeof Image }> = {
  screenshot: { label: "Screenshot", icon: Image },
  trace: { label: "Trace", icon: Activity },
  download: { label: "Download", icon: FileDown },
  written: { label: "Written by Reins", icon: FileText },
};

/** A written file may be the user's own, which Reins only changed. */
export function isDeletable({ kind }: Artifact): boolean {
  return kind !== "written";
}
