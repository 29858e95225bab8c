//! What `reins doctor` prints: the facts that the app's set-up shows.

use std::path::PathBuf;

use reins_browser::Chrome;
use reins_desktop::readiness::{self, Finding, KeySource};
use reins_protocol::{CheckState, ChromeState};
use reins_session::Services;
use serde::Serialize;

use crate::{Supervisor, Trial};

#[derive(Serialize)]
pub struct Fact {
    pub name: String,
    pub ok: bool,
    pub detail: String,
}

fn fact(name: &str, finding: Result<String, impl ToString>) -> Fact {
    Fact {
        name: name.into(),
        ok: finding.is_ok(),
        detail: finding.unwrap_or_else(|error| error.to_string()),
    }
}

pub async fn examine_model(supervisor: &Supervisor) -> Fact {
    let trial = async { supervisor.try_model(&supervisor.workplace().model()?, None).await };
    let words = |Trial { time, takes_pictures }| {
        let pictures = if takes_pictures { "and pictures" } else { "but no pictures" };
        format!("It answered in {} ms, and takes tools {pictures}.", time.as_millis())
    };
    fact("Model test", trial.await.map(words))
}

/// It blocks, connects to no browser or model, and prompts nobody.
pub fn examine(supervisor: &Supervisor) -> Vec<Fact> {
    let Services { browsers, local_models, hold, .. } = &*supervisor.services;
    let store = &supervisor.workplace().config;
    let config = store.current();
    let shown = |path: PathBuf| path.display().to_string();
    let mut facts = vec![fact("Config", config.clone().map(|_| shown(store.user_file().into())))];
    if let Ok(config) = &config {
        let choice = config.model_in_force();
        let model = choice.as_ref().map(|it| format!("{} at {}", it.model, it.provider_name()));
        let program = reins_browser::find_program(config.browser.program().as_deref());
        facts.extend([fact("Model", model), fact("Isolated browser", program.map(shown))]);
        if choice.is_ok_and(|choice| choice.provider.is_none()) {
            let missing = "It is not installed. Use /setup model in the app.";
            facts.push(fact(
                "llama-server",
                local_models.server_program().map(shown).ok_or(missing),
            ));
        }
    }
    facts.push(fact("Your browser", state_of(&browsers.chrome())));

    let desktop = readiness::check();
    let ok = desktop.obstacle().is_none();
    facts.push(Fact { name: "Desktop".into(), ok, detail: desktop.system.into() });
    for Finding { name, state, detail } in [desktop.screen, desktop.input, desktop.inspect] {
        facts.push(Fact { name: name.into(), ok: state == CheckState::Ready, detail });
    }
    if let Ok(config) = &config {
        let key = match desktop.key {
            KeySource::Reins => Ok(format!("{}, while the app is open.", config.shortcut)),
            KeySource::User => Err(
                "Bind one to `reins take-back` in your desktop's settings, and test it in the app.",
            ),
            KeySource::Nobody => Err("There is no display to hear a key on."),
        };
        facts.push(fact("Take-back key", key));
    }
    if hold.is_on() {
        let held = "Nothing runs until you resume, in the app or with `reins resume`.";
        facts.push(fact("Taken back", Err(held)));
    }
    facts
}

fn state_of(
    chrome @ Chrome { name, version, settings_address, .. }: &Chrome,
) -> Result<String, String> {
    Err(match chrome.presence {
        ChromeState::Missing => "None was found.".into(),
        ChromeState::TooOld => format!("{name} {version} is too old to attach to."),
        ChromeState::Closed => format!("{name} is not running."),
        ChromeState::Unreadable => chrome.how_to_allow(),
        ChromeState::DebuggingOff => {
            format!("Remote debugging is off. Turn it on at {settings_address}.")
        }
        _ => return Ok(format!("{name} is ready.")),
    })
}
