//! From what a call names to the one element that it means.

use std::sync::Arc;

use reins_page::{Frame, Whereabouts, shorten};
use reins_policy::Site;
use reins_tool::refuse;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    ElementFacts, Point,
    matches::{Named, Purpose},
    sought::Sought,
};
use crate::{
    Fault, Result, TabCall,
    document::{Document, Id},
    names::{Handle, Names, number_in},
};

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(crate) struct Target {
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub selector: Option<String>,
    name: Option<String>,
    role: Option<String>,
    #[serde(rename = "in")]
    place: Option<String>,
    #[serde(skip)]
    purpose: Option<Purpose>,
    /// Not in the schema, so only a routine can give it.
    #[schemars(skip)]
    find: Option<Sought>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct PointTarget {
    #[serde(flatten)]
    element: Target,
    x: Option<f64>,
    y: Option<f64>,
}

impl Target {
    /// For an argument that holds a ref, or else the name of a button.
    pub fn of_button(text: String) -> Self {
        match is_ref(&text) {
            true => Self { reference: Some(text), ..Self::default() },
            false => Self { name: Some(text), purpose: Some(Purpose::Submit), ..Self::default() },
        }
    }

    /// For a call that gives it a value.
    pub fn as_field(&self) -> Self {
        Self { purpose: Some(Purpose::Value), ..self.clone() }
    }

    pub fn named(&self) -> Option<Named<'_>> {
        let [name, role, place] = [&self.name, &self.role, &self.place].map(given);
        let named = Named { name, role, place, purpose: self.purpose };
        name.or(role).or(place).map(|_| named)
    }

    pub fn is_sought(&self) -> bool {
        self.find.is_some()
    }

    pub fn parts(&self) -> (Option<&str>, Option<&str>) {
        [&self.reference, &self.selector].map(given).into()
    }
}

/// Models often fill arguments that they do not mean with an empty string.
pub(crate) fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

pub(crate) fn is_ref(text: &str) -> bool {
    number_in(text, 'e').is_some()
}

#[derive(Clone)]
pub(crate) struct Element {
    pub document: Arc<Document>,
    pub id: Id,
    pub number: u64,
    pub facts: ElementFacts,
    pub site: Site,
    /// For the card and the journal. Unlike the facts, it may change without the target being another.
    pub target: reins_page::Target,
    /// For a target given as coordinates: the point in the element's frame.
    pub point: Option<Point>,
}

impl Element {
    /// As a result names it.
    pub fn mention(&self) -> reins_page::Element {
        reins_page::Element {
            role: self.facts.role.clone(),
            name: self.facts.name.clone(),
            number: Some(self.number),
            ..Default::default()
        }
    }

    pub fn takes_text(&self) -> bool {
        matches!(
            self.facts.role.as_str(),
            "textbox" | "searchbox" | "combobox" | "spinbutton" | "listbox" | "slider"
        )
    }
}

#[derive(Deserialize)]
pub(crate) struct Described {
    id: Id,
    #[serde(flatten)]
    facts: ElementFacts,
    whereabouts: Whereabouts,
    /// The name of the frame that it is in, as far as that frame can tell.
    frame: String,
}

/// An element, or the frame in which to look further.
#[derive(Deserialize)]
#[serde(untagged)]
enum Found {
    Frame { frame: Id, point: Option<Point> },
    Element { id: Id },
}

impl TabCall {
    pub async fn require(&self, target: &Target) -> Result<Element> {
        self.locate(target)
            .await?
            .ok_or_else(|| Fault::refused("Name the target with `ref`, `name` or `selector`."))
    }

    pub async fn require_point(&self, target: &PointTarget) -> Result<Element> {
        self.locate_point(target).await?.ok_or_else(|| {
            Fault::refused("Name the target with `ref`, `name`, `selector`, or `x` and `y`.")
        })
    }

    pub async fn locate(&self, target: &Target) -> Result<Option<Element>> {
        let handle = match target.parts() {
            _ if let Some(sought) = &target.find => self.seek(sought).await?,
            (None, None) if let Some(named) = target.named() => self.by_name(&named).await?,
            _ if target.named().is_some() => {
                refuse!("Give `name`, `role` and `in` without `ref` or `selector`.");
            }
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => {
                refuse!("Give `ref` or `selector`, not both.");
            }
            (Some(reference), None) => self.by_ref(reference)?,
            (None, Some(selector)) => self.by_selector(selector).await?,
        };
        self.bind(handle, None).await.map(Some)
    }

