import { dispatch } from "../backend";
import { Attachments } from "./attachments";
import { Drafts } from "./drafts";

// These outlive the composer, whose place a recording or the tour takes.
export const drafts = new Drafts((draft) => dispatch({ type: "saveDraft", draft }));
export const attachments = new Attachments();
