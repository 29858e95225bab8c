//! Listing and selecting the tabs that Reins has.

use reins_page::{Done, Observation, Report, Standing};

use crate::{Browser, Fault, Result, TabCall};

pub(super) async fn select(call: &TabCall) -> Result<Report> {
    call.driver.select_tab(call.tab)?;
    call.with_tab(|tab| tab.shown.clear())?;
    let loaded = call.wait_for_load().await.map(|_| Vec::new());
    call.report(vec![Done::SelectedTab(call.tab)], loaded).await
}

pub(super) async fn list(browser: &Browser) -> Observation {
    match described(browser).await {
        Ok(tabs) => Observation { tabs, ..Observation::default() },
        Err(fault) => Observation { notices: vec![fault.to_string()], ..Observation::default() },
    }
}

async fn described(browser: &Browser) -> Result<Vec<reins_page::Tab>> {
    let driver = browser.running().await.map_err(|_| Fault::NoPage)?;
    let mut state = driver.state();
    state.check_connected()?;
    let current = state.current;
    let tabs = state.tabs.values_mut().map(|tab| {
        tab.untold = false;
        let is_selected = Some(tab.number) == current;
        driver.describe(tab, if is_selected { Standing::Selected } else { Standing::Other })
    });
    Some(tabs.collect::<Vec<_>>()).filter(|tabs| !tabs.is_empty()).ok_or(Fault::NoPage)
}
