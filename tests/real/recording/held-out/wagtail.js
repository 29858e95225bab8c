import { button, link, the, words } from "../eyes.js";
import { errand } from "../reuse.js";

const ARTICLE = ["Sails mended", "Events", "2026-11-03", "Colm Brandt", "Watch from the gallery."];

export const wagtail = [
  {
    ...errand("wagtail", "publish an article", ARTICLE, "other-apps"),
    async perform(person, { title, section, date, author, text }) {
      await person.click(button("Pages"));
      await person.click(the(".c-page-explorer__item__link", /Harbour Museum/));
      await person.click(
        the(
          `a[title="Explore child pages of '${section}'"],a[aria-label="Explore child pages of '${section}'"]`,
        ),
      );
      await person.click(the("a[aria-label='Add child page']"));
      await person.click(link("Article"));
      await person.fill(the("#id_title"), title, { slips: true });
      await person.fill(the("#id_date"), date);
      await person.key("Tab");
      await person.click(button(/^Choose (a )?person/i));
      await person.fill(the(".modal input[name=q]"), author);
      await person.see(words(/There (is|are) \d+ match/));
      await person.click(the(".modal a", author));
      await person.fill(the(".public-DraftEditor-content"), text);
      await person.click(the("footer .w-dropdown__toggle"));
      await person.click(button("Publish"));
      await person.see(words(/created and published/));
    },
  },
  {
    ...errand("wagtail", "unpublish a page", ["Winter lecture"], "other-apps"),
    async perform(person, { title }) {
      await person.fill(the("#menu-search-q"), title);
      await person.key("Return");
      await person.hover(link(title));
      await person.click(the(".w-dropdown__toggle", "", the("tr", new RegExp(title))));
      await person.click(link("Unpublish"));
      await person.click(button(/^Yes, unpublish/));
      await person.see(the(".messages li", /unpublished/));
    },
  },
];
