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
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};

use super::object;
use crate::{
    Fault, Result, TabCall,
    document::{Document, ListenerKind, method_call, value},
    locked,
};

/// Closed roots inside closed roots are found one level a round.
const ROUNDS: usize = 4;
const NODES_PER_SURVEY: usize = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Look<T> {
    Seen(T),
    Survey { hosts: usize, scopes: usize },
}

type Listener = (i64, ListenerKind);

/// A node in the page's own world, in whichever frame it belongs to.
struct PageHandle<'a> {
    call: &'a TabCall,
    document: &'a Document,
    id: String,
}

impl PageHandle<'_> {
    /// An id is `isolate.context.object`.
    fn context(&self) -> &str {
        self.id.rsplit_once('.').map_or(&self.id, |(context, _)| context)
    }
}

impl Drop for PageHandle<'_> {
    fn drop(&mut self) {
        self.call
            .driver
            .cdp
            .post(&self.document.session, ReleaseObjectParams::new(self.id.clone()));
    }
}

impl TabCall {
    /// Calls `read`, `changes` or `find`, after finding out for the script whatever it first asks about.
    pub async fn look<T: DeserializeOwned>(
        &self,
        document: &Arc<Document>,
        method: &str,
        request: Value,
    ) -> Result<T> {
        for _ in 0..ROUNDS {
            let (hosts, scopes) = match self
                .ask_with(document, "look", vec![value(method), value(&request)])
                .await?
            {
                Look::Seen(seen) => return Ok(seen),
                Look::Survey { hosts, scopes } => (hosts, scopes),
            };
            let (found_roots, ()) = tokio::try_join!(
                self.adopt_roots(document, hosts),
                self.adopt_listeners(document, scopes)
            )?;
            self.release_handles(document);
            if !found_roots {
                break;
            }
        }
        self.ask(document, method, request).await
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
        let mut found: Vec<Listener> = listed.into_iter().flatten().collect();
        found.sort_by_key(|(_, kind)| *kind != ListenerKind::Pointer);
        let fresh: Vec<_> = found.into_iter().take(NODES_PER_SURVEY).collect();
        let adoptions =
            [ListenerKind::Pointer, ListenerKind::Hover, ListenerKind::Drop, ListenerKind::Key]
                .map(|kind| {
                    let nodes =
                        fresh.iter().filter(|(_, of)| *of == kind).map(|(node, _)| *node).collect();
                    self.adopt(document, "adoptListeners", Some(kind), nodes)
                });
        try_join_all(adoptions).await.map(drop)
    }

    /// The listeners in a scope that the script has not been told of.
    async fn listeners_in(&self, document: &Document, scope: usize) -> Result<Vec<Listener>> {
        let described = self.describe_nodes(document, "scope", vec![value(scope)]).await?;
        let Some(node) = described["backendNodeId"].as_i64() else { return Ok(Vec::new()) };
        // With a handle of our own world, listing listeners crashes the renderer.
        let root = self.page_handle(document, node).await?;
        let list = GetEventListenersParams {
            depth: Some(-1),
            pierce: Some(true),
            ..GetEventListenersParams::new(root.id.clone())
        };
        let listed = self.send(&document.session, list).await?;
        let listeners = listed["listeners"].as_array().into_iter().flatten();
        let listeners = listeners.filter_map(|listener| {
            Some((listener["backendNodeId"].as_i64()?, kind_of(listener["type"].as_str()?)?))
        });
        let mut fresh: Vec<Listener> = listeners
            .filter(|listener| locked(&document.adopted).insert(*listener))
            .take(NODES_PER_SURVEY)
            .collect();

        // The list takes in frames of the same process. Resolving a node of theirs here would give
        // it this frame's prototypes for good, and its own frame's script would not recognise it.
        let shares_process = |other: &Arc<Document>| {
            other.session == document.session && other.serial != document.serial
        };
        if self.with_tab(|tab| tab.documents().iter().any(shares_process))? {
            let mut handles =
                join_all(fresh.iter().map(|(node, _)| self.page_handle(document, *node)))
                    .await
                    .into_iter();
            fresh.retain(|_| {
                handles.next().is_some_and(|handle| {
                    handle.is_ok_and(|handle| handle.context() == root.context())
                })
            });
        }
        Ok(fresh)
    }

    async fn page_handle<'a>(
        &'a self,
        document: &'a Document,
        node: i64,
    ) -> Result<PageHandle<'a>> {
        // It has no object group, or listing listeners would wrap every handler too.
        let resolve = ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node)),
            ..Default::default()
        };
        let resolved = self.send(&document.session, resolve).await?;
        Ok(PageHandle {
            call: self,
            document,
            id: resolved["object"]["objectId"].as_str().ok_or(Fault::Gone)?.into(),
        })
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
        let function = CallFunctionOnParams {
            serialization_options,
            ..method_call(document, method, arguments)
        };
        Ok(self.invoke(document, function).await?["deepSerializedValue"]["value"].take())
    }

    /// Returns whether there was anything to adopt.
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
