//! Setting cells and adding rows in an .xlsx. Only those cells' XML is rewritten, and every other
//! part is copied as it is, so that nothing which Reins does not understand can be lost.

mod guards;
mod list;
mod sheet_xml;
mod values;

use std::{
    collections::{BTreeMap, HashMap},
    io::{Cursor, Write},
};

use reins_compose::{Typist, check_cell};
use reins_page::{counted, quote, shorten};
use roxmltree::Node;
use serde::{Deserialize, Serialize};
use zip::{ZipWriter, write::SimpleFileOptions};

use self::{
    list::{Formulas, List},
    sheet_xml::{Content, SheetXml, area_at},
};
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
    let own_formulas: Formulas = own_formulas.map(|own| (own.place, own)).collect();

    let part = book.parts.part_of(&sheet.name)?;
    let mut tables = Vec::new();
    for relation in
        book.parts.package.relations(&part)?.into_iter().filter(|own| own.kind == "table")
    {
        tables.push((book.parts.package.required(&relation.target)?, relation.target));
    }
    let table = match &tables[..] {
        [(xml, _)] => area_at(parse(xml)?.root_element()),
        _ => None,
    };
    let width = edit.rows.iter().map(Vec::len).max().unwrap_or(0);
    let list = List::of(&sheet, &own_formulas, table, width as u32);
    let first_new = list.first_free;
    let contents = contents_of(edit, &list, &own_formulas)?;
    let added =
        (!edit.rows.is_empty()).then(|| [first_new + 1, first_new + edit.rows.len() as u32]);
    let changed =
        stale::Cells::from([(sheet.name.to_lowercase(), contents.keys().copied().collect())]);
    let stale = stale::after(changed, &formulas);

    let mut rewritten = Rewritten::new();
    let xml = book.parts.package.required(&part)?;
    let tree = parse(&xml)?;
    guards::check_cells(tree.root_element(), &contents, &own_formulas)?;
    for (xml, name) in tables {
        let grown = guards::grown_table(parse(&xml)?.root_element(), &contents)?;
        rewritten.extend(grown.map(|xml| (name, xml)));
    }
    let mut short = Vec::new();
    if let Some([_, end]) = added {
        list.check_no_total(&sheet, &own_formulas)?;
        short = left_short(&mut book, &sheet.name, &formulas, &list, end - 1)?;
    }

    let styles_part = target_of(&book.parts.relations, "styles")
        .ok_or_else(|| damaged("it has no styles"))?
        .to_owned();
    let styles_xml = book.parts.package.required(&styles_part)?;
    let styles_tree = parse(&styles_xml)?;
    let mut styles = Styles::new(styles_tree.root_element());
    let typist = Typist::new(edit.rows.iter().map(Vec::as_slice), book.has_1904_epoch());
    let mut own = SheetXml::new(tree.root_element())?;
    own.set(&contents, &sheet, &list, &typist, &mut styles)?;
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
    let notes = [
        (stale > 0).then(|| {
            format!("A spreadsheet will work out {} again on opening it. Until then they have no result.", counted(stale, "formula"))
        }),
        (added.is_some() && *list.columns.start() > 0).then(|| format!("They start at {}.", list.start())),
        (!short.is_empty()).then(|| {
            format!("Tell the user that these end above the new rows, and leave them out: {}.", shorten(&short.join(", "), 300))
        }),
    ];
    let change = |(place, content): (&Place, &Content)| {
        let new = match content {
            Content::Value(text) => text.clone(),
            Content::Formula(text) => format!("={text}"),
        };
        [address(*place), sheet.text_at(*place).into(), new]
    };
    let edited = Edited {
        changes: contents.iter().map(change).collect(),
        notes: notes.into_iter().flatten().chain(typist.notes()).collect(),
        sheet: sheet.name,
        added,
    };
    Ok((edited, repacked(&mut book.parts.package, &rewritten).map_err(damaged)?))
}

/// The formulas, names and charts that take in the list, but not its rows up to `end`. Only the
/// user knows whether they should.
fn left_short(
    book: &mut Book,
    sheet: &str,
    formulas: &[(String, Vec<Formula>)],
    list: &List,
    end: u32,
) -> Result<Vec<String>> {
    let mut short = Vec::new();
    for (name, own) in formulas {
        for Formula { place, text, .. } in own {
            // A running sum ends in its own row.
            let is_running =
                name == sheet && list.columns.contains(&place[1]) && place[0] > list.header;
            if !is_running && list.reaches_short(sheet, name, text, end) {
                short.push(format!("{name}!{} (={text})", address(*place)));
            }
        }
    }
    let is_short =
        |node: &Node| list.reaches_short(sheet, "", node.text().unwrap_or_default(), end);
    let package = &mut book.parts.package;
    let xml = package.required(&book.parts.main)?;
    for name in parse(&xml)?.root().all_within("definedName").filter(is_short) {
        short.extend(match name.value("name").unwrap_or_default() {
            "_xlnm.Print_Area" => Some("the print area".into()),
            name => (!name.starts_with("_xlnm.")).then(|| format!("the name {name}")),
        });
    }
    let names = package.0.file_names().flatten().filter(|name| name.starts_with("xl/charts/chart"));
    for name in names.map(|name| name.to_string()).collect::<Vec<_>>() {
        let is_short =
            parse(&package.required(&name)?)?.root().all_within("f").any(|it| is_short(&it));
        short.extend(is_short.then(|| "a chart".into()));
    }
    Ok(short)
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

fn contents_of(edit: &Edit, list: &List, formulas: &Formulas) -> Result<BTreeMap<Place, Content>> {
    let left = *list.columns.start();
    let mut contents = BTreeMap::new();
    for (row, values) in (list.first_free..).zip(&edit.rows) {
        if row >= MOST_ROWS || left as usize + values.len() > MOST_COLUMNS as usize {
            return Err(format!(
                "A sheet has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns."
            ));
        }
        let filled = list.formulas_for(row, formulas).into_iter();
        contents.extend(filled.map(|(place, text)| (place, Content::Formula(text))));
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
