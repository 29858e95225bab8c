//! The edits that would lose something of a workbook.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::sheet_xml::{Content, area_at};
use crate::{
    Result,
    package::{Element, Package},
    workbook::{
        address::{Area, Place, address},
        excel::Formula,
        splice::Splices,
    },
};

pub(super) fn check_unsigned(package: &Package) -> Result<()> {
    match package.0.file_names().flatten().any(|name| name.starts_with("_xmlsignatures/")) {
        true => Err("It is signed, and any change would void its signature.".into()),
        false => Ok(()),
    }
}

fn refuse_within(
    area: Area,
    spared: Option<Place>,
    contents: &BTreeMap<Place, Content>,
    why: &str,
) -> Result<()> {
    match contents.keys().find(|place| area.contains(**place) && Some(**place) != spared) {
        Some(place) => Err(format!("{} {why}", address(*place))),
        None => Ok(()),
    }
}

pub(super) fn check_cells(
    sheet: Node,
    contents: &BTreeMap<Place, Content>,
    formulas: &BTreeMap<Place, &Formula>,
) -> Result<()> {
    if sheet.child("sheetProtection").is_some_and(|own| own.is_on("sheet")) {
        return Err("That sheet is protected against changes.".into());
    }
    if let Some(Formula { place, text, .. }) = contents.keys().find_map(|place| formulas.get(place))
    {
        let text = reins_page::shorten(text, 80);
        return Err(format!("{} holds the formula ={text}, which would be lost.", address(*place)));
    }
    for node in sheet.descendants() {
        match (node.name(), area_at(node)) {
            ("mergeCell", Some(area)) => {
                let why = format!("is hidden in the merged cells {area}. Set {}.", address(area.0));
                refuse_within(area, Some(area.0), contents, &why)?
            }
            ("f", Some(area)) if node.value("t") != Some("shared") => {
                let why = format!("is filled by the formula of {area}, which would be lost.");
                refuse_within(area, None, contents, &why)?
            }
            _ => {}
        }
    }
    Ok(())
}

/// The table's new XML, if the new rows follow straight on from it. `added` counts from 1.
pub(super) fn grown_table(
    table: Node,
    contents: &BTreeMap<Place, Content>,
    added: Option<[u32; 2]>,
) -> Result<Option<String>> {
    let Some(area @ Area(first, last)) = area_at(table) else { return Ok(None) };
    let name = table.value("displayName").unwrap_or_default();
    if table.number("headerRowCount") != Some(0) {
        let why = format!("names a column of the table {name}, and formulas would lose that name.");
        refuse_within(Area(first, [first[0], last[1]]), None, contents, &why)?;
    }
    let Some([_, end]) = added.filter(|[start, end]| *start <= last[0] + 2 && *end > last[0] + 1)
    else {
        return Ok(None);
    };
    if table.number("totalsRowCount").is_some_and(|count| count > 0) {
        return Err(format!(
            "The table {name} ({area}) ends in a row of totals, which would leave out rows below it. Add them in a spreadsheet."
        ));
    }
    let mut splices = Splices::default();
    for node in [Some(table), table.child("autoFilter")].into_iter().flatten() {
        splices.set(node, "ref", Some(&Area(first, [end - 1, last[1]]).to_string()));
    }
    Ok(Some(splices.on(table.document().input_text())))
}
