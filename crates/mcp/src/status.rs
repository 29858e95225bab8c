//! How a connection stands.

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Status {
    #[default]
    NotStarted,
    Connecting,
    Ready,
    NeedsSignIn,
    Failed(String),
}
