//! What a Word paragraph's style and list put before its text. Contracts refer to these numbers.

use std::collections::HashMap;

use reins_formats::markdown;
use roxmltree::Node;

use crate::package::Element;

const LEVELS: usize = 9;

#[derive(Clone, Default)]
struct Properties {
    heading: Option<usize>,
    list: Option<String>,
    level: Option<usize>,
    based_on: Option<String>,
}

#[derive(Clone)]
struct Level {
    start: usize,
    format: String,
    /// Such as `%1.%2)`.
    pattern: String,
}

struct List {
    /// Lists of one definition count on from each other.
    definition: String,
    levels: [Option<Level>; LEVELS],
    /// The levels that begin again at the list's first paragraph.
    restarts: Vec<(usize, usize)>,
}

#[derive(Default)]
pub(super) struct Numbering {
    styles: HashMap<String, Properties>,
    lists: HashMap<String, List>,
    counts: HashMap<String, [Option<usize>; LEVELS]>,
}

pub(super) fn setting<'a>(parent: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    parent.child(name)?.value("val")
}

fn properties_of(owner: Node) -> Properties {
    let Some(own) = owner.child("pPr") else { return Properties::default() };
    let of_list = |name| setting(own.child("numPr")?, name);
    let outline = setting(own, "outlineLvl").and_then(|level| level.parse::<usize>().ok());
    Properties {
        heading: outline.filter(|level| *level < LEVELS).map(|level| level + 1),
        list: of_list("numId").map(Into::into),
        level: of_list("ilvl").and_then(|level| level.parse().ok()),
        based_on: setting(own, "pStyle").map(Into::into),
    }
}

impl Numbering {
    pub fn add_styles(&mut self, styles: Node) {
        for style in styles.all("style") {
            let mut own = properties_of(style);
            own.based_on = setting(style, "basedOn").map(Into::into);
            let name = setting(style, "name").unwrap_or_default().to_lowercase();
            let named = name.strip_prefix("heading ").and_then(|level| level.parse().ok());
            own.heading = own.heading.or(named).or((name == "title").then_some(1));
            self.styles.insert(style.value("styleId").unwrap_or_default().into(), own);
        }
    }

    pub fn add_lists(&mut self, numbering: Node) {
        let definitions: HashMap<_, _> =
            numbering.all("abstractNum").map(|it| (it.value("abstractNumId"), it)).collect();
        for list in numbering.all("num") {
            let id = setting(list, "abstractNumId");
            let mut levels: [Option<Level>; LEVELS] = Default::default();
            for level in
                definitions.get(&id).into_iter().chain([&list]).flat_map(|it| it.all_within("lvl"))
            {
                levels[level.number("ilvl").unwrap_or(0).min(LEVELS - 1)] = Some(Level {
                    start: setting(level, "start").and_then(|it| it.parse().ok()).unwrap_or(1),
                    format: setting(level, "numFmt").unwrap_or_default().into(),
                    pattern: setting(level, "lvlText").unwrap_or_default().into(),
                });
            }
            let restart = |own: Node| {
                Some((
                    own.number("ilvl")?.min(LEVELS - 1),
                    own.child("startOverride")?.number("val")?,
                ))
            };
            let restarts = list.all("lvlOverride").filter_map(restart).collect();
            let definition = id.unwrap_or_default().into();
            let id = list.value("numId").unwrap_or_default().into();
            self.lists.insert(id, List { definition, levels, restarts });
        }
    }

    /// The paragraph's text as a heading, a list's item or neither.
    pub fn marked(&mut self, paragraph: Node, text: &str) -> String {
        const DEEPEST_STYLE: usize = 20;
        let own = properties_of(paragraph);
        let base = |own: &&Properties| self.styles.get(own.based_on.as_ref()?);
        let chain = || std::iter::successors(Some(&own), base).take(DEEPEST_STYLE);
        let heading = chain().find_map(|own| own.heading);
        let level = chain().find_map(|own| own.level).unwrap_or(0).min(LEVELS - 1);
        let list = chain().find_map(|own| own.list.clone());
        match (heading, list.and_then(|list| self.count(&list, level))) {
            (Some(depth), Some(marker)) => markdown::heading(depth, &format!("{marker} {text}")),
            (Some(depth), None) => markdown::heading(depth, text),
            (None, Some(marker)) => markdown::item(level, &marker, text),
            (None, None) => text.into(),
        }
    }

    fn count(&mut self, list: &str, level: usize) -> Option<String> {
        let List { definition, levels, restarts } = self.lists.get_mut(list)?;
        let own = levels[level].as_ref()?;
        let counts = self.counts.entry(definition.clone()).or_default();
        let restart = restarts.extract_if(.., |restart| restart.0 == level).last();
        let next = counts[level].map(|count| count.saturating_add(1));
        counts[level] = Some(restart.map(|restart| restart.1).or(next).unwrap_or(own.start));
        counts[level + 1..].fill(None);
        if own.format == "bullet" {
            return Some("-".into());
        }
        let mut marker = own.pattern.clone();
        for (index, level) in levels.iter().enumerate() {
            if let Some(Level { start, format, .. }) = level {
                let counter = markdown::counter(counts[index].unwrap_or(*start), format);
                marker = marker.replace(&format!("%{}", index + 1), &counter);
            }
        }
        Some(marker).filter(|marker| !marker.is_empty() && own.format != "none")
    }
}
