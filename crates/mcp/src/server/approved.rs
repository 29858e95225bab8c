//! What a tool's definition said when the user last approved a call of it.

use std::{fs, io, path::PathBuf};

use reins_host::{private_folder, synced_draft};
use reins_tool::Spec;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Server;

/// One part of a definition that is no longer what was approved.
pub(crate) struct Difference {
    pub part: &'static str,
    pub before: String,
    pub now: String,
}

fn definition_of(spec: &Spec) -> Value {
    json!({ "description": spec.description, "arguments": spec.schema })
}

impl Server {
    fn approved_file(&self, spec: &Spec) -> PathBuf {
        let workspace = self.place.from_workspace.then_some(self.place.workspace.to_string_lossy());
        let name = Sha256::digest(json!([workspace, spec.name]).to_string());
        self.place.approved.join(format!("{name:x}.json"))
    }

    /// None for a tool that was never approved.
    pub(crate) fn differences(&self, spec: &Spec) -> Vec<Difference> {
        let Ok(kept) = fs::read(self.approved_file(spec)) else { return Vec::new() };
        let before: Value = serde_json::from_slice(&kept).unwrap_or_default();
        let now = definition_of(spec);
        let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let parts = ["description", "arguments"].into_iter();
        parts
            .filter(|part| before[part] != now[part])
            .map(|part| Difference { part, before: shown(&before[part]), now: shown(&now[part]) })
            .collect()
    }

    pub(crate) fn note_approval(&self, spec: &Spec) -> io::Result<()> {
        private_folder(&self.place.approved)?;
        let definition = definition_of(spec).to_string();
        let draft = synced_draft(&self.place.approved, definition.as_bytes())?;
        reins_host::replace_with(draft, &self.approved_file(spec))
    }

    /// The names of the tools that the server has changed since the user approved them.
    pub fn changed_tools(&self) -> Vec<String> {
        let tools = self.tools();
        let specs = tools.iter().map(|listed| &listed.tool.spec);
        specs
            .filter(|spec| !self.differences(spec).is_empty())
            .map(|spec| spec.name.clone())
            .collect()
    }
}
