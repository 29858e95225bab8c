//! Words for a person: the card before an action, and the note on its row afterwards.

use crate::*;

const LONGEST_NOTE: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    /// "Click “Save”".
    pub title: String,
    /// "Clicked “Save”".
    pub done: String,
    /// Labels and values.
    pub details: Vec<(String, String)>,
}

impl Card {
    fn new([verb, past]: [&str; 2], object: impl AsRef<str>) -> Self {
        let object = object.as_ref();
        Self {
            title: format!("{verb} {object}"),
            done: format!("{past} {object}"),
            details: Vec::new(),
        }
    }

    fn with<V: ToString>(mut self, label: &str, values: impl IntoIterator<Item = V>) -> Self {
        self.details.extend(values.into_iter().map(|value| (label.into(), value.to_string())));
        self
    }
}

impl Target {
    /// “Save”.
    pub fn label(&self) -> String {
        match (self.name.as_str(), self.role.as_str()) {
            ("", "textbox" | "searchbox") => "a text field".into(),
            ("", "document") => "the page".into(),
            ("", role) => format!("an unnamed {role}"),
            (name, _) => format!("“{}”", shorten(name, 60)),
        }
    }
}

impl Click {
    pub fn verb(&self) -> [&'static str; 2] {
        match self.kind {
            ClickKind::Single if self.hold_ms > 0 => ["Hold down", "Held down"],
            ClickKind::Single => ["Click", "Clicked"],
            ClickKind::Double => ["Double-click", "Double-clicked"],
            ClickKind::Triple => ["Triple-click", "Triple-clicked"],
            ClickKind::Right => ["Right-click", "Right-clicked"],
            ClickKind::Middle => ["Middle-click", "Middle-clicked"],
        }
    }

    /// What follows the target: " with Control held".
    pub fn manner(&self) -> String {
        let time = (self.hold_ms > 0).then(|| format!(" for {} s", self.hold_ms as f64 / 1000.0));
        let keys = (!self.modifiers.is_empty())
            .then(|| format!(" with {} held", self.modifiers.join("+")));
        time.into_iter().chain(keys).collect()
    }
}

pub(super) fn repeated(key: &str, times: u8) -> String {
    if times == 1 { key.into() } else { format!("{key} {times} times") }
}

impl Act {
    pub fn card(&self, targets: &[Target]) -> Card {
        let label = |target: Option<&Target>| target.map_or("the page".into(), Target::label);
        let (first, last) = (label(targets.first()), label(targets.last()));
        let card = match self {
            Self::Open { address, name, new_tab } => {
                let tab = if *new_tab { " in a new tab" } else { "" };
                Card::new(["Open", "Opened"], format!("{name}{tab}")).with("Address", [address])
            }
            Self::Go { to, address, name } => {
                let verb = match to {
                    History::Back => ["Go back to", "Went back to"],
                    History::Forward => ["Go forward to", "Went forward to"],
                    History::Reload => ["Reload", "Reloaded"],
                };
                Card::new(verb, name).with("Address", [address])
            }
            Self::Click(click) => Card::new(click.verb(), first + &click.manner())
                .with("Leads to", targets.iter().filter_map(|target| target.address.as_ref())),
            Self::Download => Card::new(["Download with", "Downloaded with"], first),
            Self::Hover => Card::new(["Point at", "Pointed at"], first),
            Self::Edit { how, text, enter } => {
                let typing = ["Type into", "Typed into"];
                let (verb, what) = match how {
                    Edit::Replace => (typing, "Text"),
                    Edit::Append => (typing, "Text to add"),
                    Edit::Prepend => (typing, "Text to put first"),
                    Edit::Caret => (typing, "Text at the caret"),
                    Edit::Choose => (["Choose in", "Chose in"], "Value"),
                    Edit::Set => (["Set", "Set"], "Value"),
                    Edit::Clear => (["Clear", "Cleared"], "Value"),
                };
                Card::new(verb, first)
                    .with(what, (*how != Edit::Clear).then_some(text))
                    .with("Then", enter.then_some("Press Enter"))
            }
            Self::Fill { values } => {
                let fields =
                    format!("{} field{}", values.len(), if values.len() == 1 { "" } else { "s" });
                let mut card = Card::new(["Fill in", "Filled in"], fields);
                if targets.len() > values.len() {
                    card.title += &format!(" and click {last}");
                    card.done += &format!(" and clicked {last}");
                }
                card.details = targets.iter().map(Target::label).zip(values.clone()).collect();
                card
            }
            Self::Press { key, times } => {
                Card::new(["Press", "Pressed"], format!("{} in {first}", repeated(key, *times)))
                    .with("Key", [key])
            }
            Self::Scroll { right, down } => Card::new(["Scroll", "Scrolled"], first)
                .with("By", [format!("{right} right, {down} down")]),
            Self::Drag => {
                let between = targets.iter().take(targets.len().saturating_sub(1)).skip(1);
                let mut over: Vec<String> = between.map(Target::label).collect();
                over.dedup();
                Card::new(["Drag", "Dragged"], format!("{first} onto {last}")).with("Over", over)
            }
            Self::Upload { files } => {
                Card::new(["Upload", "Uploaded"], format!("to {first}")).with("File", files)
            }
            Self::Answer { accept, says, text } => {
                let verb = if *accept { ["Accept", "Accepted"] } else { ["Dismiss", "Dismissed"] };
                Card::new(verb, "the dialog").with("It says", [says]).with("Answer", text)
            }
            Self::Script { source } => {
                Card::new(["Run", "Ran"], "a script").with("Script", [source])
            }
            Self::SelectTab { .. } => Card::new(["Switch", "Switched"], "to another tab"),
            Self::Keep { value } => {
                Card::new(["Keep", "Kept"], format!("the value “{}”", shorten(value, 60)))
            }
            Self::Collect { .. } => Card::new(["Keep", "Kept"], "a list"),
            Self::Other { what } => {
                Card { title: what.clone(), done: what.clone(), details: vec![] }
            }
        };
        let only = targets.first().filter(|_| targets.len() == 1);
        let guess = "The page gives it none. This one comes from its icon or the text beside it.";
        card.with("In", only.map(|only| shorten(&only.row, 200)).filter(|row| !row.is_empty()))
            .with("Name", only.filter(|only| only.guessed).map(|_| guess))
    }
}

