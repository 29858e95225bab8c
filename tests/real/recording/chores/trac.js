import { link } from "../eyes.js";

export const trac = {
  // Trac has no form for this. It takes the user's name from its web server.
  signIn: (person) => person.see(link("NEW TICKET")),
};
