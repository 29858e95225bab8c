//! Finding a list, and the control that brings more of it.

use std::sync::Arc;

use reins_page::Pager;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Fault, Result, TabCall,
    document::Document,
    names::Handle,
    page::{Element, Line},
};

#[derive(Deserialize)]
struct List {
    selector: String,
    score: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    line: Line,
    is_like: bool,
}

impl TabCall {
    /// The best list of the frames that may be read, and its selector.
    pub async fn find_list(
        &self,
        documents: Vec<Arc<Document>>,
        request: &Value,
    ) -> Result<Option<(Arc<Document>, String)>> {
        let mut best: Option<(Arc<Document>, List)> = None;
        for (index, document) in documents.into_iter().enumerate() {
            let list = match index == 0 || self.may_show_frame(&document) {
                true => self.ask::<Option<List>>(&document, "list", request).await?,
                false => None,
            };
            let is_better = |list: &List| best.as_ref().is_none_or(|(_, it)| it.score < list.score);
            best = list.filter(is_better).map(|list| (document, list)).or(best);
        }
        Ok(best.map(|(document, list)| (document, list.selector)))
    }

    /// The control that is `like` that, or else any that seems to bring more, and which it is.
    pub async fn find_pager(
        &self,
        document: &Arc<Document>,
        selector: &str,
        like: Option<&Pager>,
    ) -> Result<Option<(Element, bool)>> {
        let request = json!({ "selector": selector, "like": like });
        match self.ask(document, "pager", request).await? {
            Some(Found { line: Line::Element { id, .. }, is_like }) => {
                let element = self.bind(Handle { document: document.clone(), id }, None).await?;
                Ok(Some((element, is_like)))
            }
            _ => Ok(None),
        }
    }

    pub async fn pager_of(&self, element: &Element) -> Result<Pager> {
        element.check_turns_page()?;
        self.ask(&element.document, "pagerOf", json!({ "id": element.id })).await
    }
}

impl Element {
    /// It is clicked many times under one approval, so it must do nothing but show rows.
    pub fn check_turns_page(&self) -> Result<()> {
        let Some(consequence) = self.consequence() else { return Ok(()) };
        let (label, verb) = (self.target.label(), consequence.verb());
        Err(Fault::refused(format!(
            "{label} may {verb} something, so it is not clicked for more rows."
        )))
    }
}
