import { page } from "./harness.js";
import { field, form, recordingOf } from "./cases.js";

const editing = (fields) => ({ "GET /": () => page("Edit", form("/guests", fields)) });

async function edit(person, id, work) {
  await person.sees("Edit");
  await person.click(id, 0.85);
  await work();
  await person.click("go");
  await person.sees("Added");
}

recordingOf(
  "a field that the page reset is typed after the step that reset it",
  editing(
    `${field("Price", "price")}<label>Product <select name="product" onchange="price.value = 10"><option>None<option>Chair<option>Desk</select></label>`,
  ),
  (person) =>
    edit(person, "price", async () => {
      await person.write("25");
      await person.key("Tab", "Down");
      await person.click("price");
      await person.key("ctrl+a");
      await person.write("25");
    }),
  {
    values: { price: "99", product: "Desk" },
    posted: { path: "/guests", price: "99", product: "Desk" },
  },
);

const sizes = ["Small", "Medium", "Large", "Huge"].map(
  (size, at) =>
    `<label><input type="radio" name="size" value="${size}" ${at ? "" : "checked"}>${size}</label>`,
);
recordingOf(
  "of the radio buttons that the arrow keys pass, only the last is a step",
  editing(`${field("Guest", "guest")}<fieldset><legend>Size</legend>${sizes.join("")}</fieldset>`),
  (person) =>
    edit(person, "guest", async () => {
      await person.write("Ada");
      await person.key("Tab", "Down");
      await person.key("Down");
    }),
  {
    parameters: { guest: "Ada", size: "Large" },
    values: { size: "Huge" },
    posted: { path: "/guests", guest: "Ada", size: "Huge" },
  },
);

recordingOf(
  "a slip in a field's own text, once put right, leaves that text the record's",
  editing(
    `<label>Notes <textarea id="notes" name="notes" cols="60" rows="1">Of record 7</textarea></label>`,
  ),
  (person) =>
    edit(person, "notes", async () => {
      await person.key("End", "BackSpace", "ctrl+z", "End");
      await person.write(" called");
    }),
  { parameters: { notes: "called" } },
);

recordingOf(
  "pasted text and a date",
  editing(
    `${field("Guest", "guest")}${field("Sponsor", "sponsor")}${field("Day", "day", "type=date")}`,
  ),
  (person) =>
    edit(person, "guest", async () => {
      await person.write("Ada");
      await person.key("ctrl+a", "ctrl+c", "Tab", "ctrl+v");
      await person.write(" King\t03042031");
    }),
  {
    parameters: { guest: "Ada", sponsor: "Ada King", day: "2031-03-04" },
    values: { guest: "Bo", sponsor: "Kim", day: "2032-11-30" },
    posted: { path: "/guests", guest: "Bo", sponsor: "Kim", day: "2032-11-30" },
  },
);
