//! The zip archive of XML parts that an Office file is.

use std::io::{Cursor, Read};

use roxmltree::Node;
use zip::{ZipArchive, result::ZipError};

use crate::Result;

const MAX_UNPACKED_MB: u128 = 2000;
/// For a part that is held in memory whole.
const MAX_PART_MB: u64 = 250;

pub(crate) struct Package<'a>(pub ZipArchive<Cursor<&'a [u8]>>);

/// A part's reference to another part, or to an address.
pub(crate) struct Relation {
    pub id: String,
    /// The last word of its type, such as `slide`.
    pub kind: String,
    pub target: String,
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> String {
    format!("It is damaged ({}).", reins_page::shorten(&cause.to_string(), 200))
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        match archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_MB << 20) {
            true => Err(format!("Unpacked, it is over the limit of {MAX_UNPACKED_MB} MB.")),
            false => Ok(Self(archive)),
        }
    }

    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        let part = match self.0.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) => {
                return Err("It is an encrypted zip archive, and needs a password.".into());
            }
            part => part.map_err(damaged)?,
        };
        let size = part.size();
        if size > MAX_PART_MB << 20 {
            return Err(format!("Unpacked, a part of it is over the limit of {MAX_PART_MB} MB."));
        }
        let mut bytes = Vec::new();
        part.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        match bytes.len() as u64 > size {
            true => Err(damaged("a part unpacks to more than its stated size")),
            false => Ok(Some(reins_formats::decode_text(&bytes).into())),
        }
    }

    pub fn required(&mut self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| damaged(format!("it has no {name}")))
    }

    pub fn main_part(&mut self) -> Result<Option<String>> {
        Ok(target_of(&self.relations("")?, "officeDocument").map(Into::into))
    }

    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let Some(text) = self.text(&format!("{folder}_rels/{name}.rels"))? else {
            return Ok(Vec::new());
        };
        let relation = |node: Node| {
            let target = node.value("Target")?;
            let is_address = node.value("TargetMode") == Some("External");
            Some(Relation {
                id: node.value("Id")?.into(),
                kind: node.value("Type")?.rsplit('/').next()?.into(),
                target: if is_address { target.into() } else { resolved(folder, target) },
            })
        };
        Ok(parse(&text)?.descendants().filter_map(relation).collect())
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in folder.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            step => path.push(step),
        }
    }
    path.join("/")
}

pub(crate) fn target_of<'a>(relations: &'a [Relation], kind: &str) -> Option<&'a str> {
    Some(&relations.iter().find(|relation| relation.kind == kind)?.target)
}

/// What the element points at with its `r:id`.
pub(crate) fn target_at<'a>(relations: &'a [Relation], node: Node) -> Option<&'a str> {
    let id = node.attributes().find(|own| own.name() == "id" && own.namespace().is_some())?;
    Some(&relations.iter().find(|relation| relation.id == id.value())?.target)
}

/// A document type is refused, so no entity is expanded or fetched.
pub(crate) fn parse(text: &str) -> Result<roxmltree::Document<'_>> {
    roxmltree::Document::parse(text).map_err(damaged)
}

/// Elements by their local names, since the namespaces differ between a format's versions.
pub(crate) trait Element<'a, 'input: 'a>: Sized {
    fn name(self) -> &'a str;
    fn value(self, attribute: &str) -> Option<&'a str>;
    fn all(self, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>>;
    fn all_within(self, name: &'static str) -> impl Iterator<Item = Node<'a, 'input>>;

    fn child(self, name: &'static str) -> Option<Node<'a, 'input>> {
        self.all(name).next()
    }

    fn within(self, name: &'static str) -> Option<Node<'a, 'input>> {
        self.all_within(name).next()
    }

    fn number(self, attribute: &str) -> Option<usize> {
        self.value(attribute)?.parse().ok()
    }

    fn flag(self, attribute: &str) -> bool {
        matches!(self.value(attribute), Some("1" | "true"))
    }
}

impl<'a, 'input: 'a> Element<'a, 'input> for Node<'a, 'input> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn value(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|own| own.name() == attribute).map(|own| own.value())
    }

    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    fn all_within(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |child| child.name() == name)
    }
}
