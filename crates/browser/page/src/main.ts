import { aim } from "./aim";
import type { FrameApi } from "./api";
import { locate, resolve } from "./bindings";
import { changes, printAndRemember } from "./changes";
import { list, scrollList, stretch } from "./collect";
import { holds } from "./conditions";
import { edit, search } from "./edit";
import { find } from "./find";
import { focus, surroundsFocus } from "./focus";
import { facts, fields, fileInput } from "./forms";
import { held } from "./held";
import { disarm, listen } from "./guard";
import { adoptListeners } from "./listeners";
import { hold, holdUntilTold, listenForPerson } from "./lock";
import { markup } from "./markup";
import { forget } from "./memo";
import { named } from "./named";
import { pager, pagerOf } from "./pager";
import { saveCursor, selectItems } from "./outline";
import { ripple, veil } from "./overlay";
import { findRegions } from "./regions";
import { rest, scroll, viewport } from "./scroll";
import { scrubbed } from "./scrub";
import { begin, settle } from "./settle";
import { clean, shorten } from "./strings";
import { adoptRoots, continueFromSurvey, survey, surveyedHosts, surveyedScope } from "./survey";
import { at, focused, reveal, select, throughFrame } from "./targets";
import { abortWaits } from "./timing";
import { isRefusal } from "./refusals";
import { announceNow } from "./announcements";
import { expectFiles, takesFiles } from "./drops";
import { activity } from "./mutations";
import { option } from "./options";
import { endInput } from "./own-doing";
import { listenForPrompts, saveIfPdf, tellOfForms } from "./prompts";
import { readBack } from "./read-back";
import { chosenFile, watchChooser } from "./record/files";
import { noteHidden } from "./record/hover";
import { listenForSteps } from "./record/listen";
import { tellOfSelection } from "./restyled";

const api: FrameApi = {
  look(method, request) {
    const unknown = survey(method === "changes" ? null : request);
    if (unknown.hosts + unknown.scopes > 0) return { survey: unknown };
    continueFromSurvey();
    const seen = api[method](request);
    return isRefusal(seen) ? seen : { seen };
  },
  hosts: surveyedHosts,
  scope: surveyedScope,
  adoptRoots,
  adoptListeners,

  read(request) {
    endInput();
    noteHidden();
    const selection = selectItems(request);
    if (isRefusal(selection)) return selection;
    const lines = printAndRemember(selection.items, request.links);
    announceNow(selection.items);
    return selection.rest ? { lines, cursor: saveCursor(selection.rest) } : { lines };
  },
  changes(request) {
    endInput();
    noteHidden();
    tellOfForms();
    announceNow();
    if (activity.isActing) tellOfSelection();
    return changes(request);
  },
  fields,
  holds,
  scrub: ({ texts }) => texts.map(scrubbed),
  viewport,
  about: () => ({
    url: location.href,
    title: shorten(clean(document.title), 200),
    ready: document.readyState,
  }),

  facts,
  held,
  select,
  named,
  find,
  at,
  focused,
  surroundsFocus,
  node({ id }) {
    const target = locate(id);
    return isRefusal(target) ? null : target.element;
  },
  fileInput,
  reveal,
  throughFrame,

  begin,
  aim,
  edit,
  search,
  option,
  expectFiles,
  takesFiles,
  focus,
  disarm,
  abort() {
    abortWaits();
    disarm();
  },
  readBack,
  async scroll({ id, dx, dy }) {
    const target = id == null ? null : resolve(id);
    return isRefusal(target)
      ? target
      : scroll(target?.element ?? null, dx, dy, findRegions().modal);
  },
  rest,
  settle,
  list,
  stretch,
  scrollList,
  pagerOf,
  pager,
  markup,
  saveIfPdf,
  watchChooser,
  chosenFile,
  hold(request) {
    hold(request);
    listenForSteps();
  },
  holdUntilTold,
  ripple,
  veil,
};

/** Only the calls that make up one look at the page share measurements. */
function preparationFor(method: string): (() => void) | undefined {
  if (["read", "changes", "find", "named"].includes(method)) return continueFromSurvey;
  return ["hosts", "scope", "adoptListeners", "hold"].includes(method) ? undefined : forget;
}

function prepared(): FrameApi {
  const methods = Object.entries(api) as [string, (...args: unknown[]) => unknown][];
  const wrapped = methods.map(([name, method]) => [
    name,
    (...args: unknown[]) => {
      preparationFor(name)?.();
      return method(...args);
    },
  ]);
  return Object.fromEntries(wrapped) as FrameApi;
}

// An element with the id "reins" is visible on the global object too, but not as its own property.
if (!Object.hasOwn(globalThis, "reins")) {
  Object.defineProperty(globalThis, "reins", { value: prepared() });
  // First, so that the guard never takes a person's input for the driver's.
  listenForPerson();
  listenForSteps();
  listen();
  listenForPrompts();
}
