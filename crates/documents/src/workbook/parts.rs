//! Where an .xlsx keeps each sheet, and what of a sheet the library that reads cells passes over.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    Result,
    package::{Element, Package, Relation, damaged, parse, target_at, target_of},
};

/// A tree of a whole sheet would take many times as long as its cells do.
static HIDDEN_ROW: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<(?:\w+:)?row\s[^>]*\bhidden=["'](?:1|true)[^>]*>"#).expect("it is a constant")
});
static ROW_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\sr=["']([0-9]+)"#).expect("it is a constant"));

pub(super) struct Parts<'a> {
    pub package: Package<'a>,
    /// The part that lists the sheets.
    pub main: String,
    pub relations: Vec<Relation>,
    /// Each sheet's name and part.
    sheets: Vec<(String, String)>,
    /// It asks the spreadsheet that opens it to work out every formula.
    pub awaits_calculation: bool,
}

impl<'a> Parts<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut package = Package::open(bytes)?;
        let main = package.main_part()?.ok_or_else(|| damaged("it lists no sheets"))?;
        let relations = package.relations(&main)?;
        let xml = package.required(&main)?;
        let tree = parse(&xml)?;
        let sheet = |own: roxmltree::Node| {
            Some((own.value("name")?.into(), target_at(&relations, own)?.into()))
        };
        Ok(Self {
            sheets: tree.root().all_within("sheet").filter_map(sheet).collect(),
            awaits_calculation: tree
                .root()
                .within("calcPr")
                .is_some_and(|it| it.flag("fullCalcOnLoad")),
            package,
            main,
            relations,
        })
    }

    pub fn part_of(&self, sheet: &str) -> Result<String> {
        let found = self.sheets.iter().find(|(name, _)| name == sheet);
        Ok(found.ok_or_else(|| damaged("a sheet is missing"))?.1.clone())
    }

    pub fn hidden_rows(&mut self, sheet: &str) -> Result<Vec<u32>> {
        let xml = self.package.required(&self.part_of(sheet)?)?;
        let number = |tag: regex::Match| {
            ROW_NUMBER.captures(tag.as_str())?[1].parse::<u32>().ok()?.checked_sub(1)
        };
        match xml.contains("hidden=\"t") || xml.contains("hidden=\"1") || xml.contains("hidden='") {
            true => Ok(HIDDEN_ROW.find_iter(&xml).filter_map(number).collect()),
            false => Ok(Vec::new()),
        }
    }

    pub fn comments(&mut self, sheet: &str) -> Result<Vec<String>> {
        let relations = self.package.relations(&self.part_of(sheet)?)?;
        let Some(part) = target_of(&relations, "comments") else { return Ok(Vec::new()) };
        let xml = self.package.required(part)?;
        let comment = |own: roxmltree::Node| {
            let text: String = own.all_within("t").filter_map(|run| run.text()).collect();
            format!("Comment on {}: {text}", own.value("ref").unwrap_or_default())
        };
        Ok(parse(&xml)?.root().all_within("comment").map(comment).collect())
    }
}
