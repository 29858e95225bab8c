/**
 * What the Rust driver can ask of one frame. Every frame runs its own copy in an isolated world,
 * and the driver joins their answers. `src/page/frame_api.rs` mirrors these types.
 *
 * Points and rectangles are CSS pixels of this frame's viewport.
 */

/** Names one binding of node, role, name and row in this frame. Never reused. */
export type Id = number;

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** These four are the page model's own, in `crates/page`. */
export type Mark =
  "struck" | "raised" | "lowered" | "bold" | "italic" | "layout" | { tone: string };
export type Span = string | { text: string; marks: Mark[] };
export type State =
  | string
  | { value: string }
  | { selection: string }
  | { placeholder: string }
  | { text: Span[] }
  | { href: string }
  | { options: { shown: string[]; more: number } }
  | { attribute: [name: string, value: string] }
  | { scrolled: { sideways: boolean; at: number; of: number } };
export type Gap =
  | "clipped"
  | "hiddenMatch"
  | "listGoesOn"
  | "moreFields"
  | Partial<Record<"folded" | "code" | "onScroll" | "tooDeep" | "drawing", { part: Id }>>
  | { repeated: { names: string[] } }
  | { onHover: { names: string[] } }
  | { unlisted: { count: number } };

export interface ElementLine {
  kind: "element";
  id: Id;
  role: string;
  name: string;
  /** The row or group, present only where the name alone is ambiguous. */
  row?: string;
  states?: State[];
  depth?: number;
}

export type Line =
  | { kind: "text"; spans: Span[] }
  | ElementLine
  /** A visible child frame. The driver puts that frame's lines here. */
  | { kind: "frame"; id: Id; name: string }
  | { kind: "gap"; gap: Gap };

export type Permission = "location" | "notifications" | "camera" | "microphone" | "clipboard";

/** An announcement or a prompt of the page model. */
export type Signal =
  | Partial<Record<"message" | "error" | "passing" | "copied" | "selected", string>>
  | { invalid: { field: string; message: string } }
  | { permission: Permission }
  | "print"
  | "savingPdf";

export interface Budget {
  /** Characters of text lines. */
  maxChars: number;
  /** Element lines. */
  maxElements: number;
}

export interface ReadRequest extends Budget {
  /** The caller named no budget, so a page that no read could hold gets a smaller one. */
  mayShrink?: boolean;
  /** Each link comes with its address. */
  links?: boolean;
  /** Leaves out the controls, and all but the page's content. */
  textOnly?: boolean;
  /** Reads only this element's part of the page. */
  within?: Id;
  /** Reads only what matches, from anywhere in the frame, with its row or block. */
  query?: string;
  /** Goes on with the read that returned this cursor, with its `within` and `query`. */
  cursor?: number;
}

export interface Outline {
  lines: Line[];
  /** Present when something was left out. */
  cursor?: number;
}

export interface Restyled {
  line: ElementLine;
  gained: string[];
  lost: string[];
}

export interface Changes {
  /** Controls that keep their id, in another state. */
  changed: Line[];
  added: Line[];
  /** Lines that only changed places, as they now stand. */
  reordered: Line[];
  removed: Line[];
  /** Only where no line has changed. */
  restyled: Restyled[];
  /** More is new or reordered than the budget holds. */
  truncated: boolean;
}

/** Why nothing was done. Its words hold no ids. */
export interface Refusal {
  refused: "stale" | "covered" | "disabled" | "hidden" | "moving" | "password" | "unsuitable";
  cause: string;
  /** What a model could try. A person is not shown it. */
  advice: string;
  /** What is there now (stale), or the cover and its controls (covered). */
  lines?: Line[];
}

/** What policy, the approval card and the journal need to know of a target. */
export interface Facts {
  id: Id;
  role: string;
  name: string;
  /** It has no name of its own, so `name` comes from a label beside it or from its icon. */
  guessed: boolean;
  /** A value given to it may be chosen from a list that the page draws. */
  opensList: boolean;
  /** The name of this frame, where the page round it can be seen. */
  frame: string;
  /** The bound row or group, ambiguous or not; empty where there is none. */
  row: string;
  password: boolean;
  /** Where a link leads, as an absolute URL. */
  href?: string;
  /** Present for a control inside a form. */
  form?: {
    /** Activating this control submits the form. */
    submits: boolean;
    /** The name of the button that Enter would press. */
    submitName: string;
    /** It has fields for a payment card or a bank account. */
    payment: boolean;
  };
  circumstances: Circumstances;
  whereabouts: Whereabouts;
}

