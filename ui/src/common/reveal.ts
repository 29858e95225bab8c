/** Scrolls to the outcome of a request, which may appear below the fold. */
export function reveal(element: HTMLElement): void {
  element.scrollIntoView({ block: "nearest" });
}
