//! Putting one question to the right server, once it is ready for it.

use std::{path::Path, time::Duration};

use async_lsp::lsp_types::request::{self, Request};
use reins_tool::{ToolError, off_thread};
use serde_json::{Value, json};

use crate::{
    Languages,
    client::{Client, News, uri_of},
    documents,
    position::column_of,
    report::{Report, bounded, flattened, hover_text, kind_of, list_of, number, start_of},
};

const INDEXING_TIME: Duration = Duration::from_secs(90);
/// A server begins its work a moment after it hears of a change.
const QUIET: Duration = Duration::from_millis(300);
/// Some report syntax first and types afterwards, each after a pause for more typing.
const QUIET_FOR_DIAGNOSTICS: Duration = Duration::from_millis(1200);
const FIRST_DIAGNOSTICS_TIME: Duration = Duration::from_secs(15);
/// Shorter, since a server may stay silent when a change leaves a file's problems as they were.
const FRESH_DIAGNOSTICS_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Definition,
    References,
    Implementations,
    Hover,
    Calls,
    Symbols,
    Diagnostics,
}

#[derive(Clone, Default)]
pub(crate) struct Spot {
    pub path: String,
    pub symbol: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// A compiler's check of the whole project matters only for diagnostics.
fn is_indexing(news: &News) -> bool {
    news.is_loading || news.working.iter().any(|token| !token.contains("flycheck"))
}

impl Languages {
    pub(crate) async fn answer(&self, topic: Topic, spot: Spot) -> Result<String, ToolError> {
        let workspace = self.workspace.clone();
        let named = spot.path.clone();
        let (path, text) = off_thread(move || documents::read(&workspace, &named)).await?;
        let slot = self.slot_for(&path)?;
        let mut live = slot.live.lock().await;
        // A question changes nothing, so it is put again to a server that had died since the last one.
        let mut may_restart = live.is_some();
        loop {
            if live.as_ref().is_none_or(|(client, _)| client.has_ended()) {
                (*live, may_restart) = (None, false);
                *live = Some(slot.start(self.workspace.root()).await?);
            }
            let (client, documents) = live.as_mut().expect("it has just been started");
            let changed =
                documents.sync(client, &slot.config, &self.workspace, &path, &text).await?;
            let is_ready = client
                .idle(if changed { QUIET } else { Duration::ZERO }, INDEXING_TIME, is_indexing)
                .await;
            let mut asking = Asking {
                client,
                report: Report::new(&self.workspace, client.units),
                path: &path,
                text: &text,
                spot: &spot,
            };
            let answer = asking.about(topic).await;
            let has_ended = client.has_ended();
            match answer {
                Ok(answer) if is_ready => return Ok(answer),
                Ok(answer) => {
                    return Ok(answer
                        + "\n(The server is still indexing, so this may be incomplete. Ask again later.)");
                }
                Err(_) if has_ended && may_restart => {}
                Err(cause) if has_ended => {
                    // Its process may live on, hanging.
                    *live = None;
                    return Err(slot.failed(cause));
                }
                Err(cause) => return Err(ToolError::refused(cause)),
            }
        }
    }
}

struct Asking<'a> {
    client: &'a Client,
    report: Report<'a>,
    path: &'a Path,
    text: &'a str,
    spot: &'a Spot,
}

