//! `agent.ask_user`: a question, or a hand-over of the browser.

use std::sync::Arc;

use async_trait::async_trait;
use reins_policy::{Facts, Tier};
use reins_tool::{Prepared, Summary, Tool, ToolError, refuse, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

const MAX_QUESTION_CHARS: usize = 2000;

/// Whoever can put a question to the user.
#[async_trait]
pub trait Asker: Send + Sync {
    /// Waits for as long as the user takes, or until the future is dropped.
    async fn ask(&self, question: String, hand_over: bool) -> Result<Response, ToolError>;
}

pub enum Response {
    /// It is in the journal as the user's own message, which a fenced result could not be.
    Message,
    HandedBack,
}

pub struct AskUser(pub Arc<dyn Asker>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    question: String,
    /// Gives the user the tab, to sign in or solve a check.
    #[serde(default)]
    hand_over: bool,
}

impl Tool for AskUser {
    type Args = Args;
    const NAME: &'static str = "agent.ask_user";
    const TITLE: &'static str = "Ask you";
    const DESCRIPTION: &'static str =
        "Asks the user a question. Never ask for a password: use handOver.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, Args { question, hand_over }: Args) -> Result<Prepared, ToolError> {
        if question.trim().is_empty() || question.chars().count() > MAX_QUESTION_CHARS {
            refuse!("Give a `question` of 1 to {MAX_QUESTION_CHARS} characters.");
        }
        let summary = match hand_over {
            true => Summary::new(["Hand", "Handed"], "the tab to you"),
            false => Summary::new(["Ask", "Asked"], format!("you: “{}”", shorten(&question, 120))),
        };
        // After a hand-over the browser is signed in as the user.
        let facts = Facts { reads_private: hand_over, ..Facts::new(Tier::Read) };
        let asker = self.0.clone();
        Ok(Prepared::simple(facts, summary, move |_| async move {
            let answer = match asker.ask(question, hand_over).await? {
                Response::Message => "The user answered in the message that follows.",
                Response::HandedBack => "The user handed the tab back.",
            };
            let advice = if hand_over { " Read the page to see where it now stands." } else { "" };
            Ok(format!("{answer}{advice}").into())
        }))
    }
}
