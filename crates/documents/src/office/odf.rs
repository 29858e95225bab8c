//! OpenDocument's text documents and presentations, and the text of its cells.

use std::collections::HashMap;

use reins_formats::markdown;
use roxmltree::Node;

use super::{MOST_COLUMNS, drawing};
use crate::{
    Result,
    package::{Element, Package, damaged, parse},
    section::{Label, Section},
};

pub(crate) fn read(package: &mut Package) -> Result<Vec<Section>> {
    let content = package.required("content.xml")?;
    let content = parse(&content)?;
    let styles = package.text("styles.xml")?.unwrap_or("<none/>".into());
    let styles = parse(&styles)?;
    let body = content.root_element().child("body").ok_or_else(|| damaged("it has no body"))?;
    let lists = [&styles, &content].map(|tree| tree.root().all_within("list-style"));
    let list_styles = lists.into_iter().flatten().map(|it| (it.value("name"), it)).collect();
    let looks = [&styles, &content].map(|tree| tree.root().all_within("style"));
    let marks = looks.into_iter().flatten().filter_map(marks_of).collect();
    let mut reader = Reader { list_styles, marks, ..Reader::default() };

    if let Some(slides) = body.child("presentation") {
        let slide = |(number, slide)| Section {
            label: Label::Slide(number),
            text: reader.slide(slide),
            ..Section::default()
        };
        return Ok((1..).zip(slides.all("page")).map(slide).collect());
    }
    let mut margins = |label: &str| {
        let all = styles.root().all_within("master-page").flat_map(|page| page.children());
        let own = all.filter(|margin| margin.name().starts_with(&label.to_lowercase()));
        let mut texts: Vec<_> = own.map(|it| markdown::aside(label, &reader.blocks(it))).collect();
        texts.dedup();
        markdown::joined(texts)
    };
    let [header, footer] = ["Header", "Footer"].map(&mut margins);
    let blocks = [header, reader.blocks(body), markdown::joined(reader.notes), footer];
    Ok(vec![Section { text: markdown::joined(blocks), ..Section::default() }])
}

fn marks_of<'a>(style: Node<'a, '_>) -> Option<(&'a str, markdown::Marks)> {
    let look = style.child("text-properties")?;
    let position = look.value("text-position").unwrap_or("0");
    let marks = markdown::Marks {
        is_raised: position.starts_with("super")
            || position.starts_with(|c| ('1'..='9').contains(&c)),
        is_struck: look.value("text-line-through-style").is_some_and(|kind| kind != "none"),
    };
    Some((style.value("name")?, marks))
}

fn corner(shape: Node) -> Option<[f64; 2]> {
    const POINTS: [(&str, f64); 4] = [("cm", 28.35), ("mm", 2.835), ("in", 72.0), ("pt", 1.0)];
    let side = |name| {
        let length = shape.value(name)?;
        POINTS
            .iter()
            .find_map(|(unit, size)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * size))
    };
    let own = || Some([side("x")?, side("y")?]);
    own().or_else(|| shape.children().find_map(corner))
}

/// A line for each of the cell's paragraphs.
pub(crate) fn cell_text(cell: Node) -> String {
    let lines = cell.all("p").map(|line| Reader::default().inline(line, &mut Vec::new()));
    lines.collect::<Vec<_>>().join("\n")
}

/// A table's rows, whatever groups they are in.
pub(crate) fn rows_of<'a, 'i>(table: Node<'a, 'i>) -> Vec<Node<'a, 'i>> {
    let own = |child: Node<'a, 'i>| match child.name() {
        "table-row" => vec![child],
        "table-rows" | "table-header-rows" | "table-row-group" => rows_of(child),
        _ => Vec::new(),
    };
    table.children().flat_map(own).collect()
}

#[derive(Default)]
struct Reader<'a> {
    list_styles: HashMap<Option<&'a str>, Node<'a, 'a>>,
    /// Where each style of list had got to, for a list that goes on from the last.
    counts: HashMap<(Option<&'a str>, usize), usize>,
    /// By the style's name.
    marks: HashMap<&'a str, markdown::Marks>,
    notes: Vec<String>,
    tables: drawing::Tables,
}

impl<'a> Reader<'a> {
    fn slide(&mut self, slide: Node<'a, 'a>) -> String {
        let shapes =
            drawing::in_reading_order(slide.children().filter(|it| it.name() != "notes"), corner);
        markdown::joined(shapes.into_iter().chain(slide.all("notes")).map(|it| self.block(it)))
    }

    fn blocks(&mut self, parent: Node<'a, 'a>) -> String {
        markdown::joined(parent.children().map(|child| self.block(child)))
    }

