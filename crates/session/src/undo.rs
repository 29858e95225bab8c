//! Taking back what a session did to files.

use reins_host::{Result, bail, off_thread};
use reins_journal::Record;
use reins_local::{SavedBack, Scope};
use reins_protocol::{UndoScope, Undone};

use crate::Session;

impl Session {
    /// Returns false, with nothing written, if the original has changed since it was attached.
    pub async fn save_back(&self, change: u32, overwrite: bool) -> Result<bool> {
        let history = self.toolbox.files.history.clone();
        let saved = off_thread(move || history.save_back(change, overwrite)).await?;
        Ok(matches!(saved.map_err(|error| error.message)?, SavedBack::Saved))
    }

    pub async fn undo(
        &self,
        scope: UndoScope,
        overwrites: impl Fn(&str) -> bool + Send + 'static,
    ) -> Result<Undone> {
        let _handover = self.handover.lock().await;
        if self.is_busy() {
            bail!("This session is running. Stop it before you undo a change.");
        }
        let scope = match scope {
            UndoScope::All => Scope::All,
            UndoScope::Last => Scope::Last,
            UndoScope::Change(change) => Scope::One(change),
        };
        let history = self.toolbox.files.history.clone();
        let undone = off_thread(move || history.undo(scope, overwrites)).await?;
        if undone == reins_local::Undone::default() {
            bail!("There is no change to a file left to undo.");
        }
        let reins_local::Undone { changes, restored, changed_since, failures } = undone;
        let note = Record::Note {
            text: format!(
                "The user undid your changes to these files. Read one again before you change it.\n{}",
                reins_gate::fence("undo", &restored.join("\n"))
            ),
        };
        if !changes.is_empty() {
            let mut records = vec![Record::Undone { changes, paths: restored.clone() }];
            records.extend((!restored.is_empty()).then_some(note));
            self.log.append_all(&records).await?;
        }
        Ok(Undone { restored, changed_since, failures })
    }
}
