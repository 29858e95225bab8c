//! A result, as a model is sent it. What most needs an answer comes first.

use std::fmt::{self, Display, Formatter};

use super::quoted;
use crate::*;

const MOST_OF_A_KIND: usize = 5;

impl Report {
    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for done in &self.done {
            match (done, lines.last_mut()) {
                (Done::PressedEnter | Done::EnterWithheld, Some(typed)) => {
                    *typed += &format!(" {done}")
                }
                _ => lines.push(done.to_string()),
            }
        }
        lines.extend(self.trouble.iter().map(ToString::to_string));
        lines.extend(self.seen.lines());
        lines
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines();
        let headlines = Self { done: self.done.clone(), ..Self::default() }.lines();
        if lines.len() == headlines.len() && self.extraction().is_none() {
            lines.push("Nothing changed.".into());
        }
        f.write_str(&lines.join("\n"))
    }
}

fn texts<'a, T: Display + 'a>(items: impl IntoIterator<Item = &'a T>) -> Vec<String> {
    items.into_iter().map(ToString::to_string).collect()
}

fn section(heading: &str, mut lines: Vec<String>) -> Vec<String> {
    if !lines.is_empty() {
        lines.insert(0, heading.into());
    }
    lines
}

fn at_most(mut lines: Vec<String>) -> Vec<String> {
    lines.dedup();
    if let Some(more) = lines.len().checked_sub(MOST_OF_A_KIND).filter(|more| *more > 0) {
        lines.truncate(MOST_OF_A_KIND);
        lines.push(format!("And {more} more, which browser_diagnostics lists."));
    }
    lines
}

impl Observation {
    fn lines(&self) -> Vec<String> {
        let failed = |writes: bool| {
            let requests = self.requests.iter().filter(|request| request.is_write() == writes);
            let failed = requests.filter(|request| request.has_failed());
            at_most(failed.map(|request| format!("Failed request: {request}")).collect())
        };
        let (messages, others): (Vec<_>, Vec<_>) = self
            .announcements
            .iter()
            .partition(|told| matches!(told, Announcement::Message(_) | Announcement::Error(_)));
        let messages = texts(messages);
        // A message that is still on the page is among its new lines too.
        let is_news = |node: &&Node| match node {
            Node::Text(text) => {
                !messages.iter().any(|told| told.lines().any(|line| line == text.words()))
            }
            _ => true,
        };
        let changes = self.changes.iter().flat_map(|changes| changes.lines(is_news));
        let (ours, users): (Vec<_>, Vec<_>) =
            self.tabs.iter().partition(|tab| tab.standing != Standing::Users);
        [
            texts(&self.dialog),
            texts(&self.prompts),
            failed(true),
            texts(others),
            texts(&self.downloads),
            texts(ours),
            section("The user's own tabs. Selecting one asks them:", texts(users)),
            section("The page announced:", messages.clone()),
            texts(&self.page),
            texts(&self.outline),
            changes.collect(),
            texts(&self.pending),
            self.notices.clone(),
            failed(false),
            at_most(
                self.console
                    .iter()
                    .map(|error| format!("Console error: {}", defuse(error)))
                    .collect(),
            ),
        ]
        .concat()
    }
}

impl Changes {
    fn lines(&self, is_news: impl Fn(&&Node) -> bool) -> Vec<String> {
        let more = "More changed than is shown. Read with browser_get_content.";
        let lines = [
            section("Changed:", texts(&self.changed)),
            section("New:", texts(self.added.iter().filter(is_news))),
            section("In a new order:", texts(&self.reordered)),
            section("Removed:", texts(&self.removed)),
            section("Drawn differently:", texts(&self.restyled)),
            self.truncated.then(|| more.to_owned()).into_iter().collect(),
        ]
        .concat();
        match &self.frame {
            Some(site) => section(&format!("In a frame of {site}:"), lines),
            None => lines,
        }
    }
}

impl Display for Restyled {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.element)?;
        for (verb, classes) in [("gained", &self.gained), ("lost", &self.lost)] {
            if !classes.is_empty() {
                write!(f, " {verb} class {}", quoted(&classes.join(" ")))?;
            }
        }
        Ok(())
    }
}

