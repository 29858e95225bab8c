//! A session's entry in the list.

use crate::{NewsKind, Record, RunEnd};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionInfo {
    pub id: String,
    pub parent_id: Option<String>,
    pub title: String,
    pub status: SessionStatus,
    /// Milliseconds since 1970.
    pub updated_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SessionStatus {
    Idle,
    Running,
    Failed,
    Orphaned,
}

impl SessionStatus {
    /// The status that this record leaves a session in, if it changes it.
    pub(crate) fn after(record: &Record) -> Option<Self> {
        match record {
            Record::RunStarted => Some(Self::Running),
            Record::RunEnded { end: RunEnd::Failed, .. } => Some(Self::Failed),
            Record::RunEnded { end: RunEnd::Orphaned, .. } => Some(Self::Orphaned),
            Record::RunEnded { .. } => Some(Self::Idle),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Failed => "failed",
            Self::Orphaned => "orphaned",
        }
    }
}

impl Record {
    /// The title that a session gets if it begins with this record.
    pub fn title(&self) -> Option<String> {
        match self {
            Self::User { text, attachments } if text.is_empty() => {
                Some(title_of(&attachments.join(", ")))
            }
            Self::User { text, .. } | Self::FromParent { text } | Self::Errand { text } => {
                Some(title_of(text))
            }
            Self::FromSubagent(news) if news.kind == NewsKind::Started => {
                Some(title_of(&news.text))
            }
            _ => None,
        }
    }
}

pub(crate) fn title_of(text: &str) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.take(TITLE_CHARS).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(TITLE_CHARS) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}

const TITLE_CHARS: usize = 80;
