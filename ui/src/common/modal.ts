import type { Attachment } from "svelte/attachments";

/** Shows a dialog for as long as it is mounted. Pressing its backdrop closes it, as Esc does. */
export const modal: Attachment<HTMLDialogElement> = (dialog) => {
  const opener = document.activeElement;
  dialog.showModal();
  dialog.querySelector<HTMLElement>("[data-initial-focus]")?.focus();
  dialog.addEventListener("mousedown", (event) => {
    if (event.target !== dialog) return;
    event.preventDefault();
    if (dialog.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
  });
  // A dialog that is removed while open does not hand the focus back by itself.
  return () => {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  };
};
