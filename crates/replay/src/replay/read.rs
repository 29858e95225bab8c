//! A step that takes a value from the page.

use reins_host::redact::MASK;
use reins_policy::Site;
use reins_routine::step::Reading;
use serde_json::json;

use super::{EarlyEnd, Replay};

const MAX_READ_CHARS: usize = 2000;

impl Replay<'_> {
    pub(super) async fn read(&mut self, reading: &Reading, site: &Site) -> Result<(), EarlyEnd> {
        let mut found = self.values_on_page(reading, site).await?;
        if found.is_empty() {
            self.look("browser.wait_for", json!({ "text": reading.after })).await?;
            found = self.values_on_page(reading, site).await?;
        }
        let value = match &found[..] {
            [value] if value.contains(MASK) => {
                return Err(EarlyEnd::Drift("The value holds a secret, which is masked.".into()));
            }
            [value] if reading.controls && value.ends_with('…') => {
                return Err(EarlyEnd::Drift("The value is too long to be read whole.".into()));
            }
            [value] if value.chars().count() <= MAX_READ_CHARS => value,
            [_] => {
                return Err(EarlyEnd::Drift(format!(
                    "The value is over {MAX_READ_CHARS} characters."
                )));
            }
            [] => return Err(EarlyEnd::Drift("The page has no value after that text.".into())),
            _ => {
                return Err(EarlyEnd::Drift(format!(
                    "The page has {} values after that text, and a step needs exactly one.",
                    found.len()
                )));
            }
        };
        self.values.retain(|(name, _)| *name != reading.name);
        self.values.push((reading.name.clone(), value.clone()));
        self.result.outputs.push((reading.name.clone(), value.clone()));
        Ok(())
    }

    async fn values_on_page(
        &mut self,
        reading: &Reading,
        site: &Site,
    ) -> Result<Vec<String>, EarlyEnd> {
        let page = self
            .look("browser.get_content", json!({ "maxChars": 5000, "maxElements": 120 }))
            .await?;
        if page.address().and_then(|url| Site::of(&url)).as_ref() != Some(site) {
            return Err(EarlyEnd::Drift(format!("The tab is not on {site}.")));
        }
        let mut found = reading.values_on(&page, true);
        if page.is_cut_short() {
            let matches = self
                .look("browser.get_content", json!({ "query": reading.after, "maxChars": 5000 }))
                .await?;
            let further = reading.values_on(&matches, false);
            found.extend(
                further.into_iter().filter(|value| !found.contains(value)).collect::<Vec<_>>(),
            );
        }
        Ok(found)
    }
}
