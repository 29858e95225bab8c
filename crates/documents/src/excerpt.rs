//! As much of a document as fits in one reading.

use std::time::{Duration, Instant};

use reins_formats::text_file::part;
use reins_page::{counted, quote};
use serde::{Deserialize, Serialize};

use crate::{Kind, Label, Result, document::Document};

/// Past this, no further page is begun, so that a long document ends before the worker's cap.
const PAGES_TIME: Duration = Duration::from_secs(8);
/// What a piece's label and notes are taken to need.
const LABEL_CHARS: usize = 100;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Wanted {
    /// A page, a slide or a sheet, counted from 1.
    pub page: Option<usize>,
    pub sheet: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub chars: usize,
    /// A scanned page is the last, since a result has room for one picture.
    pub ends_at_scan: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub kind: Kind,
    /// How many pages, slides or sheets the document has.
    pub count: usize,
    pub sheets: Vec<String>,
    pub pieces: Vec<Piece>,
    pub next: Option<Position>,
}

/// A page, a slide or a sheet, or some lines of one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub label: Label,
    pub notes: Vec<String>,
    pub is_scan: bool,
    /// The lines as they are numbered. A sheet has an empty one for each empty row.
    pub text: String,
    head: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub label: Label,
    pub line: usize,
    pub column: usize,
}

impl Piece {
    /// Without its label and notes.
    pub fn body(&self) -> String {
        let lines = self.text.split_inclusive('\n');
        let rows = lines.filter(|line| self.head.is_empty() || *line != "\n");
        [self.head.as_str()].into_iter().chain(rows).collect()
    }

    fn markdown(&self) -> String {
        let label = (self.label != Label::Whole).then(|| format!("[{}]\n", self.label));
        let notes = self.notes.iter().map(|note| format!("({note})\n"));
        let body = self.body();
        // A table cannot follow straight on from a line of text.
        let gap = body.starts_with('|').then(|| "\n".into());
        label
            .into_iter()
            .chain(notes)
            .chain(gap)
            .chain([body])
            .collect::<String>()
            .trim_end()
            .into()
    }
}

impl Excerpt {
    pub fn markdown(&self) -> String {
        self.pieces.iter().map(Piece::markdown).collect::<Vec<_>>().join("\n\n")
    }

    /// "PDF, 3 pages".
    pub fn about(&self) -> String {
        const LISTED: usize = 30;
        let extent = match self.kind {
            Kind::Docx | Kind::Odt => return self.kind.title().into(),
            Kind::Pdf => counted(self.count, "page"),
            Kind::Pptx | Kind::Odp => counted(self.count, "slide"),
            Kind::Xlsx | Kind::Xls | Kind::Ods => {
                let names: Vec<_> = self.sheets.iter().take(LISTED).map(|it| quote(it)).collect();
                let more = if self.count > LISTED { ", …" } else { "" };
                format!("{}: {}{more}", counted(self.count, "sheet"), names.join(", "))
            }
        };
        format!("{}, {extent}", self.kind.title())
    }
}

pub(crate) fn of(document: &mut Document, wanted: &Wanted) -> Result<Excerpt> {
    let name = |index| match document.label(index) {
        Label::Sheet(name) => Some(name),
        _ => None,
    };
    let mut excerpt = Excerpt {
        kind: document.kind,
        count: document.len(),
        sheets: (0..document.len()).map_while(name).collect(),
        pieces: Vec::new(),
        next: None,
    };
    let first = first_section(&excerpt, wanted)?;
    let [mut line, mut column] = [wanted.line, wanted.column].map(|at| at.unwrap_or(1).max(1));
    let mut room = wanted.chars;
    let began = Instant::now();
    for index in first..document.len() {
        let here = Position { label: document.label(index), line, column };
        let is_first = index == first;
        let is_after_scan = excerpt.pieces.last().is_some_and(|last| last.is_scan);
        if !is_first && (wanted.ends_at_scan && is_after_scan || began.elapsed() > PAGES_TIME) {
            excerpt.next = Some(here);
            break;
        }
        let section = document.section(index);
        if line > 1 && line > section.text.lines().count() {
            let lines = counted(section.text.lines().count(), "line");
            return Err(format!("There it has only {lines}."));
        }
        let mut head = section.head.clone();
        // A later part of a sheet is of little use without the names of the columns.
        let names = section.text.lines().take(line - 1).find(|row| !row.is_empty());
        if let Some(names) = names.filter(|names| !head.is_empty() && names.len() < room / 8) {
            head += &format!("{names}\n");
        }
        let spent = head.len() + LABEL_CHARS * (1 + section.notes.len());
        let least = if is_first { room / 2 } else { 0 };
        let (text, rest) =
            part(&section.text, [line, column], room.saturating_sub(spent).max(least));
        if !is_first && (rest.is_some() || spent > room) {
            excerpt.next = Some(here);
            break;
        }
        room = room.saturating_sub(spent + text.chars().count());
        excerpt.pieces.push(Piece {
            label: here.label.clone(),
            notes: section.notes.clone(),
            is_scan: section.is_scan,
            text: text.into(),
            head,
        });
        if let Some([line, column]) = rest {
            excerpt.next = Some(Position { line, column, ..here });
            break;
        }
        (line, column) = (1, 1);
    }
    Ok(excerpt)
}

fn first_section(excerpt: &Excerpt, wanted: &Wanted) -> Result<usize> {
    let about = excerpt.about();
    if let Some(sheet) = wanted.sheet.as_ref().filter(|sheet| !sheet.is_empty()) {
        let names = excerpt.sheets.iter().map(String::as_str);
        return crate::workbook::position_of(names, sheet)
            .ok_or_else(|| format!("It has no sheet {}. It is a {about}.", quote(sheet)));
    }
    match wanted.page.unwrap_or(1).max(1) {
        page if page <= excerpt.count.max(1) => Ok(page - 1),
        _ if matches!(excerpt.kind, Kind::Docx | Kind::Odt) => {
            Err("It has no pages until it is printed. Give a `line` instead.".into())
        }
        page => Err(format!("It has no page {page}. It is a {about}.")),
    }
}
