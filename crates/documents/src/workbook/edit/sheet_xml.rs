//! Putting cells in a sheet's XML.

use std::collections::{BTreeMap, BTreeSet};

use reins_compose::Typist;
use roxmltree::Node;

use super::{
    list::List,
    values::{Kind, Value},
};
use crate::{
    Result,
    package::{Element, damaged},
    workbook::{
        Sheet,
        address::{Area, Place, address, place_of},
        splice::{Splices, escaped, prefix},
        styles::Styles,
    },
};

pub(super) enum Content {
    Value(String),
    /// Only ever a copy of the formula above.
    Formula(String),
}

pub(super) fn area_at(node: Node) -> Option<Area> {
    Area::parse(node.value("ref")?)
}

/// Those that a rule holds for.
pub(super) fn areas_of(rule: Node) -> Vec<Area> {
    rule.value("sqref").unwrap_or_default().split(' ').filter_map(Area::parse).collect()
}

pub(super) struct SheetXml<'a, 'i> {
    root: Node<'a, 'i>,
    data: Node<'a, 'i>,
    rows: BTreeMap<u32, Node<'a, 'i>>,
    cells: BTreeMap<Place, Node<'a, 'i>>,
    splices: Splices,
}

impl<'a, 'i> SheetXml<'a, 'i> {
    pub fn new(root: Node<'a, 'i>) -> Result<Self> {
        let data = root.child("sheetData").ok_or_else(|| damaged("a sheet has no cells"))?;
        let mut rows = BTreeMap::new();
        let mut cells = BTreeMap::new();
        // A row or a cell that does not say where it is comes after the last.
        for node in data.all("row") {
            let after = rows.keys().last().map_or(0, |last| last + 1);
            let row = node.number("r").map_or(after, |number| number.saturating_sub(1) as u32);
            rows.insert(row, node);
            let mut next = 0;
            for cell in node.all("c") {
                let column = cell.value("r").and_then(place_of).map_or(next, |place| place[1]);
                cells.insert([row, column], cell);
                next = column + 1;
            }
        }
        Ok(Self { root, data, rows, cells, splices: Splices::default() })
    }

