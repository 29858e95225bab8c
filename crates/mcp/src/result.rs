//! A tool's result as text, with its first picture.

use base64::{Engine, prelude::BASE64_STANDARD};
use reins_tool::{Output, ToolError, read_picture};
use serde_json::Value;

pub(crate) fn output(result: &Value) -> Result<Output, ToolError> {
    let mut lines = Vec::new();
    let mut image = None;
    for block in result["content"].as_array().into_iter().flatten() {
        let item = if block["type"] == "resource" { &block["resource"] } else { block };
        let field = |name: &str| item[name].as_str().unwrap_or_default();
        let kind = field("mimeType");
        let data = [field("data"), field("blob")].concat();
        lines.push(match item["text"].as_str() {
            Some(text) if field("uri").is_empty() => text.into(),
            Some(text) => format!("{}:\n{text}", field("uri")),
            None if block["type"] == "resource_link" => {
                format!("Link: {} {}", field("name"), field("uri"))
            }
            None if kind.starts_with("image/") && image.is_some() => {
                "(A further picture was left out. Ask for one at a time.)".into()
            }
            None => match BASE64_STANDARD
                .decode(&data)
                .ok()
                .and_then(|bytes| read_picture("This", &bytes))
            {
                Some(Ok(picture)) if image.is_none() => {
                    image = picture.image;
                    picture.text
                }
                Some(Err(error)) => error.message,
                _ => format!(
                    "({} bytes of {kind} {} cannot be shown.)",
                    data.len() / 4 * 3,
                    field("uri")
                ),
            },
        });
    }
    if lines.is_empty() {
        lines.push(
            result
                .get("structuredContent")
                .map_or("The tool returned nothing.".into(), Value::to_string),
        );
    }
    match result["isError"] == true {
        true => Err(ToolError::failed(lines.join("\n"))),
        false => Ok(Output { image, ..lines.join("\n").into() }),
    }
}
