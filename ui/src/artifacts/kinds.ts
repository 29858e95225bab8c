import Activity from "@lucide/svelte/icons/activity";
import FileDown from "@lucide/svelte/icons/file-down";
import Image from "@lucide/svelte/icons/image";
import type { ArtifactKind } from "../protocol";

export const KINDS: Record<ArtifactKind, { label: string; icon: typeof Image }> = {
  screenshot: { label: "Screenshot", icon: Image },
  trace: { label: "Trace", icon: Activity },
  download: { label: "Download", icon: FileDown },
};
