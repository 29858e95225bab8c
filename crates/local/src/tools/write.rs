use reins_documents::{Format, is_as_written};
use reins_formats::text_file::{TextFile, diff, plain};
use reins_host::plain_name;
use reins_policy::Tier;
use reins_tool::{Prepared, Tool, ToolError, refuse};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Files,
    change::{self, Draft},
    file::{Content, File, MAX_READ_MEGABYTES},
    text,
};

/// Text under one of these names would be a file that its program cannot open.
const BINARY: &str = "doc docm dot dotx xls xlsm xlsb xlt xltx ppt pptx pptm pps ppsx potx odt ods odp \
    odg odb pages numbers epub mobi xps djvu vsdx pub one msg png jpg jpeg gif webp bmp tif tiff ico \
    icns heic avif psd mp3 wav flac ogg opus m4a aac mp4 m4v mov avi mkv webm wmv zip gz tgz bz2 xz zst \
    7z rar tar jar apk deb rpm dmg iso msi exe dll so dylib class pyc wasm sqlite sqlite3 db duckdb \
    mdb accdb parquet avro feather npy npz pkl ttf otf woff woff2";

pub(crate) struct Write(pub Files);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    path: String,
    content: String,
}

impl Tool for Write {
    type Args = Args;
    const NAME: &'static str = "local.write";
    const TITLE: &'static str = "Write a file";
    const DESCRIPTION: &'static str =
        "Creates or replaces a text file, .xlsx (from CSV), .docx or .pdf (from Markdown).";
    const CORE: bool = true;
    const TIER: Tier = Tier::Edit;

    async fn prepare(&self, Args { path, content }: Args) -> Result<Prepared, ToolError> {
        let real = change::writable(&self.0.workspace, &path)?.real;
        let name = plain_name(real.file_name().unwrap_or_default());
        let extension = name.rsplit_once('.').unwrap_or_default().1;
        if let Some(format) = Format::of(extension) {
            let draft = move |file: &File, before: Option<&Content>| {
                document(file, before, format, &content)
            };
            return change::prepare(&self.0, path, MAX_READ_MEGABYTES, draft).await;
        } else if BINARY.split_whitespace().any(|listed| listed == extension) {
            refuse!(
                "Reins cannot write a .{extension} file. It writes text, an .xlsx from CSV, and a .docx or .pdf from Markdown."
            );
        }
        text::prepare(&self.0, path, |_, _| Ok(content)).await
    }
}

fn document(
    file: &File,
    before: Option<&Content>,
    format: Format,
    source: &str,
) -> Result<Draft, ToolError> {
    text::check_size(source.len())?;
    let old = before.map(|before| &before.bytes);
    if old.is_some_and(|old| !is_as_written(old) && TextFile::decode(old).is_none()) {
        let edit = if format == Format::Xlsx {
            "Change its cells with local_edit_sheet, or write"
        } else {
            "Write"
        };
        refuse!(
            "{} exists, and replacing it would lose all that is not text in it, such as its formatting. {edit} a new file, or first use local_trash on this one.",
            file.shown
        );
    }
    let source = plain(source);
    let (notes, bytes) =
        reins_documents::write(format, &source).map_err(|cause| file.refusal("write", cause))?;
    let made = match format {
        Format::Xlsx => "a workbook.",
        Format::Docx => "a Word document.",
        Format::Pdf => "a PDF.",
    };
    Ok(Draft {
        bytes,
        diff: diff("", &source).unified_diff().to_string(),
        report: [vec![made.into()], notes].concat().join(" "),
        is_script: false,
    })
}
