//! How a session's subagents stand, for the user and for the parent's model.

use reins_host::Result;
use reins_journal::{Digest, Journal, RunEnd, SessionStatus, Stored};
use reins_policy::Level;
use reins_protocol::{Progress, SubagentState, SubagentView};

use crate::{
    Session,
    news::{handle_of, progress_in_words},
    shown::subagent_name,
};

pub struct Member {
    pub number: usize,
    pub view: SubagentView,
    digest: Digest,
}

/// `parent` is the session itself, if this process holds it.
pub async fn members(
    journal: &Journal,
    parent_id: &str,
    parent: Option<&Session>,
) -> Result<Vec<Member>> {
    let stored = journal.subagents(parent_id).await?;
    Ok(stored.into_iter().filter_map(|stored| member(stored, parent)).collect())
}

fn member(Stored { info, digest }: Stored, parent: Option<&Session>) -> Option<Member> {
    let assignment = digest.assignment.clone()?;
    let live =
        parent.and_then(|parent| parent.live_subagent(&info.id)).filter(|_| digest.is_running);
    let card = live.as_ref().and_then(|live| live.toolbox.approvals.card());
    let state = match (live.as_ref().map(|live| live.link()), digest.last_end) {
        _ if card.is_some() => SubagentState::Waiting,
        (Some(link), _) if link.is_queued() => SubagentState::Queued,
        (Some(link), _)
            if link.is_asking()
                && !live.as_ref()?.feed.read(|transcript| transcript.has_queued_message()) =>
        {
            SubagentState::Asking
        }
        _ if info.status == SessionStatus::Running => SubagentState::Running,
        (_, None | Some(RunEnd::Orphaned)) => SubagentState::Orphaned,
        (_, Some(RunEnd::Done)) => SubagentState::Done,
        (_, Some(RunEnd::Stopped)) => SubagentState::Cancelled,
        (_, Some(RunEnd::Paused)) => SubagentState::Paused,
        (_, Some(RunEnd::Failed)) => SubagentState::Failed,
        (_, Some(RunEnd::TimedOut)) => SubagentState::TimedOut,
        (_, Some(RunEnd::Discarded)) => SubagentState::Discarded,
    };
    let view = SubagentView {
        id: info.id,
        name: subagent_name(assignment.number),
        goal: info.title,
        state,
        level: assignment.level.parse().unwrap_or(Level::C0),
        model: assignment.model,
        progress: progress(&digest, state == SubagentState::Orphaned),
        card,
        can_resume: parent.is_some() && (digest.can_continue() || state == SubagentState::Orphaned),
    };
    Some(Member { number: assignment.number, view, digest })
}

impl Member {
    pub fn is_live(&self) -> bool {
        use SubagentState::*;
        matches!(self.view.state, Queued | Running | Waiting | Asking)
    }

    /// For the parent's model.
    pub fn line(&self) -> String {
        let state = match self.view.state {
            SubagentState::Queued => "queued",
            SubagentState::Running => "running",
            SubagentState::Waiting => "waiting for the user's approval",
            SubagentState::Asking => "waiting for your answer, by agent_message",
            SubagentState::Done => "done",
            SubagentState::Failed => "failed",
            SubagentState::Cancelled => "cancelled",
            SubagentState::TimedOut => "timed out",
            SubagentState::Paused => "paused",
            SubagentState::Orphaned => "orphaned",
            SubagentState::Discarded => "discarded",
        };
        let goal = reins_tool::quote(&self.view.goal);
        format!("{} {goal}: {state}. {}", handle_of(self.number), progress_in_words(&self.digest))
    }
}

pub fn progress(digest: &Digest, is_orphan: bool) -> Progress {
    let cut_short = digest.under_way.iter().filter(|_| is_orphan);
    Progress {
        actions_done: digest.actions_done,
        last_action: digest.last_action.clone(),
        unknown: digest.unknown.iter().chain(cut_short).cloned().collect(),
    }
}
