//! The kinds of run that need no model.

mod mcp;
mod review;
mod routine;

pub use mcp::{McpConnection, ToolResult};
pub use review::Review;
pub use routine::RoutineRun;
