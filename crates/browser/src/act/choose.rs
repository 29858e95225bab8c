//! Choosing an option of a select that the page draws itself, as a person would.

use std::time::Duration;

use reins_page::{Click, Report, TroubleKind};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{Chooses, Edit, Entered};
use crate::{
    Fault, Result, TabCall,
    document::Id,
    names::Handle,
    page::{Element, Refusal},
};

/// A list may be fetched as it opens, and again after a pause in typing.
const OPTION_WAIT: Duration = Duration::from_millis(2500);
const INTERVAL: Duration = Duration::from_millis(40);

#[derive(Deserialize)]
#[serde(tag = "found", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Looked {
    Option {
        id: Id,
        is_chosen: bool,
        /// False in a list that takes several.
        is_last: bool,
    },
    /// The list closed after one of several options.
    Closed,
    /// Each of several options has been chosen.
    All { is_open: bool },
    Nothing {
        /// The option that is being looked for.
        text: String,
        /// A field that narrows the list.
        search: Option<Id>,
        /// An option has these words among others.
        is_near: bool,
        /// More of the list is now drawn.
        scrolled: bool,
        refusal: Refusal,
    },
}

impl TabCall {
    pub(super) async fn choose(&self, edit: &Edit, is_open: bool) -> Result<Entered> {
        let select = &edit.element;
        if !is_open {
            self.open_list(select).await?;
        }
        let mut give_up = self.within(OPTION_WAIT);
        let mut searched = None;
        loop {
            let looked = self.look_for_option(select).await?;
            let Looked::Nothing { text, search, is_near, scrolled, refusal } = looked else {
                let is_complete = match self.follow(select, looked).await {
                    // A virtual list draws its options anew a moment after it has scrolled.
                    Err(fault) if is_redrawn(&fault) && Instant::now() < give_up => continue,
                    followed => followed?,
                };
                if is_complete {
                    return Ok(Entered::new(select, true));
                }
                (give_up, searched) = (self.within(OPTION_WAIT), None);
                self.check_time()?;
                continue;
            };
            let is_late = Instant::now() >= give_up;
            match (&searched, search) {
                (None, Some(id)) => {
                    let element =
                        self.bind(Handle { document: select.document.clone(), id }, None).await?;
                    self.search_in(&Edit { element: element.clone(), text, ..edit.clone() })
                        .await?;
                    (give_up, searched) = (self.within(OPTION_WAIT), Some(element));
                }
                // Typing may be meant only to narrow the list.
                (Some(field), _) if edit.chooses == Chooses::Fieldless && (is_near || is_late) => {
                    return Ok(Entered::new(field, false));
                }
                _ if scrolled && !self.patience().is_zero() => {}
                _ if is_late => return Err(self.refusal(&select.document, refusal)),
                _ => tokio::time::sleep(INTERVAL).await,
            }
        }
    }

    /// For something that says nothing of a list, and has just been clicked.
    pub(super) async fn choose_if_listed(&self, edit: &Edit) -> Result<Option<Entered>> {
        match self.look_for_option(&edit.element).await {
            Ok(looked @ Looked::Option { .. }) => match self.follow(&edit.element, looked).await? {
                true => Ok(Some(Entered::new(&edit.element, true))),
                false => self.choose(edit, true).await.map(Some),
            },
            _ => Ok(None),
        }
    }

    async fn look_for_option(&self, select: &Element) -> Result<Looked> {
        self.ask(&select.document, "option", json!({ "id": select.id })).await
    }

    async fn open_list(&self, select: &Element) -> Result<()> {
        self.click(select, &Click::default()).await?;
        self.let_page_react(&select.document).await
    }

    /// Returns whether the choice is complete.
    async fn follow(&self, select: &Element, looked: Looked) -> Result<bool> {
        let document = &select.document;
        let is_complete = match looked {
            // In a list that takes several, a second click would take it out again.
            Looked::Option { is_chosen: true, is_last, .. } => return Ok(is_last),
            Looked::Option { id, is_last, .. } => {
                let option = self.bind(Handle { document: document.clone(), id }, None).await?;
                self.click(&option, &Click::default()).await?;
                is_last
            }
            Looked::All { is_open: true } => {
                self.press_on(&self.focused().await?, &"Escape".parse()?).await?;
                true
            }
            Looked::All { is_open: false } => return Ok(true),
            Looked::Closed => return self.open_list(select).await.map(|()| false),
            Looked::Nothing { .. } => return Ok(false),
        };
        match self.let_page_react(document).await {
            Err(fault) if !fault.is_page_moving_on() => Err(fault),
            _ => Ok(is_complete),
        }
    }
}

/// The target was replaced before any of the input reached it.
fn is_redrawn(fault: &Fault) -> bool {
    let Report { done, trouble, .. } = fault.report();
    done.is_empty() && trouble.is_some_and(|trouble| trouble.kind == TroubleKind::Stale)
}
