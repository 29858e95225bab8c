//! An open document. A PDF's pages are read as they are wanted, and the others whole.

use std::sync::Arc;

use reins_host::redact;
use reins_pdf::{Fault, Page, Pdf};

use crate::{
    Kind, Result,
    kind::HAS_PASSWORD,
    office,
    package::{Package, damaged},
    section::{Label, Section},
    workbook,
};

pub(crate) struct Document {
    pub kind: Kind,
    name: String,
    bytes: Arc<Vec<u8>>,
    pdf: Option<Pdf>,
    sections: Vec<Option<Section>>,
}

/// Before it is cut in parts, or one that began inside a secret would show the rest of it.
fn masked(section: Section) -> Section {
    Section { text: redact::tokens(&section.text), ..section }
}

fn explain(fault: Fault) -> String {
    match fault {
        Fault::HasPassword => HAS_PASSWORD.into(),
        Fault::Encrypted => "It is encrypted in a way that only its own program can open.".into(),
        Fault::Damaged(cause) => damaged(cause),
        Fault::NoSuchPage { pages } => {
            format!("It has only {}.", reins_page::counted(pages, "page"))
        }
    }
}

fn section_of(pdf: &Pdf, index: usize) -> Section {
    let Page { text, notes, is_scan } = pdf.page(index);
    masked(Section { label: Label::Page(index + 1), notes, text, is_scan, ..Section::default() })
}

impl Document {
    pub fn open(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let kind = Kind::of(name, &bytes)?;
        let bytes = Arc::new(bytes);
        let mut document =
            Self { kind, name: name.into(), bytes: bytes.clone(), pdf: None, sections: Vec::new() };
        let sections = match kind {
            Kind::Pdf => {
                let pdf = document.pdf.insert(Pdf::open(bytes).map_err(explain)?);
                document.sections.resize_with(pdf.pages(), || None);
                return Ok(document);
            }
            Kind::Docx => vec![office::docx::read(&mut Package::open(&bytes)?)?],
            Kind::Pptx => office::pptx::read(&mut Package::open(&bytes)?)?,
            Kind::Odt | Kind::Odp => office::odf::read(&mut Package::open(&bytes)?)?,
            Kind::Xlsx | Kind::Xls | Kind::Ods => workbook::sections(kind, &bytes)?,
        };
        document.sections = sections.into_iter().map(masked).map(Some).collect();
        Ok(document)
    }

    /// The last one, if this is the same file.
    pub fn reopen<'a>(
        last: &'a mut Option<Self>,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<&'a mut Self> {
        let same = last.take().filter(|last| last.name == name && *last.bytes == bytes);
        Ok(last.insert(same.map_or_else(|| Self::open(name, bytes), Ok)?))
    }

    pub fn len(&self) -> usize {
        self.sections.len()
    }

    pub fn label(&self, index: usize) -> Label {
        self.sections[index].as_ref().map_or(Label::Page(index + 1), |own| own.label.clone())
    }

    pub fn section(&mut self, index: usize) -> &Section {
        let page = || self.pdf.as_ref().map(|pdf| section_of(pdf, index)).unwrap_or_default();
        self.sections[index].get_or_insert_with(page)
    }

    pub fn picture(&self, page: usize) -> Result<([u32; 2], Vec<u8>)> {
        let pdf = self.pdf.as_ref().ok_or("Only the pages of a PDF can be had as pictures.")?;
        pdf.picture(page.saturating_sub(1)).map_err(explain)
    }
}
