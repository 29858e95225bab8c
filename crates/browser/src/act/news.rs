//! What has happened round the page since the last result.

use reins_page::{Observation, Prompt, Standing, shorten};
use serde_json::json;

use crate::{Fault, Result, TabCall};

const LONGEST_ERROR: usize = 300;

impl TabCall {
    pub async fn news(&self) -> Observation {
        self.print_if_asked().await;
        let mut seen = self.take_news();
        let failed = seen.requests.iter_mut().filter(|request| request.has_failed());
        let mut texts: Vec<&mut String> =
            failed.map(|request| &mut request.address).chain(&mut seen.console).collect();
        if texts.is_empty() {
            return seen;
        }
        match self.all_without_passwords(texts.iter().map(|text| text.to_string()).collect()).await
        {
            Ok(scrubbed) => texts
                .iter_mut()
                .zip(scrubbed)
                .for_each(|(text, new)| **text = shorten(&new, LONGEST_ERROR)),
            Err(_) => seen.console.clear(),
        }
        seen
    }

    pub fn take_news(&self) -> Observation {
        let mut state = self.driver.state();
        let mut seen =
            Observation { notices: std::mem::take(&mut state.notices), ..Default::default() };
        for tab in state.tabs.values_mut().filter(|tab| tab.untold) {
            tab.untold = false;
            seen.tabs.push(self.driver.describe(tab, Standing::New));
        }
        let untold = state.downloads.iter_mut().filter(|download| !download.told);
        seen.downloads = untold.map(|download| download.tell()).collect();
        let Ok(tab) = state.tab(self.tab) else { return seen };
        seen.notices.extend(tab.take_refusal_notice());
        seen.prompts.extend(tab.chooser.take().map(|_| Prompt::FileChooser));
        tab.signals
            .tell(&mut seen, |site| self.may_show(site) && !self.driver.is_closed_to_reins(site));
        let requests = tab.traffic.tell();
        seen.used_socket = std::mem::take(&mut tab.traffic.used_socket);
        let told = tab.console.errors.len() - std::mem::take(&mut tab.console.untold);
        if tab.site(&tab.target).is_some_and(|site| self.may_show(&site)) {
            seen.requests = requests;
            seen.console = tab.console.errors.iter().skip(told).cloned().collect();
        }
        seen
    }

    /// Masks whatever the page's password fields hold. The values never leave the page.
    pub async fn without_passwords(&self, text: String) -> Result<String> {
        Ok(self.all_without_passwords(vec![text]).await?.concat())
    }

    async fn all_without_passwords(&self, mut texts: Vec<String>) -> Result<Vec<String>> {
        for document in self.admitted_documents().await? {
            match self.ask(&document, "scrub", json!({ "texts": texts })).await {
                Ok(scrubbed) => texts = scrubbed,
                Err(Fault::Gone) => {}
                Err(fault) => return Err(fault),
            }
        }
        Ok(texts)
    }
}
