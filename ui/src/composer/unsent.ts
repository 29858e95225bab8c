import { dispatch } from "../backend";
import { Drafts } from "./drafts";

// They outlive the composer, whose place a recording or the tour takes.
export const drafts = new Drafts((draft) => dispatch({ type: "saveDraft", draft }));
