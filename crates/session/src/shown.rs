//! The journal's values as the window is sent them.

use reins_journal::{self as journal, Call, NewsKind, Spent, Status};
use reins_protocol::{ActionStatus, ActionView, Picture, Rect, SessionStatus, SubagentNews, Usage};

pub(crate) fn action(call: &Call, status: ActionStatus) -> ActionView {
    ActionView {
        tool: call.tool.clone(),
        title: call.title.clone(),
        status,
        arguments: format!("{:#}", call.arguments),
        result: None,
        note: None,
        tier: call.tier.clone(),
        rule: call.rule.clone(),
        picture: call.picture.as_ref().map(shown_picture),
        diff: call.diff.clone(),
        change: None,
        is_recorded: false,
        is_undone: false,
        was_stopped: false,
        original: None,
        card: None,
        refused_host: None,
    }
}

/// For people.
pub fn subagent_name(number: usize) -> String {
    format!("Subagent {number}")
}

pub fn shown_picture(picture: &journal::Picture) -> Picture {
    let rect = |stored: [i32; 4]| {
        let [x, y, width, height] = stored.map(f64::from);
        Rect { x, y, width, height }
    };
    Picture {
        image: picture.image.clone(),
        width: picture.width,
        height: picture.height,
        mark: picture.mark.map(rect),
        scene: picture.scene.map(rect),
    }
}

pub(crate) fn shown_news(kind: NewsKind) -> SubagentNews {
    match kind {
        NewsKind::Started => SubagentNews::Started,
        NewsKind::Question => SubagentNews::Question,
        NewsKind::Answer => SubagentNews::Answer,
        NewsKind::Ended => SubagentNews::Ended,
    }
}

pub(crate) fn shown_action_status(status: Status) -> ActionStatus {
    match status {
        Status::Done => ActionStatus::Done,
        Status::Failed => ActionStatus::Failed,
        Status::Denied => ActionStatus::Denied,
        Status::Pending => ActionStatus::Pending,
        Status::NotStarted => ActionStatus::NotStarted,
        Status::Unknown => ActionStatus::Unknown,
    }
}

pub fn shown_status(status: journal::SessionStatus) -> SessionStatus {
    match status {
        journal::SessionStatus::Idle => SessionStatus::Idle,
        journal::SessionStatus::Running => SessionStatus::Running,
        journal::SessionStatus::Failed => SessionStatus::Failed,
        journal::SessionStatus::Orphaned => SessionStatus::Orphaned,
    }
}

pub fn shown_usage(
    Spent { input_tokens, output_tokens, cached_tokens, cost, unpriced_requests, .. }: Spent,
) -> Usage {
    let known_cost_usd = cost as f64 / 1e9;
    Usage {
        input_tokens,
        output_tokens,
        cached_tokens,
        cost_usd: (unpriced_requests == 0).then_some(known_cost_usd),
        known_cost_usd,
    }
}
