//! A page that asks to be printed is saved as a PDF file, since nobody is there for the dialog.

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::browser_protocol::page::PrintToPdfParams;
use reins_page::{Progress, shorten};

use crate::{DOWNLOADS, Fault, Happening, Result, TabCall};

impl TabCall {
    pub async fn print_if_asked(&self) {
        let asked =
            self.with_tab(|tab| std::mem::take(&mut tab.signals.prints).then(|| tab.title.clone()));
        let Ok(Some(title)) = asked else { return };
        if self.permit.is_none() || !self.driver.state().download_allowance.take() {
            return;
        }
        let name =
            format!("{}.pdf", if title.is_empty() { "page".into() } else { shorten(&title, 80) });
        let progress = self
            .print(&name)
            .await
            .unwrap_or_else(|fault| Progress::Lost(fault.report().note().unwrap_or_default()));
        self.driver.state().add_download("", &name, progress);
    }

    async fn print(&self, name: &str) -> Result<Progress> {
        self.showable_page().await?;
        self.refuse_hidden_frames().await?;
        let printed = self.send_to_tab(PrintToPdfParams::default()).await?;
        let pdf = BASE64_STANDARD
            .decode(printed["data"].as_str().unwrap_or_default())
            .map_err(|error| Fault::Protocol(error.to_string()))?;
        let surroundings = &self.driver.surroundings;
        let path = surroundings
            .workspace
            .save_output(DOWNLOADS, name, |draft| std::fs::write(draft, &pdf))?;
        surroundings.tell(Happening::Saved(path.clone()));
        Ok(Progress::Saved { path, bytes: pdf.len() as u64 })
    }
}
