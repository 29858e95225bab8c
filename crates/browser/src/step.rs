//! How a browser tool describes its call to the gate.

use std::time::Duration;

use async_trait::async_trait;
use futures_util::{FutureExt, future::BoxFuture};
use reins_page::{Act, shorten};
use reins_policy::{Consequence, Facts, Place, Site, Tier};
use reins_tool::{Action, Output, Permit, Picture, Prepared, Summary, ToolError, refuse};
use tokio::time::Instant;

use crate::{
    Fault, Result, TabCall,
    page::{Element, Held},
    state::Carried,
};

/// Long enough for a picture or a second look at the target, however short the call's own timeout.
const CARD_TIMEOUT: Duration = Duration::from_secs(5);

type Body<T> = Box<dyn FnOnce(T) -> BoxFuture<'static, Result<Output>> + Send + Sync>;

/// A call on the current tab.
pub(crate) struct Step {
    pub facts: Facts,
    summary: Summary,
    call: TabCall,
    elements: Vec<Element>,
    held: Option<Held>,
    screenshot: bool,
}

impl Step {
    pub fn new(mut call: TabCall, tier: Tier, site: Option<Site>, summary: Summary) -> Self {
        call.approved = site.clone();
        let facts = Facts {
            place: site.map(Place::Site),
            users_chrome: call.driver.users_chrome,
            reads_private: call.driver.kind.has_sign_ins(),
            ..Facts::new(tier)
        };
        Self { facts, summary, call, elements: Vec::new(), held: None, screenshot: false }
    }

    /// On the page as a whole.
    pub async fn on_page(call: TabCall, tier: Tier, summary: Summary) -> Result<Self> {
        let site = call.admit(&call.with_tab(|tab| tab.target.clone())?).await?;
        Ok(Self::new(call, tier, Some(site), summary))
    }

    /// Input to elements of one site, the first of which the card's picture marks.
    pub fn acting(call: TabCall, act: Act, elements: &[&Element]) -> Result<Self> {
        let targets = elements.iter().map(|element| element.target.clone()).collect();
        Self::on_elements(call, Tier::Control, elements, Summary::of(act, targets))
    }

    fn on_elements(
        call: TabCall,
        tier: Tier,
        elements: &[&Element],
        summary: Summary,
    ) -> Result<Self> {
        let site = elements.first().map(|element| element.site.clone());
        if elements.iter().any(|element| Some(&element.site) != site.as_ref()) {
            refuse!("These elements are in frames of different sites. Use one call for each site.");
        }
        Ok(Self {
            elements: elements.iter().copied().cloned().collect(),
            ..Self::new(call, tier, site, summary)
        })
    }

    /// On the element if there is one, else on the page.
    pub async fn on(
        call: TabCall,
        tier: Tier,
        element: Option<&Element>,
        summary: Summary,
    ) -> Result<Self> {
        match element {
            Some(element) => {
                let summary = Summary { targets: vec![element.target.clone()], ..summary };
                Self::on_elements(call, tier, &[element], summary)
            }
            None => Self::on_page(call, tier, summary).await,
        }
    }

    pub fn with_facts(mut self, change: impl FnOnce(&mut Facts)) -> Self {
        change(&mut self.facts);
        self
    }

    /// For input whose last element may send its form. The first `set` elements get their values first.
    pub async fn sending(mut self, consequence: Option<Consequence>, set: usize) -> Result<Self> {
        self.facts.consequence = consequence;
        let Some(sender) = consequence.and(self.elements.last()) else { return Ok(self) };
        let held = Held::read(&self.call, sender, &self.elements[..set]).await?;
        if let Some((label, values)) = held.detail() {
            // The row's text would give the same values again, without their labels.
            if held.is_any_in(&sender.target.row) && sender.target.is_alone() {
                let row = shorten(&sender.target.row, 200);
                self.summary.details.retain(|detail| detail.value != row);
            }
            self.summary = self.summary.detail(label, values);
        }
        Ok(Self { held: Some(held), ..self })
    }

    pub fn with_screenshot(self, screenshot: bool) -> Self {
        Self { screenshot, ..self }
    }

