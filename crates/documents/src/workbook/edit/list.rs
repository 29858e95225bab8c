//! The list on a sheet that new rows are added to. A sheet may hold a title, notes and other lists
//! beside it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use reins_formats::delimited::TOTALS;

use crate::{
    Result,
    workbook::{
        Sheet,
        address::{Area, Place, address},
        excel::Formula,
        stale::sources,
    },
};

pub(super) type Formulas<'a> = BTreeMap<Place, &'a Formula>;

pub(super) struct List {
    pub header: u32,
    pub columns: RangeInclusive<u32>,
    /// The first row after its values. Formulas may have been filled in further down.
    pub first_free: u32,
}

fn filled(row: &[String]) -> impl Iterator<Item = u32> + Clone {
    (0..).zip(row).filter(|(_, cell)| !cell.is_empty()).map(|(column, _)| column)
}

/// The formula as it would be, filled down to that row.
fn moved(formula: &Formula, row: u32) -> Option<String> {
    calamine::expand_shared_formula(&formula.text, formula.place.into(), (row, formula.place[1]))
        .ok()
}

/// Whether it works something out for its own row, as those of the rows round it do.
pub(super) fn is_for_its_row(formula: &Formula, formulas: &Formulas) -> bool {
    let [row, column] = formula.place;
    let is_like = |other: u32| {
        formulas
            .get(&[other, column])
            .is_some_and(|it| moved(formula, other).as_ref() == Some(&it.text))
    };
    let is_own = |(sheet, Area(first, last)): &(String, Area)| {
        sheet.is_empty() && [first[0], last[0]] == [row; 2]
    };
    row.checked_sub(1).is_some_and(is_like)
        || is_like(row + 1)
        || sources("", &formula.text).is_some_and(|all| all.iter().any(is_own))
}

impl List {
    /// `table` is the sheet's only table, if it has one. A new row has `width` values.
    pub fn of(sheet: &Sheet, formulas: &Formulas, table: Option<Area>, width: u32) -> Self {
        let rows = || (0u32..).zip(&sheet.rows);
        let fullest = rows().min_by_key(|(_, row)| std::cmp::Reverse(filled(row).count()));
        let Area([header, left], [_, right]) = table.unwrap_or_else(|| {
            let Some((header, row)) = fullest else { return Area([0; 2], [0; 2]) };
            let left = filled(row).next().unwrap_or(0);
            let run = filled(row).zip(left..).take_while(|(own, next)| own == next).last();
            Area([header, left], [header, run.map_or(left, |(last, _)| last)])
        });
        let columns = left..=right.max((left + width).saturating_sub(1));
        let values = rows().flat_map(|(at, row)| filled(row).map(move |column| [at, column]));
        let others =
            formulas.values().filter(|it| !is_for_its_row(it, formulas)).map(|it| it.place);
        let used = values.filter(|place| !formulas.contains_key(place)).chain(others);
        let last = used.filter(|[_, column]| columns.contains(column)).map(|[row, _]| row).max();
        Self { header, columns, first_free: last.map_or(0, |last| last + 1) }
    }

    /// What the columns of formulas get in a new row that has none yet.
    pub fn formulas_for(&self, row: u32, formulas: &Formulas) -> Vec<(Place, String)> {
        let last = self.first_free.saturating_sub(1);
        let above = formulas.range([last, 0]..[last + 1, 0]).map(|(_, formula)| formula);
        above
            .filter(|it| {
                is_for_its_row(it, formulas) && !formulas.contains_key(&[row, it.place[1]])
            })
            .filter_map(|formula| Some(([row, formula.place[1]], moved(formula, row)?)))
            .collect()
    }

    /// Rows below a total would be left out of it.
    pub fn check_no_total(&self, sheet: &Sheet, formulas: &Formulas) -> Result<()> {
        let values = |at: u32| {
            let row = sheet.rows.get(at as usize).map_or(&[][..], Vec::as_slice);
            let own = filled(row)
                .filter(move |it| self.columns.contains(it) && !formulas.contains_key(&[at, *it]));
            own.map(|column| row[column as usize].trim().trim_end_matches(':').to_lowercase())
        };
        let sums_above = |formula: &Formula| {
            let [row, column] = formula.place;
            let own = sources("", &formula.text).unwrap_or_default().into_iter();
            let above = own
                .filter(|(sheet, area)| sheet.is_empty() && area.0[1] == column && area.1[0] < row);
            above.map(|(_, Area(first, last))| last[0].saturating_sub(first[0]) + 1).sum::<u32>()
                > 1
                && !is_for_its_row(formula, formulas)
        };
        for row in (self.header + 1..self.first_free).rev() {
            let mut own = formulas.range([row, *self.columns.start()]..=[row, *self.columns.end()]);
            if own.any(|(_, formula)| sums_above(formula))
                || values(row).next().is_some_and(|label| TOTALS.contains(&label.as_str()))
            {
                return Err(format!(
                    "Row {} is a total, which would leave out rows below it. Insert them in a spreadsheet, or set empty cells above it.",
                    row + 1
                ));
            } else if values(row).count() > 1 {
                break;
            }
        }
        Ok(())
    }

    /// Whether the area takes in the list's last row and those above it, and not `end`.
    pub fn falls_short(&self, Area(first, last): Area, end: u32) -> bool {
        first[0] <= self.header + 1
            && (self.first_free.saturating_sub(1).max(self.header + 1)..end).contains(&last[0])
            && first[0] < last[0]
            && first[1] <= *self.columns.end()
            && last[1] >= *self.columns.start()
    }

    pub fn reaches_short(&self, sheet: &str, own_sheet: &str, formula: &str, end: u32) -> bool {
        let all = sources(own_sheet, formula).unwrap_or_default();
        all.iter().any(|(own, area)| *own == sheet.to_lowercase() && self.falls_short(*area, end))
    }

    pub fn start(&self) -> String {
        address([self.first_free, *self.columns.start()])
    }
}
