import { PASSWORD, USER } from "../../apps/account.js";
import { link } from "../eyes.js";

export const wagtail = {
  profile: "museum",
  async signIn(person) {
    await person.signIn("username", USER, PASSWORD);
    await person.see(link("Snippets"));
  },
};
