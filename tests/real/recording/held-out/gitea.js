import { USER } from "../../apps/account.js";
import { button, link, the } from "../eyes.js";
import { errand } from "../reuse.js";

export const gitea = [
  {
    ...errand(
      "gitea",
      "add a label",
      ["shipping", "Parcels, late or lost", "#5319e7"],
      "more-tuning",
    ),
    async perform(person, { name, description, color }) {
      await person.click(link(`${USER}/shop`, { css: ".dashboard-repos", text: "" }));
      await person.click(link(/^Issues \d+/));
      await person.click(link("Labels"));
      await person.click(button("New Label"));
      await person.fill(the(".modal input[name=title]"), name, { slips: true });
      await person.fill(the(".modal input[name=description]"), description);
      await person.click(the(".modal input[name=color]"));
      await person.key("ctrl+a");
      await person.write(color);
      await person.click(the(".modal button", /^(Create Label|Save)/));
      await person.see(the("li", new RegExp(description)));
    },
  },
];
