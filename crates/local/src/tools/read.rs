use reins_documents::{Label, Position, Wanted, is_document};
use reins_formats::text_file::{TextFile, part};
use reins_host::redact;
use reins_policy::{Facts, Tier};
use reins_tool::{
    Image, Output, Prepared, Summary, Tool, ToolError, counted, off_thread, quote, refuse,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Files, file::File};

const PART_CHARS: usize = 16_000;

pub(crate) struct Read(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    line: Option<usize>,
    column: Option<usize>,
    page: Option<usize>,
    sheet: Option<String>,
    /// Of a PDF's page.
    #[serde(default)]
    picture: bool,
}

impl Tool for Read {
    type Args = Args;
    const NAME: &'static str = "local.read";
    const TITLE: &'static str = "Read a file";
    const DESCRIPTION: &'static str = "Reads a text, PDF, Office or picture file.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        let file = File::named(&self.0.workspace, &args.path)?;
        let summary = Summary::new(["Read", "Read"], &file.shown);
        Ok(Prepared::simple(Facts::private_read(), summary, move |_| {
            off_thread(move || {
                let bytes = file.bytes_to_read()?;
                match is_document(&file.shown, &bytes) {
                    true => read_document(&file, &bytes, args)
                        .map_err(|cause| file.refusal("read", cause)),
                    false => read(
                        &file,
                        &bytes,
                        [args.line, args.column].map(|at| at.unwrap_or(1).max(1)),
                    ),
                }
            })
        }))
    }
}

fn read_document(file: &File, bytes: &[u8], args: Args) -> Result<Output, String> {
    let Args { line, column, page, sheet, picture, .. } = args;
    let picture_of = |page| {
        let ([width, height], png) = reins_documents::picture(&file.shown, bytes, page)?;
        Ok::<_, String>(Image { png, width, height })
    };
    if picture {
        let page = page.unwrap_or(1).max(1);
        let text = format!("This is a picture of page {page} of {}.", file.shown);
        return Ok(Output { image: Some(picture_of(page)?), ..text.into() });
    }
    let wanted = Wanted { page, sheet, line, column, chars: PART_CHARS, ends_at_scan: true };
    let excerpt = reins_documents::read(&file.shown, bytes, wanted)?;
    let mut text = format!("{} ({})\n{}", file.shown, excerpt.about(), excerpt.markdown());
    let mut image = None;
    if let Some(Label::Page(page)) =
        excerpt.pieces.last().filter(|it| it.is_scan).map(|it| &it.label)
    {
        image = Some(picture_of(*page)?);
        text += &format!("\n(Read page {page} from the picture of it.)");
    }
    if let Some(next) = &excerpt.next {
        text += &format!("\n{}", going_on(next));
    }
    Ok(Output { image, ..text.into() })
}

fn going_on(Position { label, line, column }: &Position) -> String {
    let section = match label {
        Label::Whole => None,
        Label::Page(number) | Label::Slide(number) => Some(format!("page: {number}")),
        Label::Sheet(name) => Some(format!("sheet: {}", quote(name))),
    };
    let line = (*line > 1 || section.is_none()).then(|| format!("line: {line}"));
    let column = (*column > 1).then(|| format!("column: {column}"));
    let arguments: Vec<_> = [section, line, column].into_iter().flatten().collect();
    format!("(The rest was left out. Go on with {}.)", arguments.join(", "))
}

fn read(file: &File, bytes: &[u8], [line, column]: [usize; 2]) -> Result<Output, ToolError> {
    if let Some(picture) = reins_tool::read_picture(&file.shown, bytes) {
        return picture;
    }
    let text = TextFile::decode(bytes).ok_or_else(|| {
        ToolError::refused(format!(
            "{} is neither text nor a document, nor a PNG, JPEG or WebP picture.",
            file.shown
        ))
    })?;
    // Masked first, or a part that began inside a secret would show the rest of it.
    let masked = redact::tokens(&text.plain);
    let total = masked.lines().count();
    if line > total.max(1) {
        refuse!("{} has only {}.", file.shown, counted(total, "line"));
    }
    let (part, next) = part(&masked, [line, column], PART_CHARS);
    let from = if line > 1 { format!(", from line {line}") } else { String::new() };
    let rest = next.map_or(String::new(), |[line, column]| {
        let line_end = if column > 1 { "\n" } else { "" };
        format!("{line_end}{}", going_on(&Position { label: Label::Whole, line, column }))
    });
    Ok(format!(
        "{} ({}{}{from})\n{part}{rest}",
        file.shown,
        counted(total, "line"),
        text.encoding_note()
    )
    .into())
}
