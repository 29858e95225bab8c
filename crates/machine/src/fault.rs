//! The error for whatever the system refuses.

use reins_tool::ToolError;

pub(crate) fn fault(cause: impl std::fmt::Display) -> ToolError {
    ToolError::refused(format!("The desktop cannot be used: {cause}. `reins doctor` may say why."))
}

pub(crate) fn unreadable(cause: &str) -> ToolError {
    ToolError::refused(format!(
        "That window's controls cannot be read: {cause}. Use computer_screenshot and coordinates."
    ))
}
