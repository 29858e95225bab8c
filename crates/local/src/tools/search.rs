use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use reins_documents::{Label, Wanted, is_document};
use reins_formats::text_file::TextFile;
use reins_host::{Workspace, redact};
use reins_policy::{Facts, Tier};
use reins_tool::{
    Output, Prepared, Summary, Tool, ToolError, counted, off_thread, refuse, shorten,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    file::File,
    walk::{OUT_OF_TIME, Walk},
};

const MAX_MATCHES: usize = 60;
const MAX_QUERY_BYTES: usize = 1000;
const SHOWN_CHARS: usize = 200;
const MAX_DOCUMENT_CHARS: usize = 50_000_000;
const MAX_REMARKS: usize = 10;

pub(crate) struct Search(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    query: String,
    path: Option<String>,
    glob: Option<String>,
    #[serde(default)]
    regex: bool,
}

impl Tool for Search {
    type Args = Args;
    const NAME: &'static str = "local.search";
    const TITLE: &'static str = "Search files";
    const DESCRIPTION: &'static str = "Finds text, in any case, in files and names.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(
        &self,
        Args { query, path, glob, regex }: Args,
    ) -> Result<Prepared, ToolError> {
        if !(1..=MAX_QUERY_BYTES).contains(&query.len()) {
            refuse!("Give a `query` of 1 to {MAX_QUERY_BYTES} bytes.");
        }
        let summary = Summary::new(
            ["Search", "Searched"],
            format!("the files for “{}”", shorten(&query, 60)),
        );
        let pattern = RegexBuilder::new(&if regex { query } else { regex::escape(&query) })
            .case_insensitive(true)
            .build()
            .map_err(|error| {
                ToolError::refused(format!("`query` is not a usable pattern: {error}"))
            })?;
        let glob = glob.filter(|glob| !glob.is_empty()).map(|glob| matcher(&glob)).transpose()?;
        let workspace = self.0.workspace.clone();
        let start = File::named(&self.0.workspace, &path.unwrap_or_default())?;
        Ok(Prepared::simple(Facts::private_read(), summary, move |_| {
            off_thread(move || search(&workspace, &start, &pattern, glob))
        }))
    }
}

fn matcher(glob: &str) -> Result<GlobMatcher, ToolError> {
    let anywhere = format!("**/{}", shorten(glob.trim_start_matches("./"), MAX_QUERY_BYTES));
    let built = GlobBuilder::new(&anywhere).case_insensitive(true).build();
    built
        .map(|glob| glob.compile_matcher())
        .map_err(|error| ToolError::refused(format!("`glob`: {}.", error.kind())))
}

fn search(
    workspace: &Workspace,
    start: &File,
    pattern: &Regex,
    glob: Option<GlobMatcher>,
) -> Result<Output, ToolError> {
    let mut walk = Walk::new(workspace, start, None)?;
    let mut found = Vec::new();
    let mut unread = 0;
    let mut remarks = Vec::new();
    for entry in walk.by_ref().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
    {
        let file = File::at(workspace, entry.path().into());
        if glob.as_ref().is_some_and(|glob| !glob.is_match(&file.shown)) {
            continue;
        }
        if pattern.is_match(&entry.file_name().to_string_lossy()) {
            found.push(format!("{} (its name)", file.shown));
        }
        match file.bytes_to_read() {
            Ok(bytes) if is_document(&file.shown, &bytes) => {
                let remark = search_document(&file, &bytes, pattern, &mut found).err();
                remarks.extend(remark.map(|remark| format!("({}: {remark})", file.shown)));
            }
            Ok(bytes) if let Some(text) = TextFile::decode(&bytes) => {
                found.extend(matches(&file.shown, &text.plain, pattern))
            }
            _ => unread += 1,
        }
        if found.len() > MAX_MATCHES {
            found.truncate(MAX_MATCHES);
            found.push("(There are more. Narrow it with path or glob.)".into());
            break;
        }
    }
    if found.is_empty() {
        found.push("Nothing matches. What git ignores is searched only if `path` names it.".into());
    }
    unread += remarks.len().saturating_sub(MAX_REMARKS);
    found.extend(remarks.into_iter().take(MAX_REMARKS));
    if unread > 0 {
        found.push(format!(
            "({} could not be searched: not text, unreadable, or too large.)",
            counted(unread, "file")
        ));
    }
    found.extend(walk.ran_out_of_time.then(|| OUT_OF_TIME.into()));
    Ok(found.join("\n").into())
}

/// The error says what of it could not be searched.
fn search_document(
    file: &File,
    bytes: &[u8],
    pattern: &Regex,
    found: &mut Vec<String>,
) -> Result<(), String> {
    let wanted = Wanted { chars: MAX_DOCUMENT_CHARS, ..Wanted::default() };
    let excerpt = reins_documents::read(&file.shown, bytes, wanted)
        .map_err(|cause| format!("Not searched. {cause}"))?;
    for piece in &excerpt.pieces {
        let name = match &piece.label {
            Label::Whole => file.shown.clone(),
            label => format!("{} [{label}]", file.shown),
        };
        found.extend(matches(&name, &piece.text, pattern));
    }
    match (excerpt.pieces.iter().filter(|piece| piece.is_scan).count(), excerpt.next) {
        (_, Some(next)) => {
            Err(format!("It is too long, and was not searched from {} on.", next.label))
        }
        (0, None) => Ok(()),
        (scans, None) => {
            Err(format!("It has {}, which cannot be searched.", counted(scans, "scanned page")))
        }
    }
}

fn matches(name: &str, text: &str, pattern: &Regex) -> Vec<String> {
    if !text.lines().any(|line| pattern.is_match(line)) {
        return Vec::new();
    }
    // Masked first, or a secret could be found out one character at a time.
    let masked = redact::tokens(text);
    let shown = |(index, line): (usize, &str)| {
        let from =
            line.floor_char_boundary(pattern.find(line)?.start().saturating_sub(SHOWN_CHARS / 2));
        let lead = if from > 0 { "…" } else { "" };
        Some(format!("{name}:{}: {lead}{}", index + 1, shorten(line[from..].trim(), SHOWN_CHARS)))
    };
    masked.lines().enumerate().filter_map(shown).take(MAX_MATCHES + 1).collect()
}
