//! Taking secrets out of every text that a value holds.
//!
//! Each type is taken apart with no `..`, so a new field does not compile until it is listed here.

use crate::*;

type Masker<'a> = &'a dyn Fn(&str) -> String;

pub trait Mask {
    fn mask(&mut self, masker: Masker<'_>);
}

impl Mask for String {
    fn mask(&mut self, masker: Masker<'_>) {
        if !self.is_empty() {
            *self = masker(self);
        }
    }
}

impl<T: Mask> Mask for Vec<T> {
    fn mask(&mut self, masker: Masker<'_>) {
        self.iter_mut().for_each(|item| item.mask(masker));
    }
}

impl<T: Mask> Mask for Option<T> {
    fn mask(&mut self, masker: Masker<'_>) {
        self.iter_mut().for_each(|item| item.mask(masker));
    }
}

/// For each type, its patterns and the bindings in them that hold text.
macro_rules! texts {
    ($($type:ty { $($pattern:pat => [$($part:ident),*]),* $(,)? })*) => {$(
        impl Mask for $type {
            fn mask(&mut self, masker: Masker<'_>) {
                match self {
                    $($pattern => { $($part.mask(masker);)* })*
                }
            }
        }
    )*};
}

texts! {
    Target {
        Self { role: _, name, row, whereabouts, guessed: _, frame, address } =>
            [name, row, whereabouts, frame, address],
    }
    Frame { Self { name, address } => [name, address] }
    Whereabouts {
        Self {
            role: _, name, cells, among: _, section, is_choice: _, beside_password: _, stem,
            rivals: _, leads_to, field, list, label, key: _, is_ticked: _, is_command: _,
            is_next_page: _, ends_line: _, in_menu: _, in_dialog: _,
        } => [name, cells, section, stem, leads_to, field, list, label],
    }
    Cell { Self { text, column, shared: _ } => [text, column] }
    Act {
        Self::Open { address, name, new_tab: _ } | Self::Go { to: _, address, name } =>
            [address, name],
        Self::Edit { how: _, text, enter: _ }
        | Self::Press { key: text, times: _ }
        | Self::Keep { value: text }
        | Self::Other { what: text }
        | Self::Script { source: text } => [text],
        Self::SelectTab { number: _ } | Self::Collect { list: _ } => [],
        Self::Fill { values } | Self::Upload { files: values } => [values],
        Self::Answer { accept: _, says, text } => [says, text],
        Self::Click(_) | Self::Download | Self::Hover | Self::Drag => [],
        Self::Scroll { right: _, down: _ } => [],
    }
    Node {
        Self::Text(text) => [text],
        Self::Element(element) => [element],
        Self::Frame { element, nodes, unread } => [element, nodes, unread],
        Self::Gap(gap) => [gap],
    }
    Span { Self::Plain(text) | Self::Marked { text, marks: _ } => [text] }
    Element { Self { role: _, name, number: _, states, row, depth: _ } => [name, states, row] }
    State {
        Self::Value(text)
        | Self::Selection(text)
        | Self::Placeholder(text)
        | Self::Href(text)
        | Self::Attribute(_, text) => [text],
        Self::Text(text) => [text],
        Self::Options { shown, more: _ } => [shown],
        Self::Scrolled { sideways: _, at: _, of: _ } | Self::Other(_) => [],
        Self::Checked | Self::Unchecked | Self::Mixed | Self::Password | Self::Guessed => [],
    }
    Gap {
        Self::Repeated { names } | Self::OnHover { names } => [names],
        Self::NoMatch { query } => [query],
        Self::Folded { part: _ } | Self::OnScroll { part: _ } | Self::TooDeep { part: _ } => [],
        Self::More { cursor: _, in_frame: _ } | Self::Unlisted { count: _ } => [],
        Self::Drawing { part: _ } | Self::Code { part: _ } | Self::ListGoesOn => [],
        Self::Clipped | Self::HiddenMatch | Self::Nothing | Self::MoreFields => [],
    }
    Observation {
        Self {
            page, outline, changes, announcements, requests, dialog, prompts: _, tabs, downloads,
            pending, console, notices, used_socket: _,
        } => [
            page, outline, changes, announcements, requests, dialog, tabs, downloads, pending,
            console, notices
        ],
    }
    Page { Self { title, address, loading: _, profile: _ } => [title, address] }
    Changes {
        Self { frame: _, changed, added, reordered, removed, restyled, truncated: _ } =>
            [changed, added, reordered, removed, restyled],
    }
    Restyled { Self { element, gained, lost } => [element, gained, lost] }
    Announcement {
        Self::Message(text) | Self::Error(text) | Self::Passing(text) => [text],
        Self::Copied(text) | Self::Selected(text) => [text],
        Self::Invalid { field, message } => [field, message],
    }
    Request {
        Self { method: _, address, status: _, failure: _, background: _, retry_after: _ } =>
            [address],
    }
    Dialog { Self { kind: _, message, default } => [message, default] }
    Tab { Self { number: _, title, address, standing: _ } => [title, address] }
    Download { Self { number: _, name, progress } => [name, progress] }
    Progress {
        Self::Saved { path: text, bytes: _ } | Self::Lost(text) => [text],
        Self::Running { bytes: _ } | Self::Cancelled | Self::LeftWithBrowser => [],
    }
    Pending { Self::Request(request) => [request], Self::NextPage | Self::Timer => [] }
    Report { Self { done, trouble, seen } => [done, trouble, seen] }
    Done {
        Self::Clicked(on, _) | Self::Hovered(on) | Self::StoppedAt(on) | Self::BroughtIntoView(on) =>
            [on],
        Self::Typed(field) => [field],
        Self::Filled { fields, of: _ } => [fields],
        Self::Pressed { key, times: _, of: _, on, focus } => [key, on, focus],
        Self::Dragged(from, to) => [from, to],
        Self::Attached { files, to } => [files, to],
        Self::Ran(value) => [value],
        Self::Extracted(list) => [list],
        Self::CutShort => [],
        Self::NotSubmitted | Self::PressedEnter | Self::EnterWithheld | Self::PartOfInput => [],
        Self::PartOfText | Self::Scrolled(_) | Self::TurnedWheel | Self::Allowed => [],
        Self::Answered { accept: _, kind: _ } | Self::Waited { found: _ } => [],
        Self::OpenedDownload | Self::SelectedTab(_) | Self::ClosedTab(_) => [],
    }
    Extraction {
        Self { rows: _, pages: _, path, columns, sample, end, source: _ } =>
            [path, columns, sample, end],
    }
    ListEnd {
        Self::More(control) => [control],
        Self::Broken(cause) => [cause],
        Self::Reached | Self::PageLimit | Self::Loop => [],
    }
    Field { Self { element, held, chose: _ } => [element, held] }
    Held { Self { value, as_asked: _, differs: _ } => [value] }
    Trouble { Self { kind: _, cause, advice, nodes } => [cause, advice, nodes] }
}

impl Mask for Text {
    /// A page may draw a part of a secret differently, and the line then loses its marks.
    fn mask(&mut self, masker: Masker<'_>) {
        self.0.mask(masker);
        if self.0.len() > 1 {
            let texts =
                self.0.iter().map(|(Span::Plain(text) | Span::Marked { text, .. })| &**text);
            let whole: String = texts.collect();
            let masked = masker(&whole);
            if masked != whole {
                *self = masked.into();
            }
        }
    }
}