impl Display for Done {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clicked(on, click) => write!(f, "{} {on}{}.", click.verb()[1], click.manner()),
            Self::Hovered(on) => write!(f, "Hovering over {on}."),
            Self::Typed(Field { element, held, chose }) => {
                let is_toggle = matches!(element.role.as_str(), "checkbox" | "radio" | "switch");
                write!(f, "{} {element}.", if is_toggle || *chose { "Set" } else { "Typed into" })?;
                held.iter().try_for_each(|held| write!(f, " It now {held}."))
            }
            Self::Filled { fields, of } => {
                write!(f, "Set {} of {of} fields.", fields.len())?;
                fields.iter().try_for_each(|Field { element, held, .. }| match held {
                    Some(held) => write!(f, "\n{element} {held}"),
                    None => write!(f, "\n{element} was set, and cannot be read back"),
                })
            }
            Self::StoppedAt(at) => write!(f, "Stopped at {at}; nothing was submitted."),
            Self::NotSubmitted => f.write_str("Nothing was submitted."),
            Self::PressedEnter => f.write_str("Pressed Enter."),
            Self::EnterWithheld => f.write_str("Enter was not pressed."),
            Self::Pressed { times, of, .. } if times < of => {
                write!(f, "Pressed it {times} of {of} times.")
            }
            Self::Pressed { key, times, on, focus, .. } => {
                write!(f, "Pressed {} in {on}.", super::person::repeated(key, *times))?;
                focus.iter().try_for_each(|focus| write!(f, " The focus is now on {focus}."))
            }
            Self::PartOfInput => f.write_str(
                "The page got the start of the input, and may have reacted to it. The rest was held back.",
            ),
            Self::PartOfText => f.write_str("Only part of the text was typed."),
            Self::Scrolled(Scrolled { x, y, max_x, max_y, moved }) => {
                let verb = if *moved { "Scrolled to" } else { "It scrolls no further; it is at" };
                write!(f, "{verb} y {y:.0} of {max_y:.0}")?;
                if *max_x > 0.0 {
                    write!(f, ", x {x:.0} of {max_x:.0}")?;
                }
                f.write_str(".")
            }
            Self::TurnedWheel => f.write_str("Turned the wheel there."),
            Self::BroughtIntoView(element) => write!(f, "{element} is in view."),
            Self::Dragged(from, to) => write!(f, "Dragged {from} onto {to}."),
            Self::Attached { files, to } => write!(f, "Attached {} to {to}.", files.join(", ")),
            Self::Answered { accept, kind } => {
                write!(f, "{} the {kind} dialog.", if *accept { "Accepted" } else { "Dismissed" })
            }
            Self::Allowed => f.write_str("Allowed it. Do again what made the page ask."),
            Self::OpenedDownload => f.write_str("That address is a download."),
            Self::SelectedTab(number) => write!(f, "Selected tab t{number}."),
            Self::ClosedTab(number) => write!(f, "Closed tab t{number}."),
            Self::Waited { found } => write!(f, "found: {found}"),
            Self::Ran(Some(value)) => write!(f, "Result: {value}"),
            Self::Ran(None) => f.write_str("The script began, and gave no value."),
            Self::Extracted(list) => list.fmt(f),
            Self::CutShort => f.write_str("The batch was cut short."),
        }
    }
}

impl Display for Extraction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", defuse(&self.sentence()))?;
        if let ListEnd::More(control) = &self.end {
            write!(f, " To go on, give as `next`: {control}")?;
        }
        let part = if self.sample.len() < self.rows { "The first rows" } else { "Its rows" };
        write!(f, "\n{part}:")?;
        let mut lines = [&self.columns].into_iter().chain(&self.sample);
        lines.try_for_each(|cells| write!(f, "\n{}", defuse(&cells.join(" | ")).replace('\n', " ")))
    }
}

/// `holds "12345"`, and a warning if that is not what was asked for.
impl Display for Held {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let differs = if self.as_asked { "" } else { ", which is not the text as given" };
        write!(f, "holds {}{differs}", quoted(&self.value))
    }
}

