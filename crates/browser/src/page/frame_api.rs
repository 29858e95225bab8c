//! Calls into a frame's script. `page/src/api.ts` defines and documents these shapes.

use std::sync::Arc;

use chromiumoxide::cdp::{
    browser_protocol::dom::{BackendNodeId, DescribeNodeParams, ResolveNodeParams},
    js_protocol::runtime::{
        CallArgument, CallFunctionOnParams, ExecutionContextId, ReleaseObjectGroupParams,
    },
};
use reins_page::{Element, Gap, Text, Trouble, TroubleKind};
use reins_tool::ErrorKind;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    Fault, Result, TabCall,
    document::{Document, Id, OBJECT_GROUP, method_call, value},
};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum Line {
    Text {
        spans: Text,
    },
    Element {
        id: Id,
        #[serde(flatten)]
        element: Element,
    },
    Frame {
        id: Id,
        name: String,
    },
    /// Its `part`, if it has one, is still an id of the frame.
    Gap {
        gap: Gap,
    },
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Budget {
    pub max_chars: usize,
    pub max_elements: usize,
}

#[derive(Deserialize)]
pub(crate) struct Outline {
    pub lines: Vec<Line>,
    pub cursor: Option<Id>,
}

#[derive(Deserialize)]
pub(crate) struct Changes {
    pub changed: Vec<Line>,
    pub added: Vec<Line>,
    pub reordered: Vec<Line>,
    pub removed: Vec<Line>,
    pub restyled: Vec<Restyled>,
    pub truncated: bool,
}

#[derive(Deserialize)]
pub(crate) struct Restyled {
    pub line: Line,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Refusal {
    pub refused: TroubleKind,
    pub cause: String,
    #[serde(default)]
    pub advice: String,
    #[serde(default)]
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ElementFacts {
    pub role: String,
    pub name: String,
    pub guessed: bool,
    pub row: String,
    pub password: bool,
    pub opens_list: bool,
    pub href: Option<String>,
    pub form: Option<FormFacts>,
    pub circumstances: Circumstances,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Circumstances {
    pub question: String,
    pub choices: Vec<String>,
    pub destination: Vec<String>,
    pub ticked: Vec<String>,
    pub hints: String,
    pub prose: String,
    pub opens: bool,
    pub states: Vec<String>,
    pub is_written: bool,
    pub is_place: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FormFacts {
    pub submits: bool,
    pub submit_name: String,
    pub payment: bool,
}

pub(crate) fn object(id: String) -> CallArgument {
    CallArgument { object_id: Some(id.into()), ..CallArgument::default() }
}

/// An object without its nulls, since the script tells an absent member by `undefined`.
pub(crate) fn present(mut members: Value) -> Value {
    members
        .as_object_mut()
        .into_iter()
        .for_each(|members| members.retain(|_, member| !member.is_null()));
    members
}

impl TabCall {
    /// Calls a method that returns data. A refusal becomes an error.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        method: &str,
        request: impl Serialize,
    ) -> Result<T> {
        self.ask_with(document, method, vec![value(present(json!(request)))]).await
    }

    pub async fn ask_with<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        method: &str,
        arguments: Vec<CallArgument>,
    ) -> Result<T> {
        let function = CallFunctionOnParams {
            return_by_value: Some(true),
            ..method_call(document, method, arguments)
        };
        let answer = self.invoke(document, function).await?["value"].take();
        let unexpected = |error| {
            Fault::Protocol(format!("the page's answer to {method} was unexpected ({error})"))
        };
        if answer["refused"].is_string() {
            return Err(self.refusal(document, serde_json::from_value(answer).map_err(unexpected)?));
        }
        serde_json::from_value(answer).map_err(unexpected)
    }

    /// Calls a method that returns a node, and returns a handle to it.
    pub async fn ask_for_node(
        &self,
        document: &Document,
        method: &str,
        request: impl Serialize,
    ) -> Result<Option<String>> {
        let node =
            self.invoke(document, method_call(document, method, vec![value(request)])).await?;
        Ok(node["objectId"].as_str().map(Into::into))
    }

    pub(super) async fn invoke(
        &self,
        document: &Document,
        function: CallFunctionOnParams,
    ) -> Result<Value> {
        if !self.usable_tab(&mut self.driver.state())?.holds(document) {
            return Err(Fault::Gone);
        }
        let mut reply =
            self.reply(self.driver.cdp.send(&document.session, function), Some(document)).await?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(thrown) => Err(Fault::Protocol(reins_tool::shorten(
                thrown.lines().next().unwrap_or_default(),
                200,
            ))),
            None => Ok(reply["result"].take()),
        }
    }

    /// A handle, in our world, to a node that the browser named.
    pub async fn handle(&self, document: &Document, node: i64) -> Result<String> {
        let resolve = ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            execution_context_id: Some(ExecutionContextId::new(document.context)),
            object_group: Some(OBJECT_GROUP.into()),
            node_id: None,
        };
        self.send(&document.session, resolve).await?["object"]["objectId"]
            .as_str()
            .map(Into::into)
            .ok_or(Fault::Gone)
    }

    /// Calls a method whose answer does not matter.
    pub fn post(&self, document: &Document, method: &str) {
        self.driver.cdp.post(&document.session, method_call(document, method, Vec::new()));
    }

    pub fn abort_in_frames(&self) {
        for document in self.with_tab(|tab| tab.documents()).unwrap_or_default() {
            self.post(&document, "abort");
        }
    }

    pub fn release_handles(&self, document: &Document) {
        self.driver.cdp.post(&document.session, ReleaseObjectGroupParams::new(OBJECT_GROUP));
    }

    /// The document in a frame element, if it has one that may be read and driven.
    pub async fn child_document(
        &self,
        parent: &Document,
        frame_element: Id,
    ) -> Result<Arc<Document>> {
        let element = self
            .ask_for_node(parent, "node", json!({ "id": frame_element }))
            .await?
            .ok_or(Fault::Gone)?;
        let described = self
            .send(
                &parent.session,
                DescribeNodeParams { object_id: Some(element.into()), ..Default::default() },
            )
            .await?;
        let frame = described["node"]["frameId"].as_str().ok_or(Fault::Gone)?;
        let document = self.with_tab(|tab| {
            tab.frames.get_mut(frame)?.parent = Some(parent.frame.clone());
            tab.document(frame)
        })?;
        let document = document.ok_or_else(|| Fault::refused("It has not loaded."))?;
        self.admit(frame).await?;
        Ok(document)
    }

    pub fn refusal(
        &self,
        document: &Arc<Document>,
        Refusal { refused, cause, advice, lines }: Refusal,
    ) -> Fault {
        let nodes = self.nodes(document, lines);
        Fault::told(ErrorKind::Refused, Trouble { kind: refused, cause, advice, nodes })
    }
}
