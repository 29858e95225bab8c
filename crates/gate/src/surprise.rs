//! Whether calls that were written together may go on after one of them.

use std::fmt::{self, Display, Formatter};

use reins_journal::{Outcome, Status};
use reins_page::Surprise;
use reins_policy::Tier;
use reins_tool::wire_name;

/// Why what follows a call does not run. It reads as the end of a sentence about that call.
pub struct Setback(Option<Surprise>);

impl Setback {
    /// Later calls were written expecting this one's change: a Save must not follow a field left
    /// empty. `next` is the tool that comes next, which may be the very one to meet a surprise.
    pub fn of(outcome: &Outcome, next: &str) -> Option<Self> {
        let tier = outcome.call.tier.as_deref().and_then(|tier| tier.parse::<Tier>().ok());
        if outcome.status != Status::Done && !tier.is_some_and(Tier::only_looks) {
            return Some(Self(None));
        }
        let surprise = outcome.report.as_ref()?.surprise()?;
        let meets_it = match surprise {
            Surprise::Dialog => "browser_dialog",
            Surprise::NewTab => "browser_tabs",
            Surprise::Unanswered => "browser_wait_for",
            _ => return Some(Self(Some(surprise))),
        };
        (wire_name(next) != meets_it).then_some(Self(Some(surprise)))
    }
}

impl Display for Setback {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.unwrap_or(Surprise::CutShort).fmt(f)
    }
}