impl Display for Trouble {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let refused = match self.kind {
            TroubleKind::Stale => Some("stale"),
            TroubleKind::Covered => Some("covered"),
            TroubleKind::Disabled => Some("disabled"),
            TroubleKind::Hidden => Some("hidden"),
            TroubleKind::Moving => Some("moving"),
            TroubleKind::Password => Some("password"),
            TroubleKind::Unsuitable => Some("unsuitable"),
            TroubleKind::Absent
            | TroubleKind::SignIn
            | TroubleKind::Afterwards
            | TroubleKind::Other => None,
        };
        refused.iter().try_for_each(|kind| write!(f, "Refused ({kind}): "))?;
        f.write_str(&defuse(&self.cause))?;
        if !self.advice.is_empty() {
            write!(f, " {}", self.advice)?;
        }
        self.nodes.iter().try_for_each(|node| write!(f, "\n{node}"))?;
        if self.kind == TroubleKind::Afterwards {
            f.write_str("\nThe action itself was done, so do not simply repeat it.")?;
        }
        Ok(())
    }
}

impl Display for Page {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Page: {} {}", quoted(&self.title), self.address)?;
        if self.loading {
            f.write_str("\nStill loading; what is here so far can be used.")?;
        }
        Ok(())
    }
}

impl Display for Announcement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(text) | Self::Error(text) => f.write_str(&defuse(text)),
            Self::Passing(text) => write!(f, "Shown for a moment: {}", quoted(text)),
            Self::Invalid { field, message } => write!(
                f,
                "The browser did not send the form. It says of {}: {}",
                quoted(field),
                quoted(message)
            ),
            Self::Copied(text) => write!(f, "The page copied {}", quoted(text)),
            Self::Selected(text) => write!(f, "Selected: {}", quoted(text)),
        }
    }
}

/// `404 GET https://shop.example/cart`
impl Display for Request {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.failure, self.status) {
            (Some(failure), _) => write!(f, "{failure} ")?,
            (None, Some(status)) => write!(f, "{status} ")?,
            (None, None) => {}
        }
        write!(f, "{} {}", self.method, self.address)
    }
}

impl Display for Dialog {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Dialog open ({})", self.kind)?;
        let Some(message) = &self.message else {
            return f.write_str(". Read it with browser_dialog before anything else.");
        };
        write!(f, ": {}", quoted(message))?;
        if !self.default.is_empty() {
            write!(f, " default={}", quoted(&self.default))?;
        }
        f.write_str(". Accept or dismiss it with browser_dialog before anything else.")
    }
}

impl Display for Prompt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let advice = match self {
            Self::SignIn { .. } => {
                "Reins enters no passwords: ask the user to sign in, in a browser with a window."
            }
            Self::Print => "It was not opened, and the page can be used as before.",
            Self::Permission(Permission::Clipboard) => "Type the text into the page instead.",
            Self::Permission(_) => {
                "The page can still be used. If the task needs it, browser_dialog with accept asks the user."
            }
            Self::FileChooser => "Use browser_upload on it.",
        };
        write!(f, "{} {advice}", self.sentence())
    }
}

impl Display for Tab {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let tab = format!("tab {} [t{}] {}", quoted(&self.title), self.number, self.address);
        match self.standing {
            Standing::New => write!(f, "New tab: {tab}. Select it with browser_tabs."),
            Standing::Opened => write!(f, "Opened and selected {tab}"),
            Standing::Selected => write!(f, "{tab} (selected)"),
            Standing::Other | Standing::Users => f.write_str(&tab),
        }
    }
}

impl Display for Download {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let number = self.number;
        let name = quoted(&shorten(&self.name, 100));
        match &self.progress {
            Progress::Running { bytes } => write!(
                f,
                "Downloading {name} [d{number}], {bytes} bytes so far. Wait for it with browser_downloads."
            ),
            Progress::Saved { path, bytes } => {
                write!(f, "Downloaded {path} ({bytes} bytes) [d{number}]")
            }
            Progress::Cancelled => {
                write!(f, "The download of {name} [d{number}] was cancelled or broke off.")
            }
            Progress::LeftWithBrowser => write!(
                f,
                "Downloaded {name} [d{number}]. The user's browser has it, and it is not in the workspace."
            ),
            Progress::Lost(cause) => {
                write!(f, "The download of {name} [d{number}] could not be saved: {cause}")
            }
        }
    }
}

impl Display for Pending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NextPage => f.write_str(
                "Pending: the next page has not begun to arrive. Wait with browser_wait_for and `navigation`.",
            ),
            Self::Request(request) => write!(f, "Pending: {request}"),
            Self::Timer => f.write_str("Pending: a timer or an animation may still change the page."),
        }
    }
}
