import { keyed } from "../../judge.js";

const GRANTS = `
  SELECT auth_permission.name || ' for ' || username AS name FROM auth_user_user_permissions
  JOIN auth_user ON auth_user.id = user_id
  JOIN auth_permission ON auth_permission.id = permission_id`;

export const seed = (app) =>
  app.runPython(`
from django.contrib.auth.models import User
for name in ["Alma Reyes", "Boris Klein", "Cora Dunne", "Dev Mehta", "Edith Lang", "Femi Ojo",
             "Gwen Price", "Hal Morris", "Ida Lang", "Jon Weber", "Kira Sand", "Leo Conti",
             "Mona Aziz", "Ned Foley", "Olga Marek", "Piet Smit"]:
    first, last = name.split()
    User.objects.create_user((first[0] + last).lower(), f"{first.lower()}@example.test",
                             first_name=first, last_name=last, is_staff=True)
`);

export const moreState = async ({ query }) => keyed("permission", await query(GRANTS));

async function openUser(page, username) {
  await page.click("link", "Users");
  await page.click("link", username);
}

export const errands = [
  {
    name: "record a colleague's new surname",
    task: ({ username, surname, email }) =>
      `The user ${username} got married. Change the last name to ${surname}, and the email to ${email}.`,
    columns: ["username", "surname", "email"],
    recorded: ["cdunne", "Whitlock", "c.w@example.test"],
    replayed: [
      ["elang", "O'Connor", "edith.oc@example.test"],
      ["areyes", "Reyes García", "arg@example.test"],
      ["jweber", "Weber-Holt", "jon.wh@example.test"],
    ],
    async run(page, { username, surname, email }) {
      await openUser(page, username);
      await page.fill(
        [
          [["textbox", "Last name:"], surname],
          [["textbox", "Email address:"], email],
        ],
        ["button", "Save"],
      );
      await page.see("was changed successfully");
    },
    changes: ({ username, surname, email }) => ({
      [`user ${username}`]: { last_name: surname, email },
    }),
  },
  {
    name: "give a user one permission",
    task: ({ username, permission }) => `Give the user ${username} the permission "${permission}".`,
    columns: ["username", "permission"],
    recorded: ["dmehta", "Can change book"],
    replayed: [
      ["gprice", "Can view user"],
      ["ilang", "Can add genre"],
      ["bklein", "Can delete book"],
    ],
    async run(page, { username, permission }) {
      await openUser(page, username);
      await page.type("textbox", /list of available user permissions/, permission);
      await page.click("button", /^Choose all user permissions/);
      await page.click("button", "Save");
      await page.see("was changed successfully");
    },
    changes: ({ username, permission }) => ({ [`permission ${permission} for ${username}`]: {} }),
  },
  {
    name: "delete two temps' accounts",
    task: ({ first, second }) =>
      `Our temps have finished. Delete the users ${first} and ${second}.`,
    columns: ["first", "second"],
    recorded: ["hmorris", "nfoley"],
    replayed: [
      ["fojo", "psmit"],
      ["omarek", "ksand"],
      ["lconti", "maziz"],
    ],
    async run(page, { first, second }) {
      await page.click("link", "Users");
      await page.fill(
        [
          [["checkbox", new RegExp(`^Select.* ${first}$`)], "true"],
          [["checkbox", new RegExp(`^Select.* ${second}$`)], "true"],
          [["combobox", "Action:"], "Delete selected users"],
        ],
        ["button", "Go"],
      );
      await page.click("button", /^Yes, I.m sure/);
      await page.see("Successfully deleted");
    },
    changes: ({ first, second }) => ({ [`user ${first}`]: "gone", [`user ${second}`]: "gone" }),
  },
];
