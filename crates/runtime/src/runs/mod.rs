//! The kinds of run that need no model.

mod mcp;
mod recording;
mod review;
mod routine;

pub use mcp::{McpConnection, ToolResult};
pub use recording::Recording;
pub use review::Review;
pub use routine::RoutineRun;
