//! Tools of different argument types behind one interface.

use std::{future::Future, pin::Pin, sync::Arc};

use reins_policy::Tier;
use serde_json::Value;

use crate::{Prepared, Tool, ToolError, schema};

/// What a model is told about a tool.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spec {
    pub name: String,
    /// The name that a model calls it by.
    pub wire: String,
    pub title: String,
    pub description: String,
    pub schema: Value,
    /// Its description and schema are a server's words, and not Reins's.
    pub is_foreign: bool,
    pub core: bool,
    pub only_pictures: bool,
    pub first_for: &'static str,
}

impl Spec {
    /// `browser` for `browser.click`.
    pub fn family(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }
}

/// A name as model APIs and MCP accept it: `browser_click` for `browser.click`.
pub fn wire_name(name: &str) -> String {
    let legal = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let lead = (!name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')).then_some('_');
    lead.into_iter().chain(name.chars().map(legal)).take(64).collect()
}

/// A call with valid arguments. Nothing happens until `prepare` is awaited.
pub struct ParsedCall {
    pub tier: Tier,
    pub prepare: Pin<Box<dyn Future<Output = Result<Prepared, ToolError>> + Send>>,
}

/// The flag says whether the arguments are held to the schema.
type Parser = dyn Fn(Value, bool) -> Result<ParsedCall, String> + Send + Sync;

#[derive(Clone)]
pub struct AnyTool {
    pub spec: Arc<Spec>,
    parser: Arc<Parser>,
}

impl AnyTool {
    pub fn new<T: Tool>(tool: T) -> Self {
        let schema = schema::of::<T::Args>();
        let spec = Spec {
            is_foreign: false,
            name: T::NAME.into(),
            wire: wire_name(T::NAME),
            title: T::TITLE.into(),
            description: T::DESCRIPTION.into(),
            schema: schema::without_repeats(schema.clone()),
            core: T::CORE,
            only_pictures: T::ONLY_PICTURES,
            first_for: T::FIRST_FOR,
        };
        let tool = Arc::new(tool);
        let parser = move |mut arguments: Value, conforms: bool| {
            if conforms {
                schema::conform(&mut arguments, &schema, "")?;
            }
            let args: T::Args =
                serde_path_to_error::deserialize(arguments).map_err(|error| error.to_string())?;
            let tool = tool.clone();
            Ok(ParsedCall {
                tier: T::tier(&args),
                prepare: Box::pin(async move { tool.prepare(args).await }),
            })
        };
        Self { spec: Arc::new(spec), parser: Arc::new(parser) }
    }

    /// A tool that is known only at run time.
    pub fn from_parser(
        spec: Spec,
        parser: impl Fn(Value) -> Result<ParsedCall, String> + Send + Sync + 'static,
    ) -> Self {
        Self { spec: Arc::new(spec), parser: Arc::new(move |arguments, _| parser(arguments)) }
    }

    /// Ends the description with a sentence that holds for the tool's whole family.
    pub fn with_note(mut self, note: &str) -> Self {
        Arc::make_mut(&mut self.spec).description += &format!(" {note}");
        self
    }

    /// The same tool for Reins's own calls, which may give arguments that no model is offered.
    pub fn with_unlisted_arguments(self) -> Self {
        Self {
            parser: Arc::new(move |arguments, _| (self.parser)(arguments, false)),
            spec: self.spec,
        }
    }

    /// The arguments as the tool would take them, if it would.
    pub fn conformed(&self, mut arguments: Value) -> Result<Value, ToolError> {
        self.parse(arguments.clone())?;
        schema::conform(&mut arguments, &self.spec.schema, "").map_err(ToolError::refused)?;
        Ok(arguments)
    }

    pub fn parse(&self, arguments: Value) -> Result<ParsedCall, ToolError> {
        (self.parser)(arguments, true).map_err(|cause| {
            ToolError::refused(format!(
                "Invalid arguments for {}: {}. Call it again with arguments that match {}",
                self.spec.wire,
                crate::shorten(&cause, 400),
                self.spec.schema,
            ))
        })
    }
}

/// Declares a family's files, and `tools`, which makes the tool in each. A tool is a tuple struct
/// that holds the family's context.
#[macro_export]
macro_rules! tools {
    ($context:ty: $($file:ident::$tool:ident),* $(,)?) => {
        $(mod $file;)*

        pub fn tools(context: &$context) -> Vec<$crate::AnyTool> {
            vec![$($crate::AnyTool::new($file::$tool(context.clone()))),*]
        }
    };
}
