//! What a subagent's parent is told of it.

use reins_agent::{Ending, news_for_parent};
use reins_host::locked;
use reins_journal::{Digest, News, NewsKind, Record, RunEnd};
use reins_protocol::NoticeLevel;

use crate::{Session, session::ParentLink, shown::subagent_name};

impl ParentLink {
    /// What the parent is told of how its run ended.
    pub fn report(&self, session: &Session, ending: &Ending) -> Record {
        let (reply, digest) =
            session.feed.read(|transcript| (transcript.last_reply(), transcript.digest.clone()));
        if let Some(answer) = reply.filter(|_| ending.end == RunEnd::Done) {
            return self.news(session, NewsKind::Answer, &answer, true);
        }
        let cause = ending.message.as_deref().unwrap_or("It was cancelled.");
        // What the user or a crash did is no reason for the parent to start.
        let wakes = !matches!(ending.end, RunEnd::Stopped | RunEnd::Orphaned | RunEnd::Discarded);
        let text = format!("{cause} {}", progress_in_words(&digest));
        self.news(session, NewsKind::Ended, &text, wakes)
    }

    pub fn tell_of_lost_ending(&self, ending: &Ending) {
        *locked(&self.parent.subagents.unheard_ending) = Some(ending.clone());
        let cause = ending.message.as_deref().unwrap_or_default();
        let text = format!("{} stopped. {cause}", subagent_name(self.assignment.number));
        self.parent.feed.notice(NoticeLevel::Error, &text);
    }

    pub(crate) fn news(
        &self,
        session: &Session,
        kind: NewsKind,
        text: &str,
        wakes: bool,
    ) -> Record {
        let number = self.assignment.number;
        let told = news_for_parent(&handle_of(number), kind, text);
        Record::FromSubagent(News {
            session_id: session.id().into(),
            number,
            kind,
            text: text.into(),
            told,
            wakes,
            private: session.feed.read(|transcript| transcript.digest.read_private),
        })
    }
}

/// For the parent's model.
pub(crate) fn handle_of(number: usize) -> String {
    format!("a{number}")
}

pub(crate) fn progress_in_words(digest: &Digest) -> String {
    let done =
        format!("It has done {}.", reins_tool::counted(digest.actions_done as usize, "action"));
    match digest.unknown.join("; ").as_str() {
        "" => done,
        unknown => format!("{done} The outcome is unknown of: {unknown}."),
    }
}
