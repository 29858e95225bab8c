use reins_formats::text_file::TextFile;
use reins_host::redact;
use reins_policy::{Facts, Tier};
use reins_tool::{Output, Prepared, Summary, Tool, ToolError, counted, off_thread, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    file::{File, MAX_READ_MEGABYTES},
};

const PART_CHARS: usize = 16_000;

pub(crate) struct Read(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    line: Option<usize>,
    /// For a very long line.
    column: Option<usize>,
}

impl Tool for Read {
    type Args = Args;
    const NAME: &'static str = "local.read";
    const TITLE: &'static str = "Read a file";
    const DESCRIPTION: &'static str = "Reads a text file or a picture in the workspace.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { path, line, column }: Args) -> Result<Prepared, ToolError> {
        let file = File::named(&self.0.workspace, &path)?;
        let summary = Summary::new(["Read", "Read"], &file.shown);
        let start = [line, column].map(|number| number.unwrap_or(1).max(1));
        Ok(Prepared::simple(Facts::private_read(), summary, move |_| {
            off_thread(move || read(&file, start))
        }))
    }
}

fn read(file: &File, [line, column]: [usize; 2]) -> Result<Output, ToolError> {
    let bytes = file.content(MAX_READ_MEGABYTES)?.ok_or_else(|| file.missing())?.bytes;
    if let Some(picture) = reins_tool::read_picture(&file.shown, &bytes) {
        return picture;
    }
    let text = TextFile::decode(&bytes).ok_or_else(|| {
        ToolError::refused(format!(
            "{} is neither text nor a PNG, JPEG or WebP picture.",
            file.shown
        ))
    })?;
    // Masked first, or a part that began inside a secret would show the rest of it.
    let masked = redact::tokens(&text.plain);
    let total = masked.lines().count();
    if line > total.max(1) {
        refuse!("{} has only {}.", file.shown, counted(total, "line"));
    }
    let (part, next) = part(&masked, line, column);
    let from = if line > 1 { format!(", from line {line}") } else { String::new() };
    let rest = match next {
        None => String::new(),
        Some([line, 1]) => format!("(The rest was left out. Go on with line: {line}.)"),
        Some([line, column]) => {
            format!("\n(The rest was left out. Go on with line: {line}, column: {column}.)")
        }
    };
    Ok(format!(
        "{} ({}{}{from})\n{part}{rest}",
        file.shown,
        counted(total, "line"),
        text.encoding_note()
    )
    .into())
}

/// As many whole lines as fit, and the line and column that follow them.
fn part(text: &str, line: usize, column: usize) -> (&str, Option<[usize; 2]>) {
    let offset = |text: &str, chars: usize| text.char_indices().nth(chars).map(|(at, _)| at);
    let rest = &text[text.split_inclusive('\n').take(line - 1).map(str::len).sum()..];
    let first_line = rest.split('\n').next().unwrap_or_default();
    let rest = &rest[offset(first_line, column - 1).unwrap_or(first_line.len())..];
    let Some(limit) = offset(rest, PART_CHARS) else { return (rest, None) };
    match rest[..limit].rfind('\n') {
        Some(end) => (&rest[..=end], Some([line + rest[..=end].matches('\n').count(), 1])),
        None => (&rest[..limit], Some([line, column.saturating_add(PART_CHARS)])),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_parts_are_bounded_and_add_up_to_the_file(lengths in prop::collection::vec(prop_oneof![0..9_000_usize, Just(PART_CHARS), Just(40_000)], 0..6)) {
            let text = lengths.iter().map(|length| "é".repeat(*length)).collect::<Vec<_>>().join("\n");
            let mut whole = String::new();
            let mut next = Some([1, 1]);
            while let Some([line, column]) = next {
                let piece;
                (piece, next) = part(&text, line, column);
                prop_assert!(piece.chars().count() <= PART_CHARS);
                whole += piece;
            }
            prop_assert!(whole == text);
        }
    }
}
