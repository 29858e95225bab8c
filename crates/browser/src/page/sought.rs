//! A routine's target: described by role, name and row, and taken only if exactly one thing fits.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use reins_page::{Trouble, TroubleKind};
use reins_policy::Site;
use reins_tool::ErrorKind;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Budget;
use crate::{
    Fault, Result, TabCall,
    document::{Document, Id},
    names::Handle,
};

const LOADING: &str = "The page was still loading.";
const INTERVAL: Duration = Duration::from_millis(40);
/// A page may show its form for a moment, while it finds out that the user is signed in.
const SIGN_IN_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sought {
    site: String,
    name: String,
    /// A password field is expected on its page, and so is no sign of having been signed out.
    #[serde(default)]
    beside_password: bool,
    /// Absent for the page itself. The name decides only between frames that each have a match.
    frame: Option<String>,
    #[serde(default)]
    any_frame: bool,
    /// It may well not be there, so it is sought only until the page has come to rest.
    #[serde(default)]
    or_none: bool,
    /// For the frame's script.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sighting {
    id: Option<Id>,
    count: usize,
    named: usize,
    is_in_other_state: bool,
    password: bool,
    asks_who: bool,
    modal: bool,
    loading: bool,
    frame: String,
}

impl TabCall {
    /// This is before policy has allowed the call, so a refusal holds no text of the page.
    pub(super) async fn seek(&self, sought: &Sought) -> Result<Handle> {
        let site: Site =
            sought.site.parse().map_err(|error| Fault::refused(format!("{error}.")))?;
        let until = self.within(Duration::MAX);
        let mut signed_out_at = None;
        loop {
            let is_at_rest = self.with_tab(|tab| {
                tab.load.complete.is_some()
                    && tab.traffic.unanswered(&site.short()).next().is_none()
            })?;
            let obstacle = match self.sightings(sought, &site).await {
                Ok(seen) => match the_one(sought, &seen) {
                    Ok(handle) => return Ok(handle),
                    Err(obstacle) => obstacle,
                },
                Err(Fault::Gone | Fault::Navigating) => Trouble::new(LOADING, ""),
                Err(fault) => return Err(fault),
            };
            let is_none = sought.or_none && is_at_rest && obstacle.kind == TroubleKind::Absent;
            let signed_out_since = match obstacle.kind == TroubleKind::SignIn && is_at_rest {
                true => *signed_out_at.get_or_insert_with(tokio::time::Instant::now),
                false => *signed_out_at.insert(tokio::time::Instant::now()),
            };
            let is_final = is_none || signed_out_since.elapsed() > SIGN_IN_WAIT;
            if is_final || tokio::time::Instant::now() + INTERVAL >= until {
                let shown = self.with_tab(|tab| tab.site(&tab.target))?;
                let elsewhere = shown.filter(|shown| *shown != site);
                let elsewhere = elsewhere.map(|shown| format!(" The tab is on {shown}."));
                let cause = obstacle.cause + &elsewhere.unwrap_or_default();
                return Err(Fault::told(ErrorKind::Refused, Trouble { cause, ..obstacle }));
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    async fn sightings(
        &self,
        sought: &Sought,
        site: &Site,
    ) -> Result<Vec<(Arc<Document>, Sighting)>> {
        if self.usable_tab(&mut self.driver.state())?.load.provisional {
            return Err(Fault::Navigating);
        }
        let mut documents = self.admitted_documents().await?;
        self.with_tab(|tab| {
            documents.retain(|document| {
                let is_frame = document.frame != tab.target;
                tab.site(&document.frame).as_ref() == Some(site)
                    && (sought.any_frame || is_frame == sought.frame.is_some())
            })
        })?;
        // The query has the survey look at the parts of a large page that bear the name.
        let mut request = json!(Budget::DEFAULT);
        (request["name"], request["query"]) = (json!(sought.name), json!(sought.name));
        sought.rest.iter().for_each(|(key, value)| request[key] = value.clone());
        let seen =
            join_all(documents.iter().map(|document| self.look(document, "find", request.clone())))
                .await;
        let seen = documents.into_iter().zip(seen).map(|(document, seen)| Ok((document, seen?)));
        let mut seen: Vec<(_, Sighting)> = seen.collect::<Result<_>>()?;
        let is_named =
            |seen: &Sighting| seen.count > 0 && Some(&seen.frame) == sought.frame.as_ref();
        if seen.iter().any(|(_, seen)| is_named(seen)) {
            seen.retain(|(_, seen)| is_named(seen));
        }
        Ok(seen)
    }
}

fn the_one(sought: &Sought, seen: &[(Arc<Document>, Sighting)]) -> Result<Handle, Trouble> {
    let sum = |part: fn(&Sighting) -> usize| seen.iter().map(|(_, seen)| part(seen)).sum::<usize>();
    let any = |part: fn(&Sighting) -> bool| seen.iter().any(|(_, seen)| part(seen));
    let first = seen.iter().find_map(|(document, seen)| {
        Some((Handle { document: document.clone(), id: seen.id? }, seen))
    });
    let is_signed_out =
        first.as_ref().map_or_else(|| any(|seen| seen.password), |(_, seen)| seen.password);
    let is_asked_who = any(|seen| seen.asks_who) && sum(|seen| seen.named) == 0;
    let sign_in = |cause: &str| Trouble { kind: TroubleKind::SignIn, ..Trouble::new(cause, "") };
    let absent = |cause: &str| Trouble { kind: TroubleKind::Absent, ..Trouble::new(cause, "") };
    Err(match (sum(|seen| seen.count), first) {
        _ if any(|seen| seen.loading) => Trouble::new(LOADING, ""),
        _ if is_signed_out && !sought.beside_password => {
            sign_in("A sign-in page is in the way: the page asks for a password.")
        }
        _ if is_asked_who && !sought.beside_password && !sought.or_none => {
            sign_in("A sign-in page is in the way: the page asks who you are.")
        }
        (1, Some((_, seen))) if seen.is_in_other_state => Trouble::new(
            "It is already as the click should leave it, so a click would undo that.",
            "",
        ),
        (1, Some((handle, _))) => return Ok(handle),
        (0, _) if sum(|seen| seen.named) > 0 && sought.rest.contains_key("holds") => {
            absent("The field holds other text than it did, which the step would overwrite.")
        }
        (0, _) if sum(|seen| seen.named) > 0 => {
            absent("The page has that control, but not in that row or section.")
        }
        (0, _) if any(|seen| seen.modal) => Trouble {
            kind: TroubleKind::Covered,
            ..Trouble::new("A dialog on the page is in the way.", "")
        },
        (0, _) => absent(
            "The page has nothing of that role and name. It may have been renamed or removed.",
        ),
        (count, _) => Trouble::new(
            format!("{count} things on the page fit, and a step needs exactly one."),
            "",
        ),
    })
}
