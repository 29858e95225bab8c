use std::collections::HashSet;

use reins_formats::text_file::plain;
use reins_host::redact;
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Files, text};

pub(crate) struct Edit(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    /// It must occur once, unless all is set.
    old: String,
    new: String,
    #[serde(default)]
    all: bool,
}

impl Tool for Edit {
    type Args = Args;
    const NAME: &'static str = "local.edit";
    const TITLE: &'static str = "Change a file";
    const DESCRIPTION: &'static str = "Replaces a piece of a text file.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, Args { path, old, new, all }: Args) -> Result<Prepared, ToolError> {
        text::prepare(&self.0, path, move |file, text| {
            replaced(text.ok_or_else(|| file.missing())?, &plain(&old), &plain(&new), all)
        })
        .await
    }
}

/// Secrets take no part in matching, or a refusal would confirm a guess at one.
fn replaced(text: &str, old: &str, new: &str, all: bool) -> Result<String, ToolError> {
    let secrets = redact::secret_spans(text);
    let mut visible = Vec::new();
    let mut from = 0;
    for secret in secrets.iter().cloned().chain(std::iter::once(text.len()..text.len())) {
        visible.push((from, text.get(from..secret.start).unwrap_or_default()));
        from = from.max(secret.end);
    }
    let first = visible.iter().find_map(|(start, piece)| Some(start + piece.find(old)?));
    let last = visible.iter().rev().find_map(|(start, piece)| Some(start + piece.rfind(old)?));
    let refusal = match (first, last) {
        _ if old.is_empty() => {
            "`old` is empty. Give the text to replace, or use local_write.".into()
        }
        _ if old == new => "`old` and `new` are the same.".into(),
        (Some(first), Some(last)) if first != last && !all => {
            let line = |at: usize| text[..at].matches('\n').count() + 1;
            format!(
                "`old` occurs more than once, first on line {} and last on line {}. Give more of the text around it, or set `all`.",
                line(first),
                line(last)
            )
        }
        (Some(_), _) => {
            let count: usize = visible.iter().map(|(_, piece)| piece.matches(old).count()).sum();
            let growth = new.len().saturating_sub(old.len()).saturating_mul(count);
            text::check_size(text.len().saturating_add(growth))?;
            let mut result = String::new();
            let mut copied = 0;
            for (start, piece) in visible {
                result.extend([&text[copied..start], &piece.replace(old, new)]);
                copied = start + piece.len();
            }
            let masked: HashSet<&str> =
                redact::secret_spans(&result).into_iter().map(|span| &result[span]).collect();
            if secrets.into_iter().all(|span| masked.contains(&text[span])) {
                return Ok(result);
            }
            format!(
                "This would change or uncover a secret that you were shown as {}. Leave the text next to it alone.",
                redact::MASK
            )
        }
        _ => "`old` is not in the file. Read it again, and copy the text exactly.".into(),
    };
    Err(ToolError::refused(refusal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unambiguous_edit_is_made() {
        let check =
            |text, old, new, all| replaced(text, old, new, all).map_err(|error| error.message);
        assert_eq!(check("a b\nb", "a b", "c", false).unwrap(), "c\nb");
        assert_eq!(check("a b\nb", "b", "c", true).unwrap(), "a c\nc");
        assert!(
            check("a b\nb", "b", "c", false).unwrap_err().contains("line 1 and last on line 2")
        );
        assert!(check("aaa", "aa", "c", false).unwrap_err().contains("more than once"));
        assert!(check("a", "x", "c", false).unwrap_err().contains("not in the file"));
        assert!(check("a", "", "c", true).unwrap_err().contains("empty"));
        let key = "key: sk-ant-0123456789abcdefgh; a";
        assert_eq!(check(key, "a", "b", false).unwrap(), "key: sk-ant-0123456789abcdefgh; b");
        assert_eq!(check(key, "ant-0", "", false), check(key, "ant-1", "", false));
        assert!(check(key, "key: ", "x", false).unwrap_err().contains("uncover"));
        let long = "a".repeat(100_000);
        assert!(check(&long, "a", &long, true).unwrap_err().contains("2 MB"));
    }
}