export interface Circumstances {
  /** What the dialog or the page asks, to which the control may be the answer. */
  question: string;
  /** The chosen actions that it may carry out. */
  choices: string[];
  /** Words from the address that it leads or posts to. */
  destination: string[];
  /** The labels of its form's ticked options. */
  ticked: string[];
  /** What the page's code calls it. */
  hints: string;
  /** What the page calls the written text that it would send. Empty if there is none. */
  prose: string;
  /** It says that it only opens a menu, a panel or a dialog. */
  opens: boolean;
  /** What the lists of the editor that it belongs to are set to. */
  states: string[];
  /** Some box for longer text on the page holds any. */
  isWritten: boolean;
  /** A link that gives its own name as the value of a filter, as one to a folder does. */
  isPlace: boolean;
}

export interface Held {
  /** The names and values of the fields that show and are filled in. */
  values: [string, string][];
  more: number;
  /** Of those fields and the control, from the control's corner. */
  extent: Rect;
}

export interface Cell {
  text: string;
  /** The header above it or the label before it; empty if it has neither. */
  column: string;
}

/** What a routine is made from. The journal stores it as it is. */
export interface Whereabouts {
  /** Of the control that acts, where the target is only its icon or label. */
  role: string;
  name: string;
  /** The name without the count that it shows. Empty if it shows none. */
  stem: string;
  cells: Cell[];
  among: "twins" | "list" | "dialog" | "text" | "nothing";
  /** Its part of the page, if it has rivals or no name. */
  section: string;
  /** Null if the page is too large to compare. */
  rivals: Rival[] | null;
  leadsTo: string;
  field: string;
  list: string;
  label: string;
  key: string;
  isChoice: boolean;
  isTicked: boolean;
  isCommand: boolean;
  isNextPage: boolean;
  endsLine: boolean;
  inMenu: boolean;
  inDialog: boolean;
  besidePassword: boolean;
}

/** What some namesakes have in common with a target. `crates/page` explains these types. */
export interface Rival {
  name: boolean;
  cells: number[];
  section: boolean;
  leadsTo: boolean;
  field: boolean;
  list: boolean;
  count: number;
}

/** The row has a cell that `is` this, or `has` these words anywhere. Positions count from 1. */
export interface RowRule {
  is?: string;
  has?: string;
  column?: string;
  through?: string;
  position?: number;
}

export interface Sought {
  role: string;
  name: string;
  row?: RowRule[];
  section?: string;
  leadsTo?: string;
  field?: string;
  list?: string;
  /** A count may stand before or after the name. */
  counted?: boolean;
  /** A `*` at either end of the name stands for any text. */
  wild?: boolean;
  ticked?: boolean;
  /** Its text must be empty, or end with a line end. */
  endsLine?: boolean;
  /** How its text must begin and end. */
  holds?: [string, string];
  /** Any number may fit, and the first whose row has none of these keys is taken. */
  except?: string[];
  /** In place of all the rest: the control that leads to a list's next page. */
  nextPage?: boolean;
}

export interface Sighting {
  /** The first of `count` matches. */
  id: Id | null;
  count: number;
  /** How many have the role and name, in whichever row. */
  named: number;
  password: boolean;
  /** It asks who the user is, or for a code, as a sign-in in several stages does. */
  asksWho: boolean;
  isInOtherState: boolean;
  modal: boolean;
  loading: boolean;
  frame: string;
}

export interface Named {
  name?: string;
  role?: string;
  /** Words of its row, or the name of its section or dialog. */
  in?: string;
  /** Of a field and a button of one name, only one can be given a value, or send a form. */
  purpose?: "value" | "submit";
}

export interface Matches {
  count: number;
  /** The first ten. With no match by name, those that come near. */
  lines: ElementLine[];
}

export interface Column {
  /** The same on every page of the list. */
  key: string;
  label: string;
  /** Only a column with a header is kept when it is empty. */
  kind: "header" | "text" | "link";
}

/** The rows that showed when the last were taken. It outlives the document. */
export interface Tail {
  count: number;
  digest: string;
  first: string;
  last: string;
  /** Of the last, from the top of what scrolls. */
  top: number;
  /** The list drops the rows that scroll out of view. */
  isWindow: boolean;
}

export interface StretchRequest {
  selector: string;
  tail?: Tail;
  after: "click" | "scroll" | "rewinding" | "nothing";
}

export interface Stretch {
  columns: Column[];
  /** A row may be shorter than `columns`. */
  rows: string[][];
  /** None of the rows that were taken last is still there. */
  isNewPage: boolean;
  /** More rows show than one answer holds. */
  isCut: boolean;
  /** Rows went by without being drawn. */
  hasGap: boolean;
  /** How many rows the page says that the list has, or 0. */
  declared: number;
  /** How far the list can be scrolled. */
  extent: number;
  tail: Tail | null;
}

export interface Pager {
  name: string;
  /** For a control with no name. */
  selector?: string;
}