impl Act {
    /// What the user did, with the value that a card gives apart.
    pub fn recorded(&self, targets: &[Target]) -> String {
        let first = targets.first().map(Target::label).unwrap_or_default();
        let quoted = |text: &str| {
            format!("“{}”", shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), 60))
        };
        match self {
            Self::Edit { how: Edit::Set, text, .. } if text == "true" => format!("Ticked {first}"),
            Self::Edit { how: Edit::Set, .. } => format!("Unticked {first}"),
            Self::Edit { how: Edit::Choose, text, .. } => {
                format!("Chose {} in {first}", quoted(text))
            }
            Self::Edit { text, enter, .. } if !text.is_empty() => {
                let then = if *enter { ", and pressed Enter" } else { "" };
                format!("Typed {} into {first}{then}", quoted(text))
            }
            Self::Upload { files } => format!("Uploaded {} to {first}", quoted(&files.join(", "))),
            _ => self.card(targets).done,
        }
    }
}

impl Permission {
    /// What follows "asked for".
    pub fn words(self) -> &'static str {
        match self {
            Self::Location => "the location",
            Self::Notifications => "permission to show notifications",
            Self::Camera => "the camera",
            Self::Microphone => "the microphone",
            Self::Clipboard => "what is on the clipboard",
        }
    }
}

impl Prompt {
    pub(super) fn sentence(&self) -> String {
        match self {
            Self::SignIn { site } => {
                format!(
                    "{site} asks for a sign-in, with a name and a password, in the browser's own prompt."
                )
            }
            Self::Print => "The page asked for the browser's print dialog.".into(),
            Self::Permission(permission) => {
                format!("The page asked for {}, and was refused.", permission.words())
            }
            Self::FileChooser => "That opens a file chooser.".into(),
        }
    }
}

impl Download {
    pub fn sentence(&self) -> String {
        let name = shorten(&self.name, 100);
        match &self.progress {
            Progress::Running { .. } => format!("“{name}” is still downloading."),
            Progress::Saved { path, .. } => format!("Saved as {path}."),
            Progress::Cancelled => format!("The download of “{name}” was cancelled or broke off."),
            Progress::LeftWithBrowser => format!("“{name}” is in your browser's downloads."),
            Progress::Lost(cause) => format!("“{name}” could not be saved: {cause}"),
        }
    }
}

impl Extraction {
    pub fn sentence(&self) -> String {
        let end = match &self.end {
            ListEnd::Reached => "The end of the list was reached.".into(),
            ListEnd::PageLimit => "The end was not reached: that is the limit of pages.".into(),
            ListEnd::More(control) => {
                format!("The end was not reached: “{}” seems to bring more.", control.name)
            }
            ListEnd::Loop => {
                "It stopped at a loop: the next page was one that it had already taken.".into()
            }
            ListEnd::Broken(cause) => format!("That is not all that was asked for. {cause}"),
        };
        let (rows, pages) = (counted(self.rows, "row"), counted(self.pages, "page"));
        format!("Saved {rows} from {pages} as {}. {end}", self.path)
    }
}

impl Report {
    pub fn extraction(&self) -> Option<&Extraction> {
        self.done.iter().find_map(|done| match done {
            Done::Extracted(list) => Some(&**list),
            _ => None,
        })
    }

    /// The one thing about it that a person most needs to know, if there is any.
    pub fn note(&self) -> Option<String> {
        let Self { trouble, seen, .. } = self;
        let said = seen.announcements.iter().filter_map(|told| match told {
            Announcement::Invalid { field, message } => {
                Some(format!("The form was not sent. “{field}”: {message}"))
            }
            Announcement::Message(text) | Announcement::Error(text) => {
                Some(format!("The page said “{}”", text.replace('\n', " ")))
            }
            Announcement::Passing(_) | Announcement::Copied(_) | Announcement::Selected(_) => None,
        });
        let dialog = seen.dialog.iter().map(|dialog| match &dialog.message {
            Some(message) => format!("The page opened a dialog: “{message}”"),
            None => "The page opened a dialog.".into(),
        });
        let failed =
            seen.requests.iter().filter(|request| request.is_write() && request.has_failed());
        let failed = failed.map(|request| match request.status {
            Some(status) => format!("The site answered with an error (HTTP {status})."),
            None => "The site did not answer.".into(),
        });
        let mut notes = (self.extraction().map(Extraction::sentence).into_iter())
            .chain(trouble.iter().map(|trouble| trouble.cause.clone()))
            .chain(dialog)
            .chain(seen.downloads.iter().map(Download::sentence))
            .chain(seen.prompts.iter().map(Prompt::sentence))
            .chain(said)
            .chain(failed);
        notes.next().map(|note| shorten(&note, LONGEST_NOTE))
    }
}
