//! The edits that would lose something of a workbook.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::sheet_xml::{Content, area_at, areas_of};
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
    if sheet.child("sheetProtection").is_some_and(|own| own.flag("sheet")) {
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
            ("dataValidation", _) => check_choices(node, contents)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_choices(rule: Node, contents: &BTreeMap<Place, Content>) -> Result<()> {
    let is_list = rule.value("type") == Some("list")
        && rule.value("errorStyle").is_none_or(|it| it == "stop");
    let listed =
        rule.child("formula1").and_then(|own| own.text()?.strip_prefix('"')?.strip_suffix('"'));
    let Some(listed) = listed.filter(|_| is_list) else { return Ok(()) };
    for area in areas_of(rule) {
        for (place, content) in contents.iter().filter(|(place, _)| area.contains(**place)) {
            if let Content::Value(text) = content
                && !text.is_empty()
                && !listed.split(',').any(|choice| choice.trim() == text.trim())
            {
                return Err(format!("{} takes only one of: {listed}.", address(*place)));
            }
        }
    }
    Ok(())
}

/// The table's new XML, if cells are set in the rows that follow straight on from it.
pub(super) fn grown_table(
    table: Node,
    contents: &BTreeMap<Place, Content>,
) -> Result<Option<String>> {
    let Some(area @ Area(first, last)) = area_at(table) else { return Ok(None) };
    let name = table.value("displayName").unwrap_or_default();
    if table.number("headerRowCount") != Some(0) {
        let why = format!("names a column of the table {name}, and formulas would lose that name.");
        refuse_within(Area(first, [first[0], last[1]]), None, contents, &why)?;
    }
    let is_set = |row: &u32| {
        contents.range([*row, first[1]]..=[*row, last[1].max(first[1])]).next().is_some()
    };
    let Some(end) = (last[0] + 1..).take_while(is_set).last() else { return Ok(None) };
    if table.number("totalsRowCount").is_some_and(|count| count > 0) {
        return Err(format!(
            "The table {name} ({area}) ends in a row of totals, which would leave out rows below it. Add them in a spreadsheet."
        ));
    }
    let mut splices = Splices::default();
    for node in [Some(table), table.child("autoFilter")].into_iter().flatten() {
        splices.set(node, "ref", Some(&Area(first, [end, last[1]]).to_string()));
    }
    Ok(Some(splices.on(table.document().input_text())))
}
