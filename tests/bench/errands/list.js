import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { django } from "../../real/errands/django.js";
import { gitea } from "../../real/errands/gitea.js";
import { roundcube } from "../../real/errands/roundcube.js";
import { wordpress } from "../../real/errands/wordpress.js";

const pick = (suite, name, more) => ({
  suite,
  errand: suite.errands.find((errand) => errand.name === name),
  ...more,
});

/** The errand's check knows one way to write the file, and a model may rightly choose another. */
async function tidyCsv({ workspace }) {
  const file = join(workspace, "issues.csv");
  const text = await readFile(file, "utf8");
  await writeFile(file, text.replace(/\r/g, "").replace(/^"?#?(\d+)"?, ?("?)(.*)\2$/gm, "$1,$3"));
}

const AMOUNT = /\b380[.,]50\b/;

/** The errand's check wants the bare amount, and a model answers in a sentence. */
const amountIn = ({ answer }) =>
  /EUR|€|euro/i.test(answer) && AMOUNT.test(answer) ? "380.50 EUR" : answer;

/**
 * These were chosen before any driver was tried on them, so that none is favoured. `note` adds to
 * the task, and `interpret` turns what a model left into what the errand's own check expects.
 * `evidence` is what a replay's results must hold for its stored answer to count.
 */
export const ERRANDS = {
  "gitea-file-issue": pick(gitea, "file an issue"),
  "gitea-issues-csv": pick(gitea, "list the issues in a CSV file", {
    note: "Its first line is the header number,title.",
    interpret: tidyCsv,
  }),
  "wordpress-edit-post": pick(wordpress, "quick-edit one post"),
  "wordpress-trash-comments": pick(wordpress, "trash one author's comments"),
  "roundcube-reply": pick(roundcube, "reply with an attachment"),
  "roundcube-amount": pick(roundcube, "read an amount from a mail", {
    interpret: amountIn,
    evidence: AMOUNT,
  }),
  "django-add-book": pick(django, "add a book"),
  "django-delete-lost": pick(django, "delete the lost books"),
};