    pub fn run<O: Into<Output>, F: Future<Output = Result<O>> + Send + 'static>(
        self,
        body: impl FnOnce(TabCall) -> F + Send + Sync + 'static,
    ) -> Prepared {
        let Self { facts, summary, call, elements, held, screenshot } = self;
        let is_on_page = elements.is_empty() && facts.tier != Tier::Command;
        let action = TabAction {
            page: is_on_page.then(|| page_of(&call)),
            time_left: call.remaining(),
            pictured: facts.tier == Tier::Control,
            title: summary.title.clone(),
            carries_text: (!facts.tier.only_looks()).then_some(facts.carries_text),
            call,
            elements,
            held,
            screenshot,
            body: boxed(body),
        };
        Prepared { facts, summary, action: Box::new(action) }
    }
}

/// A call that needs no open tab.
pub(crate) fn errand<O: Into<Output>, F: Future<Output = Result<O>> + Send + 'static>(
    facts: Facts,
    summary: Summary,
    body: impl FnOnce(Permit) -> F + Send + Sync + 'static,
) -> Prepared {
    Prepared::simple(facts, summary, |permit| body(permit).map(|output| Ok(output?.into())))
}

fn boxed<T, O: Into<Output>, F: Future<Output = Result<O>> + Send + 'static>(
    body: impl FnOnce(T) -> F + Send + Sync + 'static,
) -> Body<T> {
    Box::new(|input| body(input).map(|output| output.map(Into::into)).boxed())
}

struct TabAction {
    call: TabCall,
    /// The clock stands still while a card is open.
    time_left: Duration,
    elements: Vec<Element>,
    held: Option<Held>,
    /// The page that the card was about, where it names no element.
    page: Option<PageMark>,
    pictured: bool,
    title: String,
    /// Absent for a call that only looks.
    carries_text: Option<bool>,
    screenshot: bool,
    body: Body<TabCall>,
}

/// The main document's serial, and its address.
type PageMark = Option<(Option<u64>, String)>;

fn page_of(call: &TabCall) -> PageMark {
    call.with_tab(|tab| (tab.main_document().map(|document| document.serial), tab.url().into()))
        .ok()
}

/// Calls off the frames' own waiting and guarding when an action ends early, by Stop too. A field
/// that is enabled later must not be set then, and the user's own input must not be judged.
struct Unfinished(Option<TabCall>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.iter().for_each(TabCall::abort_in_frames);
    }
}

impl TabAction {
    fn visit_for(&self, time: Duration) -> TabCall {
        TabCall { deadline: Instant::now() + time, ..self.call.clone() }
    }
}

#[async_trait]
impl Action for TabAction {
    async fn picture(&self) -> Option<Picture> {
        if !self.pictured {
            return None;
        }
        let marked = self.held.as_ref().map(|held| &held.sender).or(self.elements.first());
        let extent = self.held.as_ref().map(Held::extent);
        self.visit_for(CARD_TIMEOUT).card_picture(marked, extent).await.ok()
    }

    async fn recheck(&self) -> Result<(), ToolError> {
        let call = self.visit_for(CARD_TIMEOUT);
        if self.page.as_ref().is_some_and(|page| *page != page_of(&call)) {
            return Err(Fault::Gone.into());
        }
        for element in &self.elements {
            call.confirm(element).await?;
        }
        if let Some(held) = &self.held {
            held.confirm(&call).await?;
        }
        Ok(())
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let call = TabCall { permit: Some(permit.clone()), ..self.visit_for(self.time_left) };
        let _driving = call.driver.drive(&self.title);
        if let Some(carries_text) = self.carries_text {
            let document = page_of(&call).and_then(|(serial, _)| serial);
            call.driver.note_carried(
                carries_text.then(|| Carried { site: call.approved.clone(), document }),
            );
        }
        let has_input = self.pictured && !self.elements.is_empty();
        let mut unfinished = Unfinished(has_input.then(|| call.clone()));
        let output = (self.body)(call.clone()).await?;
        // A dialog cuts an action short without an error.
        unfinished.0.take_if(|call| call.with_tab(|tab| tab.dialog.is_none()).unwrap_or(true));
        drop(unfinished);
        Ok(call.illustrated(output, self.screenshot).await)
    }
}