    /// New rows look like the one above them, unless that is the header.
    pub fn set(
        &mut self,
        contents: &BTreeMap<Place, Content>,
        sheet: &Sheet,
        list: &List,
        typist: &Typist,
        styles: &mut Styles,
    ) -> Result<()> {
        let first_new = list.first_free;
        let x = prefix(self.data);
        let has_body = first_new > list.header + 1;
        let all: Vec<_> = contents.iter().collect();
        let mut last_rows = String::new();
        for same_row in all.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let row = same_row[0].0[0];
            let mut last_cells = String::new();
            for (place, content) in same_row {
                let above = [first_new.saturating_sub(1), place[1]];
                let above =
                    self.cells.get_key_value(&above).filter(|_| has_body && row >= first_new);
                let model = self.cells.get_key_value(*place).or(above);
                let style = model.and_then(|(_, cell)| cell.number("s"));
                let style = style.or_else(|| self.column_style(place[1])).unwrap_or(0);
                let kind = match above.or(model) {
                    _ if styles.is_text(style) => Kind::Text,
                    Some((at, cell)) => Kind::of(cell.value("t"), sheet.text_at(*at)),
                    None => Kind::Any,
                };
                let (style, kind, inner) = match content {
                    Content::Formula(text) => {
                        (style, "", format!("<{x}f>{}</{x}f>", escaped(text)))
                    }
                    Content::Value(text) => {
                        let value = kind.value_of(text, typist);
                        let value =
                            value.map_err(|cause| format!("{} {cause}", address(**place)))?;
                        value_xml(x, value, style, styles)
                    }
                };
                let xml =
                    format!("<{x}c r=\"{}\" s=\"{style}\"{kind}>{inner}</{x}c>", address(**place));
                match self.cells.range(**place..[row + 1, 0]).next() {
                    Some((own, cell)) if own == *place => self.splices.replace(cell.range(), xml),
                    Some((_, next)) => self.splices.insert(next.range().start, xml),
                    None => last_cells += &xml,
                }
            }
            let xml = format!("<{x}row r=\"{}\">{last_cells}</{x}row>", row + 1);
            match self.rows.range(row..).next() {
                Some((own, node)) if *own == row => {
                    self.splices.set(*node, "spans", None);
                    self.splices.append(*node, &last_cells);
                }
                Some((_, next)) => self.splices.insert(next.range().start, xml),
                None => last_rows += &xml,
            }
        }
        self.splices.append(self.data, &last_rows);
        self.widen(contents.keys().copied(), list);
        Ok(())
    }

    fn column_style(&self, column: u32) -> Option<usize> {
        let number = Some(column as usize + 1);
        let mut columns = self.root.all("cols").flat_map(|all| all.all("col"));
        columns
            .find(|own| own.number("min") <= number && number <= own.number("max"))?
            .number("style")
    }

    /// Some readers stop at the stated size, and a filter or a rule leaves out the rows below its own.
    fn widen(&mut self, places: impl Iterator<Item = Place> + Clone, list: &List) {
        let first_new = list.first_free;
        let end = places.clone().map(|[row, _]| row).max().unwrap_or(0);
        let checks = self.root.all("dataValidations").flat_map(|all| all.children());
        for rule in self.root.all("conditionalFormatting").chain(checks) {
            let areas = areas_of(rule);
            let is_short = |area: &Area| list.falls_short(*area, end);
            if areas.iter().any(is_short) {
                let wider = areas
                    .iter()
                    .map(|it| if is_short(it) { Area(it.0, [end, it.1[1]]) } else { *it });
                let wider: Vec<_> = wider.map(|area| area.to_string()).collect();
                self.splices.set(rule, "sqref", Some(&wider.join(" ")));
            }
        }
        for node in self.root.children() {
            let Some(area) = area_at(node) else { continue };
            let wider = match node.name() {
                "dimension" => places.clone().fold(area, |Area(first, last), [row, column]| {
                    Area(
                        [first[0].min(row), first[1].min(column)],
                        [last[0].max(row), last[1].max(column)],
                    )
                }),
                "autoFilter" if area.1[0] + 1 == first_new => {
                    Area(area.0, [end.max(area.1[0]), area.1[1]])
                }
                _ => continue,
            };
            self.splices.set(node, "ref", Some(&wider.to_string()));
        }
    }

    /// A program that does not calculate would show the old result as if it still held.
    pub fn forget_results(&mut self, formulas: Option<&BTreeSet<Place>>) {
        let mut places = formulas.cloned().unwrap_or_default();
        for place in formulas.into_iter().flatten() {
            let formula = self.cells.get(place).and_then(|cell| cell.child("f"));
            if let Some(area) =
                formula.filter(|own| own.value("t") == Some("array")).and_then(area_at)
            {
                places.extend(self.cells.keys().filter(|own| area.contains(**own)));
            }
        }
        for cell in places.iter().filter_map(|place| self.cells.get(place)) {
            if let Some(result) = cell.child("v") {
                self.splices.replace(result.range(), "");
                self.splices.set(*cell, "t", None);
            }
        }
    }

    pub fn text(self) -> String {
        self.splices.on(self.root.document().input_text())
    }
}

/// The cell's style, its attribute for the type, and its content.
fn value_xml(
    x: &str,
    value: Value,
    style: usize,
    styles: &mut Styles,
) -> (usize, &'static str, String) {
    match value {
        Value::Empty => (style, "", String::new()),
        Value::Truth(truth) => (style, " t=\"b\"", format!("<{x}v>{}</{x}v>", u8::from(truth))),
        Value::Number(number, typed) => {
            (styles.showing(style, &typed), "", format!("<{x}v>{number}</{x}v>"))
        }
        Value::Text(text) => {
            let inner =
                format!("<{x}is><{x}t xml:space=\"preserve\">{}</{x}t></{x}is>", escaped(text));
            (style, " t=\"inlineStr\"", inner)
        }
    }
}
