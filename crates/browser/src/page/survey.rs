//! Tells a frame's script what an isolated world cannot see: closed shadow roots, and which
//! elements have listeners. The script bounds how much is looked at.

use std::sync::Arc;

use chromiumoxide::cdp::{
    browser_protocol::{
        dom::{BackendNodeId, ResolveNodeParams},
        dom_debugger::GetEventListenersParams,
    },
    js_protocol::runtime::{
        CallArgument, CallFunctionOnParams, ReleaseObjectParams, SerializationOptions,
        SerializationOptionsSerialization,
    },
};
use futures_util::future::{join_all, try_join_all};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{ListenerKind, frame_api::method_call, object, value};
use crate::{Result, Visit, locked, state::Document};

/// Closed roots inside closed roots are found one level a round.
const ROUNDS: usize = 4;
const NODES_PER_SURVEY: usize = 300;

#[derive(Deserialize)]
struct Survey {
    hosts: usize,
    scopes: usize,
}

impl Visit {
    /// `request` is the read to come, or null before asking for changes.
    pub async fn survey(&self, document: &Arc<Document>, request: &Value) -> Result<()> {
        for _ in 0..ROUNDS {
            let Survey { hosts, scopes } = self.ask(document, "survey", request).await?;
            if hosts + scopes == 0 {
                break;
            }
            let (found_roots, ()) = tokio::try_join!(
                self.adopt_roots(document, hosts),
                self.adopt_listeners(document, scopes)
            )?;
            self.release_handles(document);
            if !found_roots {
                break;
            }
        }
        Ok(())
    }

    async fn adopt_roots(&self, document: &Arc<Document>, hosts: usize) -> Result<bool> {
        if hosts == 0 {
            return Ok(false);
        }
        let hosts = self.describe_nodes(document, "hosts", Vec::new()).await?;
        let roots = hosts
            .as_array()
            .into_iter()
            .flatten()
            .map(|host| &host["value"]["shadowRoot"]["value"]);
        let closed = roots
            .filter(|root| root["mode"] == "closed")
            .filter_map(|root| root["backendNodeId"].as_i64());
        self.adopt(document, "adoptRoots", None, closed.collect()).await
    }

    async fn adopt_listeners(&self, document: &Arc<Document>, scopes: usize) -> Result<()> {
        let listed =
            try_join_all((0..scopes).map(|index| self.listeners_in(document, index))).await?;
        let listeners = listed.iter().filter_map(|reply| reply["listeners"].as_array()).flatten();
        let mut found: Vec<(i64, ListenerKind)> = listeners
            .filter_map(|listener| {
                Some((listener["backendNodeId"].as_i64()?, kind_of(listener["type"].as_str()?)?))
            })
            .collect();
        found.sort_by_key(|(_, kind)| *kind != ListenerKind::Pointer);
        let fresh: Vec<_> = found
            .into_iter()
            .filter(|node| locked(&document.adopted).insert(*node))
            .take(NODES_PER_SURVEY)
            .collect();
        let adoptions =
            [ListenerKind::Pointer, ListenerKind::Hover, ListenerKind::Drop, ListenerKind::Key]
                .map(|kind| {
                    let nodes =
                        fresh.iter().filter(|(_, of)| *of == kind).map(|(node, _)| *node).collect();
                    self.adopt(document, "adoptListeners", Some(kind), nodes)
                });
        try_join_all(adoptions).await.map(drop)
    }

    async fn listeners_in(&self, document: &Document, scope: usize) -> Result<Value> {
        let Some(node) =
            self.describe_nodes(document, "scope", vec![value(scope)]).await?["backendNodeId"]
                .as_i64()
        else {
            return Ok(Value::Null);
        };
        // The handle must be of the page's own world: with one of ours, listing listeners crashes
        // the renderer. And it must have no group, or every handler is wrapped too.
        let resolve = ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            ..Default::default()
        };
        let root = self.send(&document.session, resolve).await?["object"]["objectId"]
            .as_str()
            .unwrap_or_default()
            .to_owned();
        let list = GetEventListenersParams {
            depth: Some(-1),
            pierce: Some(true),
            ..GetEventListenersParams::new(root.clone())
        };
        let listed = self.driver.cdp.send(&document.session, list);
        self.driver.cdp.post(&document.session, ReleaseObjectParams::new(root));
        self.reply(listed, Some(document)).await
    }

    /// What the browser knows of the nodes that a method returns.
    async fn describe_nodes(
        &self,
        document: &Document,
        method: &str,
        arguments: Vec<CallArgument>,
    ) -> Result<Value> {
        let serialization_options = Some(SerializationOptions {
            additional_parameters: Some(json!({ "maxNodeDepth": 0, "includeShadowTree": "all" })),
            ..SerializationOptions::new(SerializationOptionsSerialization::Deep)
        });
        let call = CallFunctionOnParams {
            serialization_options,
            ..method_call(document, method, arguments)
        };
        Ok(self.invoke(document, call).await?["deepSerializedValue"]["value"].take())
    }

    /// Returns whether there was anything to adopt. Nodes of child frames do not resolve here.
    async fn adopt(
        &self,
        document: &Arc<Document>,
        method: &str,
        kind: Option<ListenerKind>,
        nodes: Vec<i64>,
    ) -> Result<bool> {
        let handles = join_all(nodes.into_iter().map(|node| self.handle(document, node))).await;
        let handles: Vec<_> = handles.into_iter().flatten().map(object).collect();
        if handles.is_empty() {
            return Ok(false);
        }
        self.ask_with::<IgnoredAny>(
            document,
            method,
            kind.map(value).into_iter().chain(handles).collect(),
        )
        .await?;
        Ok(true)
    }
}

fn kind_of(event: &str) -> Option<ListenerKind> {
    match event {
        "click" | "dblclick" | "mousedown" | "mouseup" | "pointerdown" | "pointerup"
        | "contextmenu" => Some(ListenerKind::Pointer),
        "mouseenter" | "mouseover" | "pointerenter" | "pointerover" => Some(ListenerKind::Hover),
        "drop" | "dragover" => Some(ListenerKind::Drop),
        "keydown" | "keypress" => Some(ListenerKind::Key),
        _ => None,
    }
}