impl Asking<'_> {
    async fn about(&mut self, topic: Topic) -> Result<String, String> {
        match topic {
            Topic::Definition => {
                self.locations::<request::GotoDefinition>("definitionProvider", "definition").await
            }
            Topic::References => {
                self.locations::<request::References>("referencesProvider", "reference").await
            }
            Topic::Implementations => {
                let provider = "implementationProvider";
                self.locations::<request::GotoImplementation>(provider, "implementation").await
            }
            Topic::Hover => {
                let hover = self.ask_at::<request::HoverRequest>("hoverProvider").await?;
                Ok(Some(hover_text(&hover["contents"]))
                    .filter(|text| !text.is_empty())
                    .unwrap_or("The server knows nothing of that.".into()))
            }
            Topic::Calls => self.calls().await,
            Topic::Symbols => self.symbols().await,
            Topic::Diagnostics => self.diagnostics().await,
        }
    }

    fn document(&self) -> Value {
        json!({ "textDocument": { "uri": uri_of(self.path) } })
    }

    async fn ask<R: Request>(&self, provider: &str, params: Value) -> Result<Value, String> {
        if !self.client.can(provider) {
            return Err(format!(
                "The {} language server cannot answer that. Try lsp_references or local_search.",
                self.client.name
            ));
        }
        self.client.ask::<R>(params).await
    }

    async fn ask_at<R: Request>(&self, provider: &str) -> Result<Value, String> {
        let mut params = self.document();
        let (line, column) = self.position().await?;
        let offset =
            self.client.units.offset_of(self.text.lines().nth(line).unwrap_or_default(), column);
        params["position"] = json!({ "line": line, "character": offset });
        if R::METHOD == request::References::METHOD {
            params["context"] = json!({ "includeDeclaration": true });
        }
        self.ask::<R>(provider, params).await
    }

    /// The line and the character, both from 0.
    async fn position(&self) -> Result<(usize, usize), String> {
        let (Spot { path, symbol, line, column }, lines) =
            (self.spot, self.text.lines().collect::<Vec<_>>());
        // `Cart.total` and `Cart::total` are found by their last part.
        let word = symbol
            .as_deref()
            .and_then(|symbol| symbol.trim().trim_end_matches("()").rsplit(['.', ':']).next())
            .filter(|word| !word.is_empty());
        if let Some(line) = *line {
            let source = lines
                .get(line.wrapping_sub(1))
                .ok_or_else(|| format!("{path} has lines 1 to {}.", lines.len()))?;
            let found = match (*column, word) {
                (Some(column), _) => {
                    column.checked_sub(1).filter(|column| *column <= source.chars().count())
                }
                (None, Some(word)) => column_of(word, source),
                (None, None) => return Err("Give `symbol` or `column` with `line`.".into()),
            };
            let none =
                || format!("Line {line} of {path} has no such symbol or column. Read it again.");
            return Ok((line - 1, found.ok_or_else(none)?));
        }
        let word = word.ok_or("Give `symbol`, or `line` and `column`.")?;
        let first_from = |from: usize| {
            (from..lines.len()).find_map(|at| Some((at, column_of(word, lines[at])?)))
        };
        let symbols = self
            .ask::<request::DocumentSymbolRequest>("documentSymbolProvider", self.document())
            .await
            .or_else(|cause| if self.client.has_ended() { Err(cause) } else { Ok(Value::Null) })?;
        let declared =
            flattened(&symbols, 0).into_iter().filter(|(_, symbol)| symbol["name"] == word);
        let mut declared: Vec<_> = declared
            .filter_map(|(_, symbol)| first_from(number(&start_of(symbol)["line"])))
            .collect();
        declared.dedup();
        match declared[..] {
            [] => first_from(0).ok_or_else(|| {
                format!("{word} does not occur in {path}. Find its file with local_search.")
            }),
            [only] => Ok(only),
            _ => {
                let lines: Vec<String> =
                    declared.iter().take(20).map(|(line, _)| (line + 1).to_string()).collect();
                Err(format!(
                    "{word} is declared on lines {} of {path}. Give `line` too.",
                    lines.join(", ")
                ))
            }
        }
    }

    async fn locations<R: Request>(
        &mut self,
        provider: &str,
        what: &str,
    ) -> Result<String, String> {
        let found = self.ask_at::<R>(provider).await?;
        let if_none = format!("No {what} was found.");
        Ok(bounded(list_of(&found).iter().map(|item| self.report.location(item)), &if_none))
    }

    async fn calls(&mut self) -> Result<String, String> {
        let items = self.ask_at::<request::CallHierarchyPrepare>("callHierarchyProvider").await?;
        let item = json!({ "item": list_of(&items).first().ok_or("That is not a function or a method.")? });
        let callers = self.client.ask::<request::CallHierarchyIncomingCalls>(item.clone()).await?;
        let callees = self.client.ask::<request::CallHierarchyOutgoingCalls>(item).await?;
        let mut line = |other: &Value, start: &Value| {
            let (place, source) = self.report.place(&other["uri"], start);
            format!("{} at {place}  {source}", other["name"].as_str().unwrap_or_default())
        };
        let callers = bounded(
            list_of(&callers)
                .iter()
                .map(|call| line(&call["from"], &call["fromRanges"][0]["start"])),
            "nothing",
        );
        let callees = bounded(
            list_of(&callees).iter().map(|call| line(&call["to"], start_of(&call["to"]))),
            "nothing",
        );
        Ok(format!("Called by:\n{callers}\nCalls:\n{callees}"))
    }

    async fn symbols(&mut self) -> Result<String, String> {
        let name = |symbol: &Value| {
            format!("{} {}", kind_of(symbol), symbol["name"].as_str().unwrap_or_default())
        };
        if let Some(query) = &self.spot.symbol {
            let found = self
                .ask::<request::WorkspaceSymbolRequest>(
                    "workspaceSymbolProvider",
                    json!({ "query": query }),
                )
                .await?;
            let lines = list_of(&found)
                .iter()
                .map(|symbol| format!("{} at {}", name(symbol), self.report.location(symbol)));
            return Ok(bounded(lines, "No symbol has that name."));
        }
        let found = self
            .ask::<request::DocumentSymbolRequest>("documentSymbolProvider", self.document())
            .await?;
        let mut symbols = flattened(&found, 0);
        symbols.sort_by_key(|(depth, symbol)| (number(&start_of(symbol)["line"]), *depth));
        let line = |(depth, symbol): &(usize, &Value)| {
            format!(
                "{}{} (line {})",
                "  ".repeat(*depth),
                name(symbol),
                number(&start_of(symbol)["line"]) + 1
            )
        };
        Ok(bounded(symbols.iter().map(line), "The file declares nothing."))
    }

    async fn diagnostics(&mut self) -> Result<String, String> {
        let client = self.client;
        let pulled = match client.can("diagnosticProvider") {
            true => Some(client.ask::<request::DocumentDiagnosticRequest>(self.document()).await?),
            false => None,
        };
        let is_unheard =
            |news: &News| pulled.is_none() && !news.diagnostics.contains_key(self.path);
        if !client.idle(Duration::ZERO, FIRST_DIAGNOSTICS_TIME, is_unheard).await {
            return Err(format!(
                "The {} language server has reported nothing on this file, good or bad. Ask again later.",
                client.name
            ));
        }
        let outdated_since =
            |news: &News| news.outdated.get(self.path).copied().filter(|_| pulled.is_none());
        let is_awaited = |news: &News| {
            outdated_since(news).is_some_and(|since| since.elapsed() < FRESH_DIAGNOSTICS_TIME)
        };
        client.idle(Duration::ZERO, FRESH_DIAGNOSTICS_TIME, is_awaited).await;
        let is_whole = client
            .idle(QUIET_FOR_DIAGNOSTICS, INDEXING_TIME, |news| !news.working.is_empty())
            .await;
        if client.has_ended() {
            return Err(format!("The {} language server ended.", client.name));
        }
        let is_outdated = outdated_since(&client.news.borrow()).is_some();
        let mut found =
            client.news.borrow().diagnostics.get(self.path).cloned().unwrap_or_default();
        found.extend(pulled.iter().flat_map(|pulled| list_of(&pulled["items"])).cloned());
        found.sort_by_key(|item| {
            (
                number(&item["severity"]),
                number(&start_of(item)["line"]),
                item["message"].to_string(),
            )
        });
        found.dedup_by(|a, b| a["message"] == b["message"] && a["range"] == b["range"]);
        let uri = uri_of(self.path).into();
        let lines = bounded(
            found.iter().map(|item| self.report.diagnostic(&uri, item)),
            "The server reports no problem in this file.",
        );
        let doubt = match (is_whole, is_outdated) {
            (false, _) => "\n(It is still checking, so there may be more.)",
            (_, true) => {
                "\n(It has said nothing of this file since the last change, so this may be out of date.)"
            }
            _ => "",
        };
        Ok(lines + doubt)
    }
}
