//! The sheets of an OpenDocument workbook. A cell has both its value and the text that shows it.

use std::collections::HashSet;

use roxmltree::Node;

use super::{
    Sheet,
    address::{MOST_COLUMNS, MOST_ROWS, address},
    cells::{Filler, Form, Look, clock},
};
use crate::{
    Result,
    office::odf::{cell_text, rows_of},
    package::{Element, Package, parse},
};

pub(super) fn sheets(bytes: &[u8], form: Form) -> Result<Vec<Sheet>> {
    let xml = Package::open(bytes)?.required("content.xml")?;
    let tree = parse(&xml)?;
    let root = tree.root_element();
    let styles = root.all("automatic-styles").flat_map(|all| all.all_within("table-properties"));
    let hiding = styles.filter(|own| own.value("display") == Some("false"));
    let hiding: HashSet<_> = hiding.filter_map(|own| own.parent()?.value("name")).collect();
    let tables =
        root.all("body").flat_map(|body| body.all("spreadsheet")).flat_map(|it| it.all("table"));
    let sheet = |table: Node| {
        let name = table.value("name").unwrap_or_default().into();
        let is_hidden = table.value("style-name").is_some_and(|style| hiding.contains(style));
        filled(Sheet { name, is_hidden, ..Sheet::default() }, table, form)
    };
    tables.map(sheet).collect()
}

fn filled(sheet: Sheet, table: Node, form: Form) -> Result<Sheet> {
    let mut filler = Filler::new(sheet);
    let mut rows = 0..0;
    for row in rows_of(table) {
        rows = next(rows.end, row.number("number-rows-repeated"), MOST_ROWS);
        let mut columns = 0..0;
        for cell in row.children().filter(Node::is_element) {
            columns = next(columns.end, cell.number("number-columns-repeated"), MOST_COLUMNS);
            let first = [rows.start, columns.start];
            if let Some(comment) = cell.child("annotation") {
                filler.sheet.comments.push(format!(
                    "Comment on {}: {}",
                    address(first),
                    cell_text(comment)
                ));
            }
            let mut text = value_of(cell, form).unwrap_or_else(|| cell_text(cell));
            if let Some(formula) = cell.value("formula").filter(|_| {
                cell.child("p").is_none() && text.is_empty() && cell.value("value-type").is_none()
            }) {
                filler.sheet.uncomputed.push(first);
                text = formula.trim_start_matches("of:").into();
            }
            for row in rows.clone().take_while(|_| !text.is_empty()) {
                columns.clone().try_for_each(|column| filler.put([row, column], text.clone()))?;
            }
        }
        if row.value("visibility").is_some_and(|own| own != "visible") {
            filler.sheet.hidden_rows.extend(rows.clone());
        }
    }
    Ok(filler.sheet)
}

fn next(start: u32, times: Option<usize>, most: u32) -> std::ops::Range<u32> {
    start..(start + times.unwrap_or(1).min(most as usize) as u32).min(most)
}

/// Nothing for a cell of text.
fn value_of(cell: Node, form: Form) -> Option<String> {
    let kind = cell.value("value-type")?;
    match kind {
        "date" => {
            let moment: jiff::civil::DateTime = cell.value("date-value")?.parse().ok()?;
            Some(match moment.time().duration_since(jiff::civil::Time::midnight()).as_secs() {
                0 => moment.date().to_string(),
                seconds => format!("{} {}", moment.date(), clock(seconds, form)),
            })
        }
        "time" => {
            let span: jiff::SignedDuration = cell.value("time-value")?.parse().ok()?;
            Some(clock(span.as_secs(), form))
        }
        "boolean" => Some(cell.value("boolean-value")?.to_uppercase()),
        "float" | "percentage" | "currency" => {
            let number: f64 = cell.value("value")?.parse().ok()?;
            let shown = cell_text(cell);
            let mut look = Look::default();
            look.is_percent = kind == "percentage";
            let sign = shown.matches(['$', '€', '£', '¥']).next();
            let currency = cell.value("currency").or(sign);
            look.after = currency.map(|own| format!(" {own}")).unwrap_or_default();
            // The text is in the writer's language, so only its padding zeros are taken from it.
            let digits: String = shown.chars().filter(char::is_ascii_digit).collect();
            let exact = look.text(number.abs(), Form::Entered);
            let exact = exact.trim_end_matches('%');
            let (whole, fraction) = exact.split_once('.').unwrap_or((exact, ""));
            if let Some((zeros, rest)) = digits.split_once(&[whole, fraction].concat())
                && zeros.chars().chain(rest.chars()).all(|digit| digit == '0')
                && !shown.contains("E+")
                && !shown.contains("E-")
            {
                look.digits = [zeros.len() + whole.len(), fraction.len() + rest.len()];
            }
            Some(if shown.starts_with(['#']) && shown.contains(char::is_alphabetic) {
                shown
            } else {
                look.text(number, form)
            })
        }
        _ => None,
    }
}
