use reins_page::Report;
use reins_protocol::Rect;

#[derive(Debug, Clone, Default)]
pub struct Output {
    pub text: String,
    pub image: Option<Image>,
    /// What the text was made from, for a call on a page.
    pub report: Option<Box<Report>>,
    /// The number by which its change to a file can be undone.
    pub change: Option<u32>,
    /// The file that the changed one was copied from, if it is an attachment.
    pub original: Option<String>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<Report> for Output {
    fn from(report: Report) -> Self {
        Self { text: report.to_string(), report: Some(report.into()), ..Self::default() }
    }
}

#[derive(Debug, Clone)]
pub struct Image {
    pub png: Vec<u8>,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone)]
pub struct Picture {
    pub image: Image,
    /// Where the target is, in the image's pixels.
    pub mark: Option<Rect>,
    /// What a card must show beside it, likewise.
    pub scene: Option<Rect>,
}

/// Told to the model: what happened, and what to try.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    pub kind: ErrorKind,
    pub message: String,
    /// A private host that the user could allow.
    pub refused_host: Option<String>,
    /// Reins's or the user's own words, which follow the message and are not fenced with it.
    pub afterword: Option<Box<str>>,
    /// What the message was made from, for a call on a page.
    pub report: Option<Box<Report>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The step was not taken.
    Refused,
    /// It was tried, and the message says how far it got.
    Failed,
    /// No answer came, so a step that had begun may or may not have taken effect.
    Lost,
}

impl ToolError {
    pub fn refused(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Refused,
            message: message.into(),
            refused_host: None,
            afterword: None,
            report: None,
        }
    }

    /// The same kind of error, told by a report.
    pub fn telling(self, report: Report) -> Self {
        Self { message: report.to_string(), report: Some(report.into()), ..self }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, ..Self::refused(message) }
    }

    pub fn lost(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Lost, ..Self::refused(message) }
    }
}

impl From<reins_host::Error> for ToolError {
    fn from(error: reins_host::Error) -> Self {
        Self::refused(error.to_string())
    }
}

impl From<reins_host::WorkspaceError> for ToolError {
    fn from(error: reins_host::WorkspaceError) -> Self {
        Self::refused(error.to_string())
    }
}

/// Returns a refusal with this message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)+) => { return Err($crate::ToolError::refused(format!($($message)+)).into()) };
}
