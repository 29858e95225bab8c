//! Setting cells and adding rows in an .xlsx. Only those cells' XML is rewritten, and every other
//! part is copied as it is, so that nothing which Reins does not understand can be lost.

mod guards;
mod sheet_xml;

use std::{
    collections::{BTreeMap, HashMap},
    io::{Cursor, Write},
};

use reins_compose::{Typist, check_cell};
use reins_page::{counted, quote};
use serde::{Deserialize, Serialize};
use zip::{ZipWriter, write::SimpleFileOptions};

use self::sheet_xml::{Content, SheetXml};
use super::{
    Sheet,
    address::{MOST_COLUMNS, MOST_ROWS, Place, address, place_of},
    cells::Form,
    excel::{Book, Formula},
    position_of,
    splice::{Splices, prefix},
    stale,
    styles::Styles,
};
use crate::{
    Kind, Result,
    package::{Element, Package, damaged, parse, target_of},
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Edit {
    pub sheet: Option<String>,
    pub rows: Vec<Vec<String>>,
    pub cells: Vec<CellValue>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CellValue {
    pub cell: String,
    pub value: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Edited {
    pub sheet: String,
    /// The first and last of the new rows, from 1.
    pub added: Option<[u32; 2]>,
    /// Each cell's address, with what it held and what it holds.
    pub changes: Vec<[String; 3]>,
    pub notes: Vec<String>,
}

/// The parts that are rewritten, by their names.
type Rewritten = HashMap<String, String>;

pub(crate) fn edit(name: &str, bytes: &[u8], edit: &Edit) -> Result<(Edited, Vec<u8>)> {
    let kind = Kind::of(name, bytes)?;
    if kind != Kind::Xlsx {
        return Err(format!(
            "It is a {}, and only an .xlsx can be changed with nothing lost.",
            kind.title()
        ));
    }
    let mut book = Book::open(bytes)?;
    guards::check_unsigned(&book.parts.package)?;
    let sheet = chosen(book.sheets(), edit.sheet.as_deref())?;
    let sheet = book.fill(sheet, Form::Entered)?;
    let names = book.sheets().into_iter().map(|sheet| sheet.name);
    let formulas =
        names.map(|name| Ok((name.clone(), book.formulas(&name)?))).collect::<Result<Vec<_>>>()?;
    let own_formulas = formulas.iter().filter(|own| own.0 == sheet.name).flat_map(|own| &own.1);
    let own_formulas: BTreeMap<Place, &Formula> =
        own_formulas.map(|own| (own.place, own)).collect();

    let first_new =
        (sheet.rows.len() as u32).max(own_formulas.keys().last().map_or(0, |last| last[0] + 1));
    let contents = contents_of(edit, &sheet, first_new, &own_formulas)?;
    let added =
        (!edit.rows.is_empty()).then(|| [first_new + 1, first_new + edit.rows.len() as u32]);
    let changed =
        stale::Cells::from([(sheet.name.to_lowercase(), contents.keys().copied().collect())]);
    let stale = stale::after(changed, &formulas);

    let mut rewritten = Rewritten::new();
    let part = book.parts.part_of(&sheet.name)?;
    let xml = book.parts.package.required(&part)?;
    let tree = parse(&xml)?;
    guards::check_cells(tree.root_element(), &contents, &own_formulas)?;
    for relation in book.parts.package.relations(&part)?.iter().filter(|own| own.kind == "table") {
        let xml = book.parts.package.required(&relation.target)?;
        let grown = guards::grown_table(parse(&xml)?.root_element(), &contents, added)?;
        rewritten.extend(grown.map(|xml| (relation.target.clone(), xml)));
    }

    let styles_part = target_of(&book.parts.relations, "styles")
        .ok_or_else(|| damaged("it has no styles"))?
        .to_owned();
    let styles_xml = book.parts.package.required(&styles_part)?;
    let styles_tree = parse(&styles_xml)?;
    let mut styles = Styles::new(styles_tree.root_element());
    let typist = Typist::new(edit.rows.iter().map(Vec::as_slice), book.has_1904_epoch());
    let mut own = SheetXml::new(tree.root_element())?;
    own.set(&contents, first_new, &typist, &mut styles);
    own.forget_results(stale.get(&sheet.name.to_lowercase()));
    rewritten.insert(part, own.text());
    rewritten.extend(styles.rewritten().map(|xml| (styles_part, xml)));
    for (name, _) in formulas
        .iter()
        .filter(|own| own.0 != sheet.name && stale.contains_key(&own.0.to_lowercase()))
    {
        let part = book.parts.part_of(name)?;
        let xml = book.parts.package.required(&part)?;
        let tree = parse(&xml)?;
        let mut other = SheetXml::new(tree.root_element())?;
        other.forget_results(stale.get(&name.to_lowercase()));
        rewritten.insert(part, other.text());
    }

    let stale: usize = stale.values().map(|cells| cells.len()).sum();
    if stale > 0 || contents.values().any(|content| matches!(content, Content::Formula(_))) {
        let xml = book.parts.package.required(&book.parts.main)?;
        rewritten.insert(book.parts.main.clone(), asking_for_calculation(&xml)?);
    }
    let is_below_sum =
        own_formulas.range([first_new.saturating_sub(1), 0]..).any(|(place, own)| {
            own.text.starts_with("SUM(") && !contents.contains_key(&[first_new, place[1]])
                || own.text.starts_with("SUBTOTAL(")
        });
    let notes = [
        (stale > 0).then(|| {
            format!("A spreadsheet will work out {} again on opening it. Until then they have no result.", counted(stale, "formula"))
        }),
        (added.is_some() && is_below_sum).then(|| {
            format!("Row {first_new} is a total, and the new rows are below it and not part of it.")
        }),
    ];
    let change = |(place, content): (&Place, &Content)| {
        let new = match content {
            Content::Value(text) => text.clone(),
            Content::Formula(text) => format!("={text}"),
        };
        [address(*place), text_at(&sheet, *place).into(), new]
    };
    let edited = Edited {
        changes: contents.iter().map(change).collect(),
        notes: notes.into_iter().flatten().chain(typist.notes()).collect(),
        sheet: sheet.name,
        added,
    };
    Ok((edited, repacked(&mut book.parts.package, &rewritten).map_err(damaged)?))
}

fn text_at(sheet: &Sheet, [row, column]: Place) -> &str {
    sheet.rows.get(row as usize).and_then(|row| row.get(column as usize)).map_or("", String::as_str)
}

fn chosen(mut sheets: Vec<Sheet>, wanted: Option<&str>) -> Result<Sheet> {
    let wanted = wanted.filter(|name| !name.is_empty());
    sheets.retain(|sheet| wanted.is_some() || !sheet.is_hidden);
    let listed = sheets.iter().map(|sheet| quote(&sheet.name)).collect::<Vec<_>>().join(", ");
    let at = match wanted {
        Some(wanted) => position_of(sheets.iter().map(|sheet| sheet.name.as_str()), wanted)
            .ok_or(format!("It has no sheet {}, only {listed}.", quote(wanted)))?,
        None if sheets.len() == 1 => 0,
        None => return Err(format!("It has the sheets {listed}. Name one as `sheet`.")),
    };
    Ok(sheets.remove(at))
}

fn contents_of(
    edit: &Edit,
    sheet: &Sheet,
    first_new: u32,
    formulas: &BTreeMap<Place, &Formula>,
) -> Result<BTreeMap<Place, Content>> {
    // A table need not start in column A.
    let starts = sheet.rows.iter().filter_map(|row| row.iter().position(|cell| !cell.is_empty()));
    let left = starts.min().unwrap_or(0) as u32;
    let mut contents = BTreeMap::new();
    for (row, values) in (first_new..).zip(&edit.rows) {
        if row >= MOST_ROWS || left as usize + values.len() > MOST_COLUMNS as usize {
            return Err(format!(
                "A sheet has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns."
            ));
        }
        for (place, formula) in formulas.range([first_new.saturating_sub(1), 0]..) {
            let moved = |row| {
                calamine::expand_shared_formula(&formula.text, (*place).into(), (row, place[1]))
                    .ok()
            };
            // A column that is worked out in each row is worked out in the new ones too.
            let above = place[0].checked_sub(1).and_then(|row| formulas.get(&[row, place[1]]));
            if above.is_some_and(|above| moved(above.place[0]).as_ref() == Some(&above.text)) {
                contents.extend(moved(row).map(|text| ([row, place[1]], Content::Formula(text))));
            }
        }
        let given = (left..).zip(values).filter(|(_, value)| !value.is_empty());
        contents
            .extend(given.map(|(column, value)| ([row, column], Content::Value(value.clone()))));
    }
    for CellValue { cell, value } in &edit.cells {
        let place = place_of(cell)
            .ok_or(format!("{} is not a cell's address, such as B7.", quote(cell)))?;
        if let Some(Content::Value(_)) = contents.insert(place, Content::Value(value.clone())) {
            return Err(format!("{} is given two values.", address(place)));
        }
    }
    for (place, content) in &contents {
        if let Content::Value(text) = content {
            check_cell(text).map_err(|cause| format!("{} {cause}", address(*place)))?;
        }
    }
    Some(contents).filter(|all| !all.is_empty()).ok_or("There is no value to put in it.".into())
}

fn asking_for_calculation(xml: &str) -> Result<String> {
    const BEFORE_IT: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let tree = parse(xml)?;
    let root = tree.root_element();
    let mut splices = Splices::default();
    if let Some(settings) = root.child("calcPr") {
        splices.set(settings, "fullCalcOnLoad", Some("1"));
    } else if let Some(last) = root.children().rfind(|own| BEFORE_IT.contains(&own.name())) {
        splices.insert(last.range().end, format!("<{}calcPr fullCalcOnLoad=\"1\"/>", prefix(root)));
    }
    Ok(splices.on(xml))
}

fn repacked(package: &mut Package, rewritten: &Rewritten) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..package.0.len() {
        let part = package.0.by_index_raw(index)?;
        let name = part.name()?.to_string();
        match rewritten.get(&name) {
            Some(xml) => {
                archive.start_file(name, SimpleFileOptions::default())?;
                archive.write_all(xml.as_bytes())?;
            }
            None => archive.raw_copy_file(part)?,
        }
    }
    Ok(archive.finish()?.into_inner())
}
