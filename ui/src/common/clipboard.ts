/** Resolves to whether it worked. If not, the text is left selected for the user to copy. */
export async function copyTextOf(element: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(element.textContent);
    return true;
  } catch {
    // A web view may lack the clipboard API, or refuse it on the app's own scheme.
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy");
  }
}
