//! What the handlers of a browser's events share.

use std::{path::PathBuf, sync::Arc};

use super::{State, Watched};
use crate::surroundings::Surroundings;

#[derive(Clone)]
pub(crate) struct Listener {
    pub watched: Arc<Watched>,
    pub surroundings: Arc<Surroundings>,
    /// Reins started this browser, so every tab in it is ours.
    pub isolated: bool,
    pub users_chrome: bool,
    pub visible: bool,
    /// Where the browser writes downloads until they are whole, unless it saves them its own way.
    pub staging: Option<PathBuf>,
}

impl Listener {
    /// Whether a person is using our tabs just now, and is not being recorded.
    pub(super) fn is_users_turn(&self, state: &State) -> bool {
        self.visible && !state.is_driving() && !state.is_recording()
    }
}
