//! The seven tools, which differ only in what they ask.

use std::sync::Arc;

use reins_policy::{Facts, Tier};
use reins_tool::{AnyTool, Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Languages,
    question::{Spot, Topic},
};

#[derive(Deserialize, JsonSchema)]
struct AtSymbol {
    /// A source file in the workspace.
    path: String,
    /// A name that occurs in that file. Or give line and column.
    symbol: Option<String>,
    /// From 1.
    line: Option<usize>,
    /// In characters, from 1.
    column: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct InFileOrProject {
    /// A source file in the workspace.
    path: String,
    /// Searches that file's whole project for this name instead.
    symbol: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct InFile {
    /// A source file in the workspace.
    path: String,
}

impl From<AtSymbol> for Spot {
    fn from(AtSymbol { path, symbol, line, column }: AtSymbol) -> Self {
        Self { path, symbol, line, column }
    }
}

impl From<InFileOrProject> for Spot {
    fn from(InFileOrProject { path, symbol }: InFileOrProject) -> Self {
        Self { path, symbol, ..Self::default() }
    }
}

impl From<InFile> for Spot {
    fn from(InFile { path }: InFile) -> Self {
        Self { path, ..Self::default() }
    }
}

fn prepare(
    languages: &Arc<Languages>,
    topic: Topic,
    title: &str,
    spot: Spot,
) -> Result<Prepared, ToolError> {
    let path = languages
        .workspace
        .resolve(&spot.path)
        .map_err(|error| ToolError::refused(error.to_string()))?;
    languages.slot_for(&path)?;
    let subject = spot
        .symbol
        .as_ref()
        .map(|symbol| format!(" of {}", shorten(symbol, 60)))
        .unwrap_or_default();
    let object = format!(
        "{}{subject} in {}",
        title.trim_start_matches("Look up "),
        shorten(&spot.path, 120)
    );
    let facts = Facts::private_read();
    let languages = languages.clone();
    Ok(Prepared::simple(
        facts,
        Summary::new(["Look up", "Looked up"], object),
        move |_| async move { Ok(languages.answer(topic, spot).await?.into()) },
    ))
}

macro_rules! lsp_tools {
    ($($topic:ident($args:ty), $name:literal, $title:literal, $description:literal;)*) => {
        $(
            struct $topic(Arc<Languages>);

            impl Tool for $topic {
                type Args = $args;
                const NAME: &'static str = $name;
                const TITLE: &'static str = $title;
                const DESCRIPTION: &'static str = $description;
                const CORE: bool = true;
                const TIER: Tier = Tier::Read;

                async fn prepare(&self, args: $args) -> Result<Prepared, ToolError> {
                    prepare(&self.0, Topic::$topic, $title, args.into())
                }
            }
        )*

        pub fn tools(languages: &Arc<Languages>) -> Vec<AnyTool> {
            vec![$(AnyTool::new($topic(languages.clone()))),*]
        }
    };
}

lsp_tools! {
    Definition(AtSymbol), "lsp.definition", "Look up the definition", "Finds where a symbol in source code is defined, by a language server.";
    References(AtSymbol), "lsp.references", "Look up the uses", "Finds every use of a symbol in the project's code.";
    Hover(AtSymbol), "lsp.hover", "Look up the type", "Gives the type, signature and documentation of a symbol in code.";
    Symbols(InFileOrProject), "lsp.symbols", "Look up the symbols", "Outlines the functions, classes and other symbols of a source file, or finds one by name.";
    Diagnostics(InFile), "lsp.diagnostics", "Look up the problems", "Lists the compiler's errors and warnings for a source file.";
    Implementations(AtSymbol), "lsp.implementations", "Look up the implementations", "Finds the code that implements an interface, a trait or a method.";
    Calls(AtSymbol), "lsp.calls", "Look up the calls", "Lists a function's callers, and the functions that it calls.";
}
