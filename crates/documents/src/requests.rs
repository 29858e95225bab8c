//! What the worker can be asked, and how it answers.

use serde::{Deserialize, Serialize};

use crate::{
    Edit, Edited, Excerpt, Format, Result, Sheet, Wanted,
    document::Document,
    excerpt, workbook,
    worker::{Caps, ask, serve_if_asked},
};

const CAPS: Caps = Caps { seconds: 20, megabytes: 1000 };
/// A table for DuckDB may have a million rows.
const TABLE_CAPS: Caps = Caps { seconds: 120, megabytes: 4000 };

#[derive(Serialize, Deserialize)]
enum Request {
    Read { name: String, wanted: Wanted },
    Picture { name: String, page: usize },
    Sheets { name: String },
    SheetAsText { sheet: Option<String> },
    Write { format: Format, text: String },
    WriteRows { rows: Vec<Vec<String>> },
    Edit { name: String, edit: Edit },
}

/// `name` only has to end as the file's name does.
pub fn read(name: &str, bytes: &[u8], wanted: Wanted) -> Result<Excerpt> {
    Ok(ask(&Request::Read { name: name.into(), wanted }, bytes, CAPS)?.0)
}

/// A PDF's page, counted from 1, as a PNG with its width and height.
pub fn picture(name: &str, bytes: &[u8], page: usize) -> Result<([u32; 2], Vec<u8>)> {
    ask(&Request::Picture { name: name.into(), page }, bytes, CAPS)
}

/// The sheets that are not hidden, with each value as a person would enter it.
pub fn sheets(name: &str, bytes: &[u8]) -> Result<Vec<Sheet>> {
    Ok(ask(&Request::Sheets { name: name.into() }, bytes, CAPS)?.0)
}

/// Comma-separated text in which each line is the row of that number, and notes on it.
pub fn sheet_as_text(bytes: &[u8], sheet: Option<String>) -> Result<(String, Vec<String>)> {
    let (notes, text) = ask(&Request::SheetAsText { sheet }, bytes, TABLE_CAPS)?;
    Ok((String::from_utf8(text).map_err(|error| error.to_string())?, notes))
}

/// A workbook from CSV, or another document from Markdown. The notes say what was not as expected.
pub fn write(format: Format, text: &str) -> Result<(Vec<String>, Vec<u8>)> {
    ask(&Request::Write { format, text: text.into() }, &[], CAPS)
}

/// A workbook with these rows, the first of which is the header.
pub fn write_rows(rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    Ok(ask::<Vec<String>>(&Request::WriteRows { rows }, &[], CAPS)?.1)
}

/// What would change, and the workbook's new bytes.
pub fn edit_sheet(name: &str, bytes: &[u8], edit: Edit) -> Result<(Edited, Vec<u8>)> {
    ask(&Request::Edit { name: name.into(), edit }, bytes, CAPS)
}

/// Every program that uses this crate calls this first, since the worker is that program again.
pub fn serve_if_worker() {
    serve_if_asked(answerer);
}

/// It keeps the last document open.
fn answerer() -> impl FnMut(Request, Vec<u8>) -> [Vec<u8>; 2] {
    let mut last = None;
    move |request, file| match request {
        Request::Read { name, wanted } => reply(
            Document::reopen(&mut last, &name, file)
                .and_then(|document| excerpt::of(document, &wanted))
                .map(alone),
        ),
        Request::Picture { name, page } => reply(
            Document::reopen(&mut last, &name, file).and_then(|document| document.picture(page)),
        ),
        Request::Sheets { name } => reply(workbook::entered(&name, &file).map(alone)),
        Request::SheetAsText { sheet } => reply(workbook::as_text(&file, sheet.as_deref())),
        Request::Write { format, text } => reply(reins_compose::from_text(format, &text)),
        Request::WriteRows { rows } => reply(reins_compose::from_rows(&rows)),
        Request::Edit { name, edit } => reply(workbook::edit(&name, &file, &edit)),
    }
}

fn alone<T>(value: T) -> (T, Vec<u8>) {
    (value, Vec::new())
}

fn reply(result: Result<(impl Serialize, Vec<u8>)>) -> [Vec<u8>; 2] {
    let (value, bytes) = match result {
        Ok((value, bytes)) => (Ok(value), bytes),
        Err(cause) => (Err(cause), Vec::new()),
    };
    [serde_json::to_vec(&value).expect("replies are plain values"), bytes]
}
