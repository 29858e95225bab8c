//! Which kind of document a file is. Its content decides, and its name must not say otherwise.

use serde::{Deserialize, Serialize};

use crate::{Result, package::Package};

const PDF: &[u8] = b"%PDF-";
const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Office files from before 2007, and of later ones that have a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) const HAS_PASSWORD: &str = "It is encrypted, and needs a password. Open it in its own program, and save a copy without one.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Pdf,
    Docx,
    Xlsx,
    Xls,
    Pptx,
    Odt,
    Ods,
    Odp,
}

/// Whether the bytes start as a document's do.
pub fn has_signature(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    start.starts_with(PDF) || bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND)
}

/// Whether it claims to be one, by its name or by its first bytes.
pub fn is_document(name: &str, bytes: &[u8]) -> bool {
    Kind::named(name).is_some() || has_signature(bytes)
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

impl Kind {
    /// Not `.xls`, which many programs give to a table in plain text or HTML.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" => Self::Docx,
            "xlsx" | "xlsm" | "xltx" => Self::Xlsx,
            "pptx" | "pptm" | "ppsx" => Self::Pptx,
            "odt" => Self::Odt,
            "ods" => Self::Ods,
            "odp" => Self::Odp,
            _ => return None,
        })
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Pdf => "PDF",
            Self::Docx => "Word document",
            Self::Xlsx => "workbook",
            Self::Xls => "workbook of Excel 97",
            Self::Pptx => "PowerPoint presentation",
            Self::Odt => "text document of OpenDocument",
            Self::Ods => "workbook of OpenDocument",
            Self::Odp => "presentation of OpenDocument",
        }
    }

    pub(crate) fn of(name: &str, bytes: &[u8]) -> Result<Self> {
        let found = Self::by_content(bytes)?;
        let (is, extension) = match found {
            Some(kind) if Self::named(name).is_none_or(|named| named == kind) => return Ok(kind),
            Some(kind) => (format!("a {}", kind.title()), format!("{kind:?}").to_lowercase()),
            None if bytes.is_empty() => return Err("It is empty: 0 bytes.".into()),
            None if bytes.starts_with(ZIP) => {
                return Err("It is a zip archive, and not a document.".into());
            }
            None => match reins_formats::text_file::TextFile::decode(bytes) {
                Some(text) if text.plain.trim_start().starts_with('<') => {
                    ("a web page or XML".into(), "html".into())
                }
                Some(_) => ("plain text".into(), "txt".into()),
                None => {
                    return Err("It is damaged, or is not the document that its name says.".into());
                }
            },
        };
        Err(format!(
            "It is misnamed: it is {is}, and not a {}. Under a name that ends in .{extension} it can be read.",
            Self::named(name).map_or("document", Self::title)
        ))
    }

    fn by_content(bytes: &[u8]) -> Result<Option<Self>> {
        if bytes.starts_with(ZIP) {
            return Self::in_package(&mut Package::open(bytes)?);
        } else if !bytes.starts_with(COMPOUND) {
            // Readers allow anything in the first kilobyte.
            return Ok(holds(&bytes[..bytes.len().min(1024)], PDF).then_some(Self::Pdf));
        }
        let has_stream = |name: &str| {
            holds(bytes, &name.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        };
        if has_stream("EncryptedPackage") {
            Err(HAS_PASSWORD.into())
        } else if has_stream("Workbook\0") && !has_stream("WordDocument\0") {
            Ok(Some(Self::Xls))
        } else {
            Err("It is in a format of Office 97 to 2003, such as .doc or .ppt. Save it as .docx, .pptx or PDF.".into())
        }
    }

    fn in_package(package: &mut Package) -> Result<Option<Self>> {
        if let Some(media_type) = package.text("mimetype")? {
            let manifest = package.text("META-INF/manifest.xml")?.unwrap_or_default();
            if manifest.contains(":encryption-data") {
                return Err(HAS_PASSWORD.into());
            }
            let kinds = [
                ("opendocument.text", Self::Odt),
                ("opendocument.spreadsheet", Self::Ods),
                ("opendocument.presentation", Self::Odp),
            ];
            return Ok(kinds.into_iter().find(|kind| media_type.contains(kind.0)).map(|it| it.1));
        }
        let main = package.main_part()?.unwrap_or_default();
        let kinds = [("word/", Self::Docx), ("xl/", Self::Xlsx), ("ppt/", Self::Pptx)];
        Ok(kinds.into_iter().find(|kind| main.starts_with(kind.0)).map(|kind| kind.1))
    }
}