export interface AimRequest {
  id: Id;
  /** Use exactly this point, which must hit the element, and do not scroll. */
  point?: Point;
  /** A hover or a drag's end does not need the element to be enabled, and arms no guard. */
  press: boolean;
  /** What is being dragged, and so will not be in the way. */
  ignored?: Id;
  timeoutMs: number;
}

export interface EditRequest {
  id: Id;
  text: string;
  /** `caret` types over the selection. `choose` insists on an option. */
  how: "replace" | "append" | "caret" | "choose" | "set" | "clear";
  /** Which selects that the page draws are set from the text: also those with a field, or none. */
  chooses: "all" | "fieldless" | "none";
  timeoutMs: number;
}

/** How the text gets in. For `insert` and `keys` the field has focus and the guard is armed. */
export type EditPlan =
  /** Insert the text at once, then release its last key. Empty text means press Delete. */
  | { method: "insert" }
  /** The field reacts to single keys (a mask, one box per digit): press each one. */
  | { method: "keys" }
  /** Already set here, with input and change events: select, date, time, range, colour. */
  | { method: "set" }
  /** A checkbox, radio or switch that is not in the wanted state: click it. */
  | { method: "toggle" }
  /**
   * Not a field itself: click it, then edit whatever takes the focus. With `handedOn`, it has
   * already passed the focus to another field.
   */
  | { method: "click"; handedOn: boolean }
  /** A select that the page draws: open it, then ask for the `option`. */
  | { method: "choose"; isOpen: boolean };

export interface ReadBack {
  value: string;
  asAsked: boolean;
  /** All of the text is in the field, or has been moved to a tag beside it. */
  isKept: boolean;
  /** A difference in spaces or punctuation is a loss here. */
  isExact?: boolean;
}

/** What the guard saw between arming and `disarm`. */
export interface Delivery {
  /** At least one event reached the target. */
  delivered: boolean;
  /** Why the guard stopped an event, if it did. */
  blocked?: Refusal;
}

export interface Settled {
  /** The document or a field changed since `begin`. */
  changed: boolean;
  /** The action started a timer or an animation that may still change the page. */
  pending: boolean;
  /** The page asked for a download, which the browser has yet to announce. */
  download: boolean;
}

export type ElementState = "visible" | "hidden" | "enabled" | "disabled" | "checked" | "unchecked";

/** Every part that is given must hold. `state` defaults to `visible`. */
export interface Condition {
  id?: Id;
  selector?: string;
  text?: string;
  state?: ElementState;
  value?: string;
}

export interface Viewport {
  scrollX: number;
  scrollY: number;
  width: number;
  height: number;
  pageWidth: number;
  pageHeight: number;
  /** Device pixels per CSS pixel. */
  scale: number;
  /** Rises whenever anything in the frame scrolls or the frame is resized. */
  moves: number;
}

/** Who has a visible tab. `paused` is the user, who is offered a button to resume. */
export type Hold =
  | { stance: "driving"; action: string }
  | { stance: "paused" }
  | { stance: "recording"; state: RecordingState; latest: string; expectsCode: boolean }
  | { stance: "free" };

/** These two are the protocol's own, in `crates/protocol`. */
export type RecordingState = "recording" | "paused" | "signingIn" | "keepingValue" | "keepingList";
export type RecordingCommand =
  "pause" | "resume" | "removeLast" | "keepValue" | "keepList" | "finish";

export interface FrameApi {
  /**
   * Calls one of these methods, unless the driver must first survey the page: an isolated world
   * sees neither closed shadow roots nor the page's listeners.
   */
  look(
    method: "read" | "changes" | "find" | "named",
    request: ReadRequest & Sought & Named,
  ):
    | { survey: { hosts: number; scopes: number } }
    | { seen: Outline | Changes | Sighting | Matches }
    | Refusal;
  /** The elements that the last survey thinks may hold a closed shadow root. */
  hosts(): Element[];
  /** One of the last survey's subtrees, whose listeners the driver should list. */
  scope(index: number): Node;
  adoptRoots(...roots: ShadowRoot[]): void;
  adoptListeners(kind: "pointer" | "hover" | "drop" | "key", ...nodes: Node[]): void;

  read(request: ReadRequest): Outline | Refusal;
  /** What differs from the last `read` or `changes`. */
  changes(budget: ReadRequest): Changes;
  /** The fields of the form at or round `id`, or of the frame, with every option and limit. */
  fields(request: { id?: Id }): Outline | Refusal;
  holds(condition: Condition): boolean | Refusal;
  /** The texts, with whatever this frame's password fields hold masked. */
  scrub(request: { texts: string[] }): string[];
  viewport(): Viewport;
  about(): { url: string; title: string; ready: DocumentReadyState };

