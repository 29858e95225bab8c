import assert from "node:assert/strict";
import { django } from "../errands/django.js";
import { dokuwiki } from "../errands/dokuwiki.js";
import { gitea } from "../errands/gitea.js";
import { mediawiki } from "../errands/mediawiki.js";
import { redmine } from "../errands/redmine.js";
import { roundcube } from "../errands/roundcube.js";
import { roundup } from "../errands/roundup.js";
import { trac } from "../errands/trac.js";
import { wagtail } from "../errands/wagtail.js";
import { wordpress } from "../errands/wordpress.js";

/**
 * @typedef {Record<string, string>} Values
 * @typedef {object} Errand
 * @property {string} name
 * @property {(values: Values) => string} task What the user asks for.
 * @property {string[]} columns The names of the user's values.
 * @property {string[]} recorded The values of the session.
 * @property {string[][]} replayed Three new sets: one for `--param`, and two for a CSV file.
 * @property {Record<string, string | Buffer>} [files] What the workspace holds at the start.
 * @property {(page: object, values: Values) => Promise<string | void>} run
 *   The model's part, from the front page on. It may give the closing words.
 * @property {(values: Values, before: object) => object} changes
 *   All that may differ in the app's data afterwards, and must. A field can be a pattern.
 * @property {(values: Values) => object} [halfWay] Rows that a run which stops may leave behind.
 * @property {(values: Values, before: object) => string} [answer] What an output must hold.
 *
 * Beside its `errands`, a set's file for an app may export `seed(app)`. That adds the data which
 * only those errands need, so that the pages of every other set stay as they are. It may also
 * export `moreState(app)`, which gives the rows that only those errands are judged by.
 */

const FIRST_APPS = { django, gitea, roundcube, wordpress };
const OTHER_APPS = { trac, wagtail };
const SIX_APPS = { ...FIRST_APPS, ...OTHER_APPS };
const FURTHER_APPS = { dokuwiki, mediawiki, redmine, roundup };
export const SUITES = { ...SIX_APPS, ...FURTHER_APPS };

const APPS_BY_SET = {
  tuning: FIRST_APPS,
  "more-tuning": FIRST_APPS,
  "held-out": SIX_APPS,
  "other-apps": OTHER_APPS,
  latest: SIX_APPS,
  fresh: SIX_APPS,
  further: FURTHER_APPS,
  "further-aside": FURTHER_APPS,
  mixed: { ...FURTHER_APPS, django, gitea, wordpress, trac },
};

export const TUNING_SETS = ["tuning", "more-tuning"];
export const SETS = Object.keys(APPS_BY_SET);

function withValues({ columns, recorded, replayed, ...errand }) {
  const named = (row) => Object.fromEntries(columns.map((column, index) => [column, row[index]]));
  // Otherwise a routine that has fixed a value could pass.
  const isNew = (row) => row.every((value, index) => value !== recorded[index]);
  assert.ok(replayed.length === 3 && replayed.every(isNew), `${errand.name} needs three new sets`);
  return { ...errand, recorded: named(recorded), replayed: replayed.map(named) };
}

async function errandsOf(app) {
  const all = [];
  for (const set of SETS.filter((set) => app in APPS_BY_SET[set])) {
    const { errands, seed, moreState } = await import(`./${set}/${app}.js`);
    all.push(...errands.map((errand) => ({ ...withValues(errand), app, set, seed, moreState })));
  }
  return all;
}

export const ERRANDS = (await Promise.all(Object.keys(SUITES).map(errandsOf))).flat();
