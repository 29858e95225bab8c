import { escaped, page, redirect, serve, SIGN_IN } from "./serve.js";

/** A short form. A test may change its button, sign the user out, or take over an answer. */
export async function startGuestbook(t) {
  const book = {
    button: "Add",
    isSignedOut: false,
    form: () => undefined,
    answer: () => undefined,
  };
  const form = () => `<h1>Guests</h1><form method="post" action="/guests">
    <p><label>Guest <input name="guest"></label><p><button>${escaped(book.button)}</button></form>`;
  const site = await serve(t, {
    "GET /new": () =>
      book.isSignedOut ? redirect("/sign-in") : (book.form() ?? page("Guests", form())),
    "GET /sign-in": () => page("Sign in", SIGN_IN),
    "POST /guests": (fields) =>
      book.answer(fields) ?? page("Guests", "<h1>The guest was added</h1>"),
  });
  return { ...site, book, guests: () => site.posts.map(({ guest }) => guest) };
}
