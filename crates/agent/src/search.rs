//! `tool_search`: a model is shown a tool only once it has use for it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reins_gate::Authoriser;
use reins_host::locked;
use reins_policy::{Facts, Tier};
use reins_tool::{Catalog, Prepared, Spec, Summary, Tool, ToolError, shorten, words_of};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    rank::rank,
    vocabulary::{VOCABULARY, stems},
};

/// How long a search waits for servers that are still connecting.
const CONNECTING_TIME: Duration = Duration::from_secs(5);
/// A larger family is given only as its size.
const MOST_NAMED_IN_FAMILY: usize = 30;

/// The tools that can be found, and which of them the model has been shown.
pub struct Toolset {
    catalog: Catalog,
    authoriser: Arc<dyn Authoriser>,
    /// By their wire names.
    loaded: Mutex<HashSet<String>>,
    text_only: AtomicBool,
}

impl Toolset {
    pub fn new(catalog: Catalog, authoriser: Arc<dyn Authoriser>) -> Self {
        Self { catalog, authoriser, loaded: Mutex::default(), text_only: AtomicBool::new(false) }
    }

    /// Shows the family's core tools, unless it is switched off.
    pub fn load_core(&self, family: &str) {
        if self.authoriser.switched_off(family).is_none() {
            let core = self
                .catalog
                .specs()
                .into_iter()
                .filter(|spec| spec.core && spec.family() == family);
            self.loaded().extend(core.map(|spec| spec.wire.clone()));
        }
    }

    /// Whether the model is shown any tool of a family that is on.
    pub fn has_loaded(&self, family: &str) -> bool {
        let is_shown = |spec: &Arc<Spec>| spec.family() == family && self.is_loaded(spec);
        self.authoriser.switched_off(family).is_none() && self.catalog.specs().iter().any(is_shown)
    }

    pub fn load(&self, name: &str) {
        if let Some(tool) = self
            .catalog
            .find(name)
            .filter(|tool| self.authoriser.switched_off(tool.spec.family()).is_none())
        {
            self.loaded().insert(tool.spec.wire.clone());
        }
    }

    /// One that an earlier run had, whose server may not have connected yet.
    pub(crate) fn keep(&self, wire: &str) {
        match self.catalog.find(wire) {
            Some(_) => self.load(wire),
            None => drop(self.loaded().insert(wire.into())),
        }
    }

    pub(crate) fn is_loaded(&self, spec: &Spec) -> bool {
        spec.name == ToolSearch::NAME || self.is_of_use(spec) && self.loaded().contains(&spec.wire)
    }

    pub(crate) fn offer_pictures(&self, offered: bool) {
        self.text_only.store(!offered, Ordering::Relaxed);
    }

    fn is_of_use(&self, spec: &Spec) -> bool {
        !(spec.only_pictures && self.text_only.load(Ordering::Relaxed))
    }

    fn loaded(&self) -> MutexGuard<'_, HashSet<String>> {
        locked(&self.loaded)
    }

    fn search(&self, query: &str) -> String {
        let specs = self.catalog.specs();
        let specs: Vec<&Spec> =
            specs.iter().map(|spec| &**spec).filter(|spec| self.is_of_use(spec)).collect();
        let families: BTreeSet<&str> = specs.iter().map(|spec| spec.family()).collect();
        let off: BTreeMap<&str, String> = families
            .into_iter()
            .filter_map(|family| Some((family, self.authoriser.switched_off(family)?)))
            .collect();
        let is_on = |spec: &&Spec| !off.contains_key(spec.family());
        // Tools that are off take part, or a search for one would load the next best thing.
        let (best, missed): (Vec<&Spec>, Vec<&Spec>) =
            rank(&specs, query).into_iter().partition(is_on);
        // A family's core comes along, since each change to the tools costs the prompt cache.
        for spec in best.iter().filter(|spec| !self.is_loaded(spec)) {
            self.load(&spec.wire);
            self.load_core(spec.family());
        }
        let (loaded, rest): (Vec<&Spec>, Vec<&Spec>) =
            specs.iter().copied().filter(is_on).partition(|spec| self.is_loaded(spec));
        let names = |specs: &[&Spec]| {
            specs.iter().map(|spec| spec.wire.as_str()).collect::<Vec<_>>().join(", ")
        };
        let mut lines = vec![match best.is_empty() {
            true => "No tool matches.".to_owned(),
            false => format!("Best matches, best first: {}.", names(&best)),
        }];
        lines.push(format!("You can now call: {}.", shorten(&names(&loaded), 1500)));
        let others =
            rest.chunk_by(|a, b| a.family() == b.family()).map(|family| match family.len() {
                ..=MOST_NAMED_IN_FAMILY => names(family),
                count => format!("{count} tools of {} ({})", family[0].family(), subjects(family)),
            });
        if !rest.is_empty() {
            lines.push(format!(
                "Search by name to load any of: {}.",
                shorten(&others.collect::<Vec<_>>().join(", "), 2500)
            ));
        }
        let is_relevant =
            |family: &str| best.is_empty() || missed.iter().any(|spec| spec.family() == family);
        lines.extend(
            off.iter()
                .filter(|(family, _)| is_relevant(family))
                .map(|(_, reason)| reason.clone())
                .collect::<BTreeSet<_>>(),
        );
        lines.extend(self.catalog.remarks());
        lines.join("\n")
    }
}

/// The words of their names that are not verbs. The model knows best which of them it is after.
fn subjects(tools: &[&Spec]) -> String {
    const MOST_WORDS: usize = 15;
    let mut counts: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for word in tools
        .iter()
        .flat_map(|spec| words_of(&spec.wire[spec.family().len().min(spec.wire.len())..]))
    {
        if let Some(stem) = stems(&word).pop().filter(|stem| {
            !VOCABULARY.verbs.contains_key(stem) && !stem.contains(|c: char| c.is_ascii_digit())
        }) {
            counts.entry(stem).or_insert((0, word)).0 += 1;
        }
    }
    let mut words: Vec<_> = counts.into_values().collect();
    words.sort_by_key(|(count, _)| Reverse(*count));
    words.into_iter().take(MOST_WORDS).map(|(_, word)| word).collect::<Vec<_>>().join(" ")
}

pub struct ToolSearch(pub Arc<Toolset>);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// A need, or tool names.
    query: String,
}

impl Tool for ToolSearch {
    type Args = Args;
    const NAME: &'static str = "tool_search";
    const TITLE: &'static str = "Look for tools";
    const DESCRIPTION: &'static str =
        "Loads more tools: for a browser, data and charts, source code, or the user's services.";
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { query }: Args) -> Result<Prepared, ToolError> {
        let summary =
            Summary::new(["Look", "Looked"], format!("for tools: “{}”", shorten(&query, 60)));
        let toolset = self.0.clone();
        let query = shorten(&query, 1000);
        Ok(Prepared::simple(Facts::new(Tier::Read), summary, |_| async move {
            toolset.catalog.settle(CONNECTING_TIME).await;
            Ok(toolset.search(&query).into())
        }))
    }
}
