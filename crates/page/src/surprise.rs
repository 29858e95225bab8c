//! What a caller that wrote several steps at once cannot have counted on.

use std::fmt::{self, Display, Formatter};

use crate::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surprise {
    Dialog,
    NewTab,
    /// A change or a page that the site has yet to answer.
    Unanswered,
    FailedRequest,
    /// The page showed an error, or the browser did not send the form.
    Objection,
    OtherValue,
    NotFound,
    PartOfList,
    /// A batch met one of the others.
    CutShort,
}

impl Report {
    pub fn surprise(&self) -> Option<Surprise> {
        let Self { done, seen, .. } = self;
        let own = || seen.requests.iter().filter(|request| !request.background);
        let page = seen.page.as_ref().and_then(|page| page.address.split(['?', '#']).next());
        // A banner that a page always has is no answer to the link that led there.
        let is_answer =
            !done.is_empty() && (seen.outline.is_empty() || own().any(Request::is_write));
        let objects = seen.announcements.iter().any(|told| match told {
            Announcement::Error(_) => is_answer,
            told => matches!(told, Announcement::Invalid { .. }),
        });
        let has_failed = own().any(|request| {
            request.has_failed() && (request.is_write() || Some(&*request.address) == page)
        });
        let waits = seen.pending.iter().any(|pending| match pending {
            Pending::Request(request) => request.is_write() && !request.background,
            pending => *pending == Pending::NextPage,
        });
        let of_page = [
            (seen.dialog.is_some(), Surprise::Dialog),
            (has_failed, Surprise::FailedRequest),
            (objects, Surprise::Objection),
        ];
        let afterwards = [
            (seen.tabs.iter().any(|tab| tab.standing == Standing::New), Surprise::NewTab),
            (waits, Surprise::Unanswered),
        ];
        let first = |all: &[(bool, Surprise)]| all.iter().find(|it| it.0).map(|it| it.1);
        first(&of_page).or(done.iter().find_map(Done::surprise)).or(first(&afterwards))
    }
}

impl Done {
    fn surprise(&self) -> Option<Surprise> {
        let differs = |field: &Field| field.held.as_ref().is_some_and(|held| held.differs);
        match self {
            Self::Typed(field) if differs(field) => Some(Surprise::OtherValue),
            Self::Filled { fields, .. } if fields.iter().any(differs) => Some(Surprise::OtherValue),
            Self::Waited { found: false } => Some(Surprise::NotFound),
            Self::Extracted(list) if !matches!(list.end, ListEnd::Reached | ListEnd::PageLimit) => {
                Some(Surprise::PartOfList)
            }
            Self::CutShort => Some(Surprise::CutShort),
            _ => None,
        }
    }
}

impl Display for Surprise {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dialog => "opened a dialog",
            Self::NewTab => "opened a tab",
            Self::Unanswered => "has not been answered yet",
            Self::FailedRequest => "made a request that failed",
            Self::Objection => "met an objection from the page",
            Self::OtherValue => "left a field with another value",
            Self::NotFound => "did not find what it waited for",
            Self::PartOfList => "did not reach the end of its list",
            Self::CutShort => "did not succeed",
        })
    }
}