    fn block(&mut self, node: Node<'a, 'a>) -> String {
        match node.name() {
            "p" | "h" => {
                let mut boxes = Vec::new();
                let mut text = self.inline(node, &mut boxes);
                if node.name() == "h" {
                    text = markdown::heading(node.number("outline-level").unwrap_or(1), &text);
                }
                markdown::joined([text].into_iter().chain(boxes))
            }
            "list" => self.list(node, None, &[]),
            "table" => self.table(node),
            "notes" => markdown::aside("Notes", &self.blocks(node)),
            "frame" if node.value("class") == Some("title") => {
                markdown::heading(1, &self.blocks(node))
            }
            // A table on a slide has a picture of itself beside it.
            "frame" if node.first_element_child().is_some_and(|it| it.name() == "image") => {
                markdown::picture(
                    node.child("desc").or(node.child("title")).and_then(|it| it.text()),
                )
            }
            "tracked-changes" | "forms" => String::new(),
            _ => self.blocks(node),
        }
    }

    /// `above` has the counters of the lists that it is in.
    fn list(&mut self, list: Node<'a, 'a>, style: Option<&'a str>, above: &[String]) -> String {
        let style = list.value("style-name").or(style);
        let depth = above.len();
        let level = self.list_styles.get(&style).and_then(|style| {
            style.all("list-level-style-number").find(|it| it.number("level") == Some(depth + 1))
        });
        let setting = |name| level.and_then(|level| level.value(name)).unwrap_or_default();
        let goes_on = list.flag("continue-numbering") || list.value("continue-list").is_some();
        let last = self.counts.get(&(style, depth)).filter(|_| goes_on).copied();
        let mut next = last.unwrap_or(setting("start-value").parse().unwrap_or(1));
        let mut lines = Vec::new();
        for item in list.children().filter(Node::is_element) {
            let is_counted = item.name() == "list-item"
                && item.first_element_child().is_some_and(|first| first.name() != "list");
            next = item.number("start-value").unwrap_or(next).saturating_add(is_counted.into());
            let counter = markdown::counter(next.saturating_sub(1), setting("num-format"));
            let counters = [above, &[counter]].concat();
            let shown = setting("display-levels").parse().unwrap_or(1).min(counters.len());
            let number = counters[counters.len() - shown..].join(".");
            let mut marker = is_counted.then(|| match setting("num-format") {
                "" => "-".into(),
                _ => format!("{}{number}{}", setting("num-prefix"), setting("num-suffix")),
            });
            for child in item.children().filter(Node::is_element) {
                lines.push(match (child.name(), marker.take()) {
                    ("list", _) => self.list(child, style, &counters),
                    ("p", Some(marker)) => markdown::item(depth, &marker, &self.block(child)),
                    _ => self.block(child),
                });
            }
        }
        self.counts.insert((style, depth), next);
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    fn table(&mut self, table: Node<'a, 'a>) -> String {
        let times = |node: Node, name| node.number(name).unwrap_or(1).min(MOST_COLUMNS);
        self.tables.open();
        let mut rows = Vec::new();
        for row in rows_of(table) {
            let mut cells = Vec::new();
            for cell in row.children().filter(Node::is_element) {
                cells.extend(vec![self.blocks(cell); times(cell, "number-columns-repeated")]);
            }
            rows.extend(vec![cells; times(row, "number-rows-repeated")]);
        }
        self.tables.close(&rows)
    }

    /// What floats in a frame goes to `boxes`.
    fn inline(&mut self, parent: Node<'a, 'a>, boxes: &mut Vec<String>) -> String {
        let mut text = String::new();
        for child in parent.children() {
            match child.name() {
                "" if child.is_text() => {
                    text += &child.text().unwrap_or_default().replace('\n', " ")
                }
                "s" => text += &" ".repeat(child.number("c").unwrap_or(1).min(100)),
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                "a" => text += &markdown::link(&self.inline(child, boxes), child.value("href")),
                "note" | "annotation" => {
                    let mark = format!("[^{}]", self.notes.len() + 1);
                    let author = child.child("creator").and_then(|author| author.text());
                    let author = author.map(|name| format!(" Comment by {name}"));
                    let note = self.blocks(child);
                    text += &mark;
                    self.notes.push(markdown::aside(&(mark + &author.unwrap_or_default()), &note));
                }
                "frame" | "custom-shape" | "g" | "rect" => boxes.push(self.block(child)),
                "ruby-text" => {}
                "span"
                    if let Some(&marks) =
                        child.value("style-name").and_then(|it| self.marks.get(it)) =>
                {
                    markdown::add_marked(&mut text, &self.inline(child, boxes), marks)
                }
                _ => text += &self.inline(child, boxes),
            }
        }
        text
    }
}
