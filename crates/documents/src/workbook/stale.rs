//! The formulas whose stored results an edit makes wrong. Where it cannot tell, it takes one for stale.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use regex::Regex;

use super::{
    address::{Area, Place},
    excel::Formula,
};

static TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*""#).expect("it is a constant"));
/// A function, a name or a reference, with the sheet before it.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:('(?:[^']|'')+'|[\w.:]+)!)?([\w.$:]+)([(\[]?)").expect("it is a constant")
});

/// By the sheet's name in lower case.
pub(super) type Cells = HashMap<String, BTreeSet<Place>>;

/// Nothing if it could be reading any cell.
pub(super) fn sources(own_sheet: &str, formula: &str) -> Option<Vec<(String, Area)>> {
    let formula = TEXT.replace_all(formula, "");
    let mut sources = Vec::new();
    for found in WORD.captures_iter(&formula) {
        let word = found[2].to_uppercase();
        let sheet = found.get(1).map_or(own_sheet, |sheet| sheet.as_str());
        let sheet = sheet.trim_matches('\'').replace("''", "'").to_lowercase();
        match (&found[3], Area::parse(&word)) {
            ("(", _) if word.contains(':') || ["INDIRECT", "OFFSET"].contains(&&*word) => {
                return None;
            }
            ("(", _) => {}
            ("", Some(area)) if !sheet.contains(':') => sources.push((sheet, area)),
            ("", None)
                if word.starts_with(char::is_numeric) || ["TRUE", "FALSE"].contains(&&*word) => {}
            _ => return None,
        }
    }
    Some(sources)
}

pub(super) fn after(mut changed: Cells, formulas: &[(String, Vec<Formula>)]) -> Cells {
    let all = formulas
        .iter()
        .flat_map(|(sheet, own)| own.iter().map(move |it| (sheet.to_lowercase(), it)));
    let mut fresh: Vec<_> =
        all.map(|(sheet, own)| (sources(&sheet, &own.text), sheet, own.place)).collect();
    let mut stale = Cells::new();
    loop {
        let before = fresh.len();
        fresh.retain(|(sources, sheet, place)| {
            let is_changed = |(sheet, area): &(String, Area)| {
                let cells = changed.get(sheet).filter(|_| area.0 <= area.1);
                cells.is_some_and(|cells| {
                    cells.range(area.0..=area.1).any(|cell| area.contains(*cell))
                })
            };
            let is_stale = sources.as_ref().is_none_or(|sources| sources.iter().any(is_changed));
            for cells in [&mut changed, &mut stale].into_iter().filter(|_| is_stale) {
                cells.entry(sheet.clone()).or_default().insert(*place);
            }
            !is_stale
        });
        if fresh.len() == before {
            return stale;
        }
    }
}

#[test]
fn a_formula_names_its_cells_or_could_read_any() {
    let named = |formula| {
        let areas = sources("own", formula)?.into_iter();
        Some(areas.map(|(sheet, area)| format!("{sheet}!{area}")).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(named("SUM($B$2:B4)*1.5&\"C9\"").unwrap(), "own!B2:B4");
    assert_eq!(named("LOG10('It''s Q1'!A1)+Data!C3").unwrap(), "it's q1!A1:A1 data!C3:C3");
    for formula in ["Rate*2", "SUM(Sales[Total])", "INDIRECT(A1)", "SUM(Jan:Mar!A1)"] {
        assert_eq!(named(formula), None, "{formula}");
    }
}
