/** Each colleague's address, which cannot be told from the name. */
const STAFF = {
  "Abel Grant": "loans@example.test",
  "Brigid Nash": "b.n@example.test",
  "Cyril Okoye": "cyril.o@example.test",
  "Dana Fischer": "events@example.test",
  "Elias Nash": "eli@example.test",
  "Freya Lund": "freya2@example.test",
  "Goran Babic": "stacks@example.test",
  "Helen Tran": "htr@example.test",
};
const GROUPS = ["Cataloguers", "Front desk", "Interns", "Weekend staff"];

export const seed = (app) =>
  app.runPython(`
from django.contrib.auth.models import Group, Permission, User
for name, email in ${JSON.stringify(STAFF)}.items():
    first, last = name.split()
    User.objects.create_user((first[0] + last).lower(), email,
                             first_name=first, last_name=last, is_staff=True)
for name in ${JSON.stringify(GROUPS)}:
    group = Group.objects.create(name=name)
    group.permissions.set(Permission.objects.filter(content_type__app_label="library"))
`);

export const errands = [
  {
    name: "look up a colleague's email",
    task: ({ name }) => `What email address do we have for the user ${name}?`,
    columns: ["name"],
    recorded: ["Dana Fischer"],
    replayed: [["Elias Nash"], ["Goran Babic"], ["Abel Grant"]],
    async run(page, { name }) {
      await page.click("link", "Users");
      await page.type("textbox", "Search", name, { pressEnter: true });
      return `It is ${(await page.see(/[\w.]+@example\.test/, "@example.test"))[0]}.`;
    },
    changes: () => ({}),
    answer: ({ name }) => STAFF[name],
  },
  {
    name: "take a permission from a group",
    task: ({ group, permission }) =>
      `Take the permission "${permission}" away from the group ${group}.`,
    columns: ["group", "permission"],
    recorded: ["Interns", "Library | book | Can delete book"],
    replayed: [
      ["Front desk", "Library | author | Can delete author"],
      ["Weekend staff", "Library | genre | Can add genre"],
      ["Cataloguers", "Library | genre | Can change genre"],
    ],
    async run(page, { group, permission }) {
      await page.click("link", "Groups");
      await page.click("link", group);
      await page.fill(
        [[["listbox", /^Chosen permissions/], permission]],
        ["button", /^Remove selected/],
      );
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes({ group, permission }, before) {
      const codename = permission.split("Can ")[1].replace(" ", "_");
      const kept = before[`group ${group}`].permissions.split(",").filter((it) => it !== codename);
      return { [`group ${group}`]: { permissions: kept.join() } };
    },
  },
  {
    name: "rename a genre",
    task: ({ name, newName }) => `Rename the genre ${name} to "${newName}".`,
    columns: ["name", "newName"],
    recorded: ["Cooking", "Food and drink"],
    replayed: [
      ["Science", "Nature & physics"],
      ["Crime", "Thrillers"],
      ["Travel", "Travellers' tales"],
    ],
    async run(page, { name, newName }) {
      await page.click("link", "Genres");
      await page.click("link", name);
      await page.fill([[["textbox", "Name:"], newName]], ["button", "Save"]);
      await page.see("was changed successfully");
    },
    changes: ({ name, newName }, before) => ({
      [`genre ${name}`]: "gone",
      [`genre ${newName}`]: {},
      ...Object.fromEntries(
        Object.keys(before)
          .filter((key) => before[key].genres === name)
          .map((key) => [key, { genres: newName }]),
      ),
    }),
  },
];
