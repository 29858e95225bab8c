/**
 * Runs in the page. Describes what a user can reach with this role: whatever is rendered, and not
 * behind a modal dialog. `within` is a selector for a part of the window.
 */
export function describeRole(role, within) {
  const implicit = {
    article: "article",
    button: "button",
    cell: "td",
    dialog: "dialog",
    heading: "h1, h2, h3",
    img: "img",
    listitem: "li",
    main: "main",
    navigation: "nav",
    checkbox: "input[type=checkbox]",
    radio: "input[type=radio]",
    region: "section[aria-labelledby]",
    textbox: "textarea, input:not([type=radio], [type=checkbox])",
  };
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  const nameOf = (element) =>
    element
      .getAttribute("aria-labelledby")
      ?.split(" ")
      .map((id) => document.getElementById(id).textContent)
      .join(" ") ??
    element.getAttribute("aria-label") ??
    element.getAttribute("alt") ??
    (element.type === "checkbox" ? element.labels[0]?.innerText : null) ??
    element.innerText;

  const modal = [...document.querySelectorAll("dialog[open]")].at(-1);
  const selector = `[role=${role}], :is(${implicit[role] ?? ":not(*)"}):not([role])`;
  return [...document.querySelectorAll(selector)]
    .filter((element) => !within || element.closest(within))
    .filter((element) => element.getClientRects().length > 0 && (modal?.contains(element) ?? true))
    .map((element) => ({
      element,
      name: tidy(nameOf(element)),
      text: tidy(element.innerText),
      value: element.value,
      disabled: element.disabled === true,
      checked: element.checked ?? element.getAttribute("aria-checked") === "true",
      busy: element.getAttribute("aria-busy") === "true",
    }));
}