  /** Refuses unless the binding still holds. */
  facts(request: { id: Id }): Facts | Refusal;
  /** What the control would send, but for the fields `except`. */
  held(request: { id: Id; except: Id[] }): Held | Refusal;
  /** Matches of a CSS selector, shadow roots included. */
  select(request: { selector: string }): Matches | Refusal;
  named(request: Named): Matches;
  find(sought: Sought): Sighting;
  /** What a click at the point would hit: an element, or a point inside a child frame. */
  at(point: Point): { id: Id } | { frame: Id; point: Point } | Refusal;
  /** What has the focus; the body if nothing does. */
  focused(): { id: Id } | { frame: Id };
  /** Whether the focus is on something inside the element, and not on the element itself. */
  surroundsFocus(request: { id: Id }): boolean;
  node(request: { id: Id }): Element | null;
  /** The file input that the element is, labels or wraps. */
  fileInput(request: { id: Id }): HTMLInputElement | null;
  /** The element's rectangle, after scrolling it into view if it was not. */
  reveal(request: { id: Id }): Rect | Refusal;
  /** Maps a point of a child frame into this one; with `hitTest`, refuses if it is covered. */
  throughFrame(frame: Element, point: Point, hitTest: boolean): Point | Refusal;

  /** Marks the start of an action, so that `settle` can tell what it caused. */
  begin(): void;
  /** Waits until the element is visible, still, enabled and uncovered, and arms the guard. */
  aim(request: AimRequest): Promise<Point | Refusal>;
  edit(request: EditRequest): Promise<EditPlan | Refusal>;
  /** As `edit`, for the field that narrows a list of options. */
  search(request: { id: Id; text: string; timeoutMs: number }): Promise<EditPlan | Refusal>;
  /** Looks for the option that the last `edit` of this select asked for. */
  option(request: { id: Id }):
    | { found: "option"; id: Id; isChosen: boolean; isLast: boolean }
    | { found: "closed" }
    | { found: "all"; isOpen: boolean }
    | {
        found: "nothing";
        text: string;
        search: Id | null;
        isNear: boolean;
        scrolled: boolean;
        refusal: Refusal;
      }
    | Refusal;
  /** Lets the files that the driver drags through the lock, and watches whether they are welcome. */
  expectFiles(request: { id: Id }): null | Refusal;
  takesFiles(): boolean;
  /** Focuses the element, unless it has the focus, and arms the guard for keys. */
  focus(request: { id: Id; timeoutMs: number }): Promise<null | Refusal>;
  disarm(): Delivery;
  /** Disarms, and ends whatever call is still waiting before it can act. */
  abort(): void;
  /** What the field really holds, and whether that is what `edit` was asked for. Null if it does not show. */
  readBack(request: { id: Id }): ReadBack | null | Refusal;
  /** Scrolls the element's scroller, or the frame's, and says where it now stands. Or asks for the wheel. */
  scroll(request: {
    id?: Id;
    dx: number;
    dy: number;
  }): Promise<{ scrolled: Scrolled } | { wheel: Point } | Refusal>;
  /** Waits for scrolling by the wheel, which the compositor animates, to end. */
  rest(): Promise<void>;
  /** Waits, at most `timeoutMs`, for the work in this frame that began since `begin`. */
  settle(request: { typed: boolean; timeoutMs: number }): Promise<Settled>;

  /** The main list, or the one at that target, as a selector of its table or of its rows. */
  list(request: {
    id?: Id;
    selector?: string;
    known?: string;
  }): { selector: string; score: number } | null | Refusal;
  /** The rows that follow `tail`. Null if the list is not there. */
  stretch(request: StretchRequest): Stretch | "rewound" | null;
  /** Says whether the list moved. */
  scrollList(request: { selector: string }): Promise<boolean>;
  pagerOf(request: { id: Id }): Pager | Refusal;
  /** The control that is `like` that, or else any that seems to bring more. Null if it is off. */
  pager(request: { selector: string; like?: Pager }): { line: ElementLine; isLike: boolean } | null;

  /** All that a person could see, as simple HTML. */
  markup(): string;
  /** Downloads the PDF file that the tab shows, if it shows one. */
  saveIfPdf(): Promise<void>;

  /** Has a recording hear of the files that are chosen for an input, which may be in no document. */
  watchChooser(input: Element): void;
  /** One of the files that the user chose or dropped last. */
  chosenFile(index: number): File | null;

  /** Locks or frees the frame. Anything but `free` lapses unless it is repeated. */
  hold(request: Hold): void;
  holdUntilTold(): void;
  ripple(point: Point): void;
  /** Hides the overlay for a screenshot, or shows it again. */
  veil(hidden: boolean): void;
}

export interface Scrolled extends Point {
  moved: boolean;
  maxX: number;
  maxY: number;
}
