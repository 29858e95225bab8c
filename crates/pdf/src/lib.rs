//! A PDF, page by page. A page holds only glyphs and strokes at positions, so its lines, columns
//! and tables are worked out here, from where they lie and the order in which they were drawn.

mod bands;
mod fields;
mod fragments;
mod grids;
mod layout;
mod marks;
mod prose;
mod rows;
mod tables;

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::InterpreterSettings,
    hayro_syntax::{self, DecryptionError, LoadPdfError},
    vello_cpu::color::palette::css::WHITE,
};
use reins_formats::markdown;

/// Small print is still legible, and every model takes it.
const PICTURE_SIDE: f32 = 1560.0;
/// A scanner's own stamp has no more.
const MOST_GLYPHS_ON_A_SCAN: usize = 60;

/// How far back the header of a table that runs over pages is looked for.
const MOST_PAGES_BACK: usize = 50;

pub enum Fault {
    HasPassword,
    Encrypted,
    Damaged(String),
    NoSuchPage { pages: usize },
}

fn damaged(cause: impl ToString) -> Fault {
    Fault::Damaged(cause.to_string())
}

pub struct Page {
    /// In Markdown.
    pub text: String,
    pub notes: Vec<String>,
    /// Its words can be had only from a picture of it.
    pub is_scan: bool,
}

pub struct Pdf {
    file: hayro_syntax::Pdf,
    is_cut_short: bool,
    /// The last table of each page that has been laid out.
    last_tables: RefCell<HashMap<usize, Option<tables::Table>>>,
}

impl Pdf {
    pub fn open(bytes: Arc<Vec<u8>>) -> Result<Self, Fault> {
        let is_cut_short = !bytes.windows(5).rev().take(4096).any(|end| end == b"%%EOF");
        match hayro_syntax::Pdf::new(bytes) {
            Ok(file) if file.pages().is_empty() => Err(damaged("it has no pages")),
            Ok(file) => Ok(Self { file, is_cut_short, last_tables: RefCell::default() }),
            Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
                Err(Fault::HasPassword)
            }
            Err(LoadPdfError::Decryption(_)) => Err(Fault::Encrypted),
            Err(LoadPdfError::Invalid) if is_cut_short => Err(damaged("its end is missing")),
            Err(LoadPdfError::Invalid) => Err(damaged("its pages cannot be found")),
        }
    }

    pub fn pages(&self) -> usize {
        self.file.pages().len()
    }

    pub fn page(&self, index: usize) -> Page {
        let page = &self.file.pages()[index];
        let marks = marks::of(page);
        let is_garbled = marks.unknown_glyphs * 4 > marks.glyphs.len();
        let is_drawn = marks.picture_share > 0.3 || marks.curves > 200;
        let is_scan = is_garbled
            || is_drawn && marks.glyphs.len() <= MOST_GLYPHS_ON_A_SCAN
            || marks.picture_share > 0.0 && marks.glyphs.is_empty();
        let text =
            markdown::joined([self.lay_out(index, &marks, MOST_PAGES_BACK), fields::of(page)]);
        let notes = [
            (self.is_cut_short, "The file is damaged: its end is missing, and text may be too."),
            (is_garbled, "Much of this page's text does not say which letters it is."),
            (is_scan && !is_garbled, "This page is a scan or a drawing."),
            (!is_scan && marks.picture_share > 0.1, "This page also has pictures."),
            (!is_scan && text.is_empty(), "This page has no text."),
        ];
        Page {
            notes: notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect(),
            text,
            is_scan,
        }
    }

    fn lay_out(&self, index: usize, marks: &marks::Marks, pages_back: usize) -> String {
        let earlier = || {
            let before = index.checked_sub(1)?;
            if !self.last_tables.borrow().contains_key(&before) {
                self.lay_out(
                    before,
                    &marks::of(&self.file.pages()[before]),
                    pages_back.checked_sub(1)?,
                );
            }
            self.last_tables.borrow().get(&before)?.clone()
        };
        let (text, table) = layout::markdown(marks, &earlier);
        self.last_tables.borrow_mut().insert(index, table);
        text
    }

    pub fn picture(&self, index: usize) -> Result<([u32; 2], Vec<u8>), Fault> {
        let page = self.file.pages().get(index).ok_or(Fault::NoSuchPage { pages: self.pages() })?;
        let (width, height) = page.render_dimensions();
        let scale = PICTURE_SIDE / width.max(height);
        let pixels = hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings::default(),
            &RenderSettings::default(),
            &PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE },
        );
        let size = [pixels.width(), pixels.height()].map(u32::from);
        Ok((size, pixels.into_png().map_err(damaged)?))
    }
}
