//! A Word document, as it reads with its tracked changes accepted.

use reins_formats::markdown;
use roxmltree::Node;

use super::{
    MOST_COLUMNS, drawing,
    numbering::{Numbering, setting},
};
use crate::{
    Result,
    package::{Element, Package, Relation, damaged, parse, target_at, target_of},
    section::Section,
};

pub(crate) fn read(package: &mut Package) -> Result<Section> {
    let main = package.main_part()?.ok_or_else(|| damaged("it has no text"))?;
    let relations = package.relations(&main)?;
    let mut numbering = Numbering::default();
    let mut part = |kind| target_of(&relations, kind).map_or(Ok(None), |name| package.text(name));
    if let Some(styles) = part("styles")? {
        numbering.add_styles(parse(&styles)?.root_element());
    }
    if let Some(lists) = part("numbering")? {
        numbering.add_lists(parse(&lists)?.root_element());
    }
    let mut blocks = Vec::new();
    let tables = &mut drawing::Tables::default();
    for kind in ["header", "body", "footnotes", "endnotes", "comments", "footer"] {
        let parts = relations.iter().filter(|relation| relation.kind == kind);
        for name in parts.map(|part| &part.target).chain((kind == "body").then_some(&main)) {
            let xml = package.required(name)?;
            let relations = package.relations(name)?;
            let mut reader = Reader { numbering: &mut numbering, relations: &relations, tables };
            let text = reader.part(parse(&xml)?.root_element());
            if !blocks.contains(&text) {
                blocks.push(text);
                blocks.extend(drawing::figures(package, &relations)?);
            }
        }
    }
    Ok(Section { text: markdown::joined(blocks), ..Section::default() })
}

struct Reader<'a> {
    numbering: &'a mut Numbering,
    relations: &'a [Relation],
    tables: &'a mut drawing::Tables,
}

fn note_mark(note: Node) -> String {
    let kind = note.name().trim_end_matches("Reference");
    let letter = if kind == "footnote" { "" } else { &kind[..1] };
    format!("[^{letter}{}]", note.value("id").unwrap_or_default())
}

