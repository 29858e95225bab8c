//! One session's use of the desktop.

use std::sync::{Arc, Mutex, MutexGuard};

use reins_host::locked;
use reins_tool::ToolError;

use crate::{
    Chord, Desktop, Machine, Point, Result, Window, input::Aim, input::Gesture, refs::Refs,
    seen::Seen, shared::Holding,
};

/// Read afresh for each step. Reading them fails once desktop control is off.
pub struct Rules {
    pub blocks: reins_policy::BlockList,
    pub take_back: Chord,
    pub workspace: reins_host::Workspace,
    /// A screenshot has been seen only once this has gone up since.
    pub model_requests: u64,
    /// The user's browser accepts debugging connections, so it may show its consent prompt.
    pub debugging_is_on: bool,
    pub awaits_consent: bool,
}

/// One session's use of the desktop.
pub struct Computer {
    pub(crate) desktop: Arc<Desktop>,
    pub(crate) rules: Box<dyn Fn() -> Result<Rules> + Send + Sync>,
    pub(crate) memory: Mutex<Memory>,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// The latest screenshot, and the latest from before the same model request.
    pub screenshots: [Option<Arc<Seen>>; 2],
    /// Where keys go when a call names no target.
    pub window: Option<Window>,
    /// Of the last action.
    pub point: Option<Point>,
    /// Of the last action that had one.
    pub pointer: Option<Point>,
    /// The window that was last read, and how many requests the model had been sent by then.
    pub inspected: Option<(u32, u64)>,
    /// The actions that opened the menu which is showing, in their order.
    pub menu_path: Vec<(Aim, Gesture)>,
    pub refs: Refs,
    pub holding: Option<Holding>,
}

impl Computer {
    pub fn new(
        desktop: Arc<Desktop>,
        rules: impl Fn() -> Result<Rules> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { desktop, rules: Box::new(rules), memory: Mutex::default() })
    }

    /// Give it each earlier result of a resumed session, so that an old ref never names a new element.
    pub fn avoid_refs_in(&self, result: &str) {
        self.memory().refs.avoid(result);
    }

    /// Lets another run have the desktop.
    pub fn end_run(&self) {
        self.memory().holding = None;
    }

    /// Takes the desktop for the rest of the run, and shows `action` on the pill.
    pub(crate) fn hold(&self, action: &str) -> Result<()> {
        let mut memory = self.memory();
        if memory.holding.is_none() {
            memory.holding = Some(self.desktop.take()?);
        }
        self.desktop.announce(Some(action));
        Ok(())
    }

    pub(crate) fn machine(&self) -> &dyn Machine {
        &*self.desktop.machine
    }

    pub(crate) fn memory(&self) -> MutexGuard<'_, Memory> {
        locked(&self.memory)
    }

    /// Every call to the system blocks, and some panic inside an async task.
    pub(crate) async fn off_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let computer = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&computer)).await;
        done.map_err(|_| ToolError::lost("The system's desktop interface failed."))?
    }
}
