use std::sync::Arc;

use reins_frontend::App;

/// The core, or why it could not start, which the window then shows.
pub(crate) struct Started(pub Result<Arc<App>, String>);