    pub async fn locate_point(&self, target: &PointTarget) -> Result<Option<Element>> {
        match (target.x, target.y, target.element.parts()) {
            (None, None, _) => self.locate(&target.element).await,
            (Some(x), Some(y), (None, None)) if target.element.named().is_none() => {
                self.refuse_if_strict("coordinates")?;
                self.descend("at", Some(self.point_on_screenshot(Point { x, y }).await?))
                    .await
                    .map(Some)
            }
            _ => Err(Fault::refused("Give either `ref`, `name`, `selector`, or both `x` and `y`.")),
        }
    }

    pub async fn focused(&self) -> Result<Element> {
        self.descend("focused", None).await
    }

    pub async fn surrounds_focus(&self, element: &Element) -> Result<bool> {
        self.ask(&element.document, "surroundsFocus", json!({ "id": element.id })).await
    }

    /// Refuses unless the element is still what it was when the call was prepared.
    pub async fn confirm(&self, element: &Element) -> Result<()> {
        if element.point.is_some() {
            self.point_on_screenshot(Point { x: 0.0, y: 0.0 }).await?;
        }
        let now = self
            .bind(Handle { document: element.document.clone(), id: element.id }, element.point)
            .await?;
        let mut facts = now.facts.clone();
        // What stands round a harmless control may change, as long as it stays harmless.
        if [&now, element].iter().all(|it| it.consequence_of_enter().is_none()) {
            facts.circumstances = element.facts.circumstances.clone();
        }
        if facts == element.facts { Ok(()) } else { Err(Fault::Gone) }
    }

    pub fn by_ref(&self, reference: &str) -> Result<Handle> {
        self.usable_tab(&mut self.driver.state())?;
        let handle = self.names().element(reference)?;
        match handle.document.tab {
            tab if tab == self.tab => Ok(handle),
            tab => {
                Err(Fault::refused(format!("That ref is in tab t{tab}, not in the current one."))
                    .advise("Select it with browser_tabs first."))
            }
        }
    }

    pub fn refuse_if_strict(&self, what: &str) -> Result<()> {
        match self.driver.surroundings.settings()?.strict {
            true => Err(Fault::refused(format!("Strict mode allows only refs, not {what}."))
                .advise("Use a ref from browser_get_content.")),
            false => Ok(()),
        }
    }

    /// The documents that may be read, the main one first.
    pub async fn admitted_documents(&self) -> Result<Vec<Arc<Document>>> {
        const MOST: usize = 20;
        self.admit(&self.main_document().await?.frame).await?;
        let mut admitted = Vec::new();
        for document in self.with_tab(|tab| tab.documents())?.into_iter().take(MOST) {
            if self.admit(&document.frame).await.is_ok() {
                admitted.push(document);
            }
        }
        Ok(admitted)
    }

    async fn descend(&self, method: &str, mut point: Option<Point>) -> Result<Element> {
        let mut document = self.main_document().await?;
        self.admit(&document.frame).await?;
        loop {
            match self.ask(&document, method, point).await? {
                Found::Element { id } => return self.bind(Handle { document, id }, point).await,
                Found::Frame { frame, point: inner } => {
                    (document, point) = (self.child_document(&document, frame).await?, inner)
                }
            }
        }
    }

    pub async fn bind(
        &self,
        Handle { document, id }: Handle,
        point: Option<Point>,
    ) -> Result<Element> {
        let site = self.admit(&document.frame).await?;
        let described: Described = self.ask(&document, "facts", json!({ "id": id })).await?;
        let frame = self.with_tab(|tab| tab.frame_address(&document.frame))?;
        Ok(Element { point, ..described.element(&mut self.names(), document, site, frame) })
    }
}

impl Described {
    /// `frame` is the address of its frame, unless it is in the page itself.
    pub fn element(
        self,
        names: &mut Names,
        document: Arc<Document>,
        site: Site,
        frame: Option<String>,
    ) -> Element {
        let Self { id, facts, whereabouts, frame: name } = self;
        let number = names.ref_for(&document, id);
        let frame = frame.map(|address| Frame { name, address });
        let target = reins_page::Target {
            role: facts.role.clone(),
            name: facts.name.clone(),
            row: shorten(&facts.row, 500),
            whereabouts: Some(whereabouts),
            guessed: facts.guessed,
            frame,
            address: facts.href.as_ref().map(|href| shorten(href, 500)),
        };
        Element { document, id, number, facts, site, target, point: None }
    }
}
