//! Secrets inside a setting, such as a key in an address. The file gets `${keychain:ID}` in their place.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use crate::{
    keychain::{self, KeychainError},
    redact::{self, pattern},
};

const NAME: &str = r"(?i-u:token|key|apikey|secret|password|pass|pat|authorization|cookie|credentials|sig|signature)";

/// `?key=…`, `--api-key=…`, `TOKEN=…`, `Authorization: …` and `user:…@host`.
static INSIDE: LazyLock<Regex> = LazyLock::new(|| {
    let name = format!(r"(?:[A-Za-z0-9_.-]*[_.-]{NAME}|[A-Za-z]*[a-z](?:Key|Token|Secret)|{NAME})");
    pattern(&format!(r"[?&]{name}=([^&#]+)|^{name}(?:=|: +)(.+)|://[^/:@]*:([^/@]+)@"))
});
static FLAG: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^-[A-Za-z_-]*[_-]{NAME}$")));
/// Parsing an address escapes these marks in a password.
static MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$(?:\{|%7B)keychain(?::|%3A)([0-9A-Za-z-]+)(?:\}|%7D)"));

/// Entries are named by `scope` too, so that a mark copied into another address finds nothing.
pub struct Secrets<'a> {
    pub scope: &'a str,
}

fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.contains("${") && !MARK.is_match(value)
}

fn is_path(value: &str) -> bool {
    ["/", "./", "../", "~"].iter().any(|start| value.starts_with(start))
}

/// Where an address or an argument holds a secret, going by its name or its shape.
pub fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let named =
        INSIDE.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let mut spans: Vec<_> = named.map(|value| value.range()).collect();
    spans.extend(redact::secret_spans(text));
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    spans.retain(|span| is_literal(&text[span.clone()]) && !is_path(&text[span.clone()]));
    spans
}

/// Whether `value` is a secret because of the argument before it.
pub fn is_secret_argument(flag: &str, value: &str) -> bool {
    FLAG.is_match(flag) && is_literal(value) && !is_path(value) && !value.starts_with('-')
}

impl Secrets<'_> {
    fn account(&self, id: &str) -> String {
        format!("{} {id}", self.scope)
    }

    /// Returns the mark for it. `id` must be hard to guess, or a workspace's config could name it.
    pub async fn put_away(&self, secret: &str, id: String) -> Result<String, KeychainError> {
        keychain::set(&self.account(&id), secret.into()).await?;
        Ok(format!("${{keychain:{id}}}"))
    }

    pub async fn put_away_in(
        &self,
        text: &str,
        new_id: fn() -> String,
    ) -> Result<String, KeychainError> {
        let mut marked = text.to_owned();
        for span in secrets_in(text).into_iter().rev() {
            marked.replace_range(span.clone(), &self.put_away(&text[span], new_id()).await?);
        }
        Ok(marked)
    }

    /// From then on the secret is masked wherever it turns up.
    pub async fn get(&self, id: &str) -> Result<String, String> {
        let stored = keychain::get(&self.account(id)).await;
        let stored =
            stored.map_err(|error| format!("the keychain cannot be read ({})", error.0))?;
        let secret = stored.ok_or("one of its secrets is not in the keychain; enter it again")?;
        redact::remember(&secret);
        Ok(secret)
    }

    pub async fn fill_in(&self, text: &str) -> Result<String, String> {
        let mut filled = text.to_owned();
        for (span, id) in marks_in(text).into_iter().rev() {
            filled.replace_range(span, &self.get(id).await?);
        }
        secrets_in(&filled).into_iter().for_each(|span| redact::remember(&filled[span]));
        Ok(filled)
    }

    pub async fn forget(&self, text: &str) {
        self.forget_but(text, "").await;
    }

    /// Keeps those whose marks are in `kept` too.
    pub async fn forget_but(&self, text: &str, kept: &str) {
        for (_, id) in
            marks_in(text).into_iter().filter(|(at, _)| !kept.contains(&text[at.clone()]))
        {
            let _ = keychain::delete(&self.account(id)).await;
        }
    }
}

fn marks_in(text: &str) -> Vec<(Range<usize>, &str)> {
    let marks = MARK.captures_iter(text);
    marks.filter_map(|mark| Some((mark.get(0)?.range(), mark.get(1)?.as_str()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_found_by_its_name_or_its_shape() {
        for (text, secrets) in [
            ("https://a.example/v1?api-version=2&key=one&apiKey=two#x", &["one", "two"][..]),
            ("wss://a.example/?access_token=one&monkey=2&keyword=3", &["one"]),
            ("postgres://ann:one@db.example/shop", &["one"]),
            ("--api-key=one&two", &["one&two"]),
            ("GITHUB_TOKEN=one", &["one"]),
            ("Authorization: Bearer 0123456789abcdefgh", &["Bearer 0123456789abcdefgh"]),
            ("sk-ant-0123456789abcdefgh", &["sk-ant-0123456789abcdefgh"]),
            ("https://a.example/?key=${KEY}", &[]),
            ("https://ann:$%7Bkeychain%3A01%7D@a.example/", &[]),
            ("--key=./server.pem", &[]),
            ("http://127.0.0.1:8000/a@b", &[]),
        ] {
            let found: Vec<_> = secrets_in(text).into_iter().map(|span| &text[span]).collect();
            assert_eq!(found, secrets, "{text}");
        }
        assert!(is_secret_argument("--api-key", "one"));
        assert!(!is_secret_argument("--key-file", "one") && !is_secret_argument("key", "one"));
    }
}
