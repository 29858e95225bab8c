//! A frame's document, and what a call into its script is made of.

use std::{collections::HashSet, sync::Mutex};

use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams};
use serde::Serialize;
use serde_json::json;

/// One document of one frame, and our isolated world in it.
pub(crate) struct Document {
    /// Unique in this process.
    pub serial: u64,
    pub tab: u64,
    pub frame: String,
    pub session: String,
    pub context: i64,
    /// Unlike `context`, never reused by another process.
    pub unique_context: String,
    /// Nodes whose listeners the frame's script has been told of.
    pub adopted: Mutex<HashSet<(i64, ListenerKind)>>,
}

pub(crate) type Id = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ListenerKind {
    Pointer,
    Hover,
    Drop,
    Key,
}

pub(crate) fn value(value: impl Serialize) -> CallArgument {
    CallArgument { value: Some(json!(value)), ..CallArgument::default() }
}

pub(crate) fn method_call(
    document: &Document,
    method: &str,
    arguments: Vec<CallArgument>,
) -> CallFunctionOnParams {
    CallFunctionOnParams {
        arguments: Some(arguments),
        unique_context_id: Some(document.unique_context.clone()),
        await_promise: Some(true),
        object_group: Some(OBJECT_GROUP.into()),
        ..CallFunctionOnParams::new(format!("(...given) => reins.{method}(...given)"))
    }
}

pub(crate) const WORLD: &str = "reins";

/// Handles to a page's objects keep them alive, so all are made in one group and released together.
pub(crate) const OBJECT_GROUP: &str = "reins";