impl Reader<'_> {
    fn part(&mut self, root: Node) -> String {
        match root.name() {
            "hdr" => markdown::aside("Header", &self.blocks(root)),
            "ftr" => markdown::aside("Footer", &self.blocks(root)),
            "footnotes" | "endnotes" | "comments" => {
                let notes = root.children().filter(|note| note.value("id").is_some());
                markdown::joined(notes.map(|note| {
                    let author = note.value("author").map(|name| format!(" Comment by {name}"));
                    let label = note_mark(note) + &author.unwrap_or_default();
                    markdown::aside(&label, &self.blocks(note))
                }))
            }
            _ => self.blocks(root),
        }
    }

    fn blocks(&mut self, parent: Node) -> String {
        markdown::joined(parent.children().map(|child| match child.name() {
            "p" => {
                let mut boxes = Vec::new();
                let text = self.inline(child, &mut boxes);
                markdown::joined([self.numbering.marked(child, &text)].into_iter().chain(boxes))
            }
            "tbl" => self.table(child),
            "del" | "moveFrom" | "Fallback" => String::new(),
            "altChunk" => "(A piece in another format, which was not read, is here.)".into(),
            _ => self.blocks(child),
        }))
    }

    fn table(&mut self, table: Node) -> String {
        // Content controls may wrap a row or a cell.
        fn parts<'a, 'i>(parent: Node<'a, 'i>, name: &str) -> Vec<Node<'a, 'i>> {
            let own = |child: Node<'a, 'i>| match child.name() {
                "sdt" | "sdtContent" | "customXml" => parts(child, name),
                own => Vec::from_iter((own == name).then_some(child)),
            };
            parent.children().flat_map(own).collect()
        }
        let count = |owner: Node, properties, name| {
            let count: usize = setting(owner.child(properties)?, name)?.parse().ok()?;
            Some(count.min(MOST_COLUMNS))
        };
        self.tables.open();
        let mut rows = Vec::new();
        for row in parts(table, "tr") {
            let mut cells = vec![String::new(); count(row, "trPr", "gridBefore").unwrap_or(0)];
            for cell in parts(row, "tc") {
                let end = cells.len() + count(cell, "tcPr", "gridSpan").unwrap_or(1).max(1);
                cells.push(self.blocks(cell));
                cells.resize(end, String::new());
            }
            rows.push(cells);
        }
        self.tables.close(&rows)
    }

    /// What floats in a text box goes to `boxes`.
    fn inline(&mut self, parent: Node, boxes: &mut Vec<String>) -> String {
        let mut text = String::new();
        for child in parent.children() {
            match child.name() {
                "t" => text += child.text().unwrap_or_default(),
                "tab" | "ptab" => text.push('\t'),
                "br" | "cr" => text.push('\n'),
                "noBreakHyphen" => text.push('-'),
                "pPr" | "rPr" | "sdtPr" | "del" | "moveFrom" | "Fallback" | "rt" => {}
                "r" if child.child("rPr").is_some_and(|own| is_set(own, "vanish")) => {}
                "r" if let Some(look) = child.child("rPr") => {
                    let marks = markdown::Marks {
                        is_raised: setting(look, "vertAlign") == Some("superscript"),
                        is_struck: is_set(look, "strike") || is_set(look, "dstrike"),
                    };
                    markdown::add_marked(&mut text, &self.inline(child, boxes), marks)
                }
                "sym" => text += &symbol(child).map_or("[symbol]".into(), String::from),
                "hyperlink" => {
                    let address = target_at(self.relations, child);
                    text += &markdown::link(&self.inline(child, boxes), address);
                }
                "footnoteReference" | "endnoteReference" | "commentReference" => {
                    text += &note_mark(child)
                }
                "txbxContent" => boxes.push(self.blocks(child)),
                "pic" => {
                    let frame = child.ancestors().find_map(|frame| frame.child("docPr"));
                    text += &markdown::picture(frame.and_then(|frame| frame.value("descr")));
                }
                "checkBox" => {
                    let state =
                        if child.child("checked").is_some() { "checked" } else { "default" };
                    text += if is_set(child, state) { "[x] " } else { "[ ] " };
                }
                "ddList" => {
                    let chosen = child.child("result").and_then(|result| result.number("val"));
                    let entry = child.all("listEntry").nth(chosen.unwrap_or(0));
                    text += entry.and_then(|entry| entry.value("val")).unwrap_or_default();
                }
                // The parts of a formula would otherwise run together as one number.
                "den" => text += &format!("/({})", self.inline(child, boxes)),
                "sup" => text += &format!("^({})", self.inline(child, boxes)),
                _ => text += &self.inline(child, boxes),
            }
        }
        text
    }
}

fn is_set(parent: Node, name: &'static str) -> bool {
    parent.child(name).is_some_and(|own| !matches!(own.value("val"), Some("0" | "false" | "off")))
}

/// A character that is given by its place in a font of symbols.
fn symbol(node: Node) -> Option<char> {
    const GREEK: &str = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
    let code = u32::from_str_radix(node.value("char")?, 16).ok()?;
    Some(match (node.value("font")?, code as u8) {
        _ if (0x100..0xe000).contains(&code) => char::from_u32(code)?,
        ("Symbol", place @ b'A'..=b'z') => GREEK.chars().nth((place - b'A').into())?,
        ("Symbol", 0x2d) => '−',
        ("Symbol", 0xa3) => '≤',
        ("Symbol", place @ 0xb0..=0xb9) => "°±″≥×∝∂•÷≠".chars().nth((place - 0xb0).into())?,
        ("Wingdings", 0x6f | 0x71 | 0xa8) => '☐',
        ("Wingdings", 0x78) => '☒',
        ("Wingdings", place @ 0xfb..=0xfe) => "✗✓☒☑".chars().nth((place - 0xfb).into())?,
        _ => return None,
    })
}
