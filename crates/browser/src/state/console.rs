//! A tab's console errors.

use std::{collections::VecDeque, sync::LazyLock};

use regex::Regex;
use serde_json::Value;

use super::text;

const KEPT: usize = 50;

#[derive(Default)]
pub(crate) struct Console {
    pub errors: VecDeque<String>,
    /// How many of the latest no result has told of.
    pub untold: usize,
}

impl Console {
    /// Keeps only what no result has told of yet.
    pub(super) fn leave_page(&mut self) {
        self.errors.drain(..self.errors.len() - self.untold);
    }

    pub(super) fn hear(&mut self, params: &Value) {
        let thrown = &params["exceptionDetails"];
        let message = match params["args"].as_array() {
            Some(_) if params["type"] != "error" && params["type"] != "assert" => return,
            Some(args) => args.iter().map(describe).collect::<Vec<_>>().join(" "),
            None if thrown["exception"].is_object() => {
                format!("Uncaught {}", describe(&thrown["exception"]))
            }
            None => text(&thrown["text"]).into(),
        };
        if self.errors.len() == KEPT {
            self.errors.pop_front();
        }
        let message = reins_tool::shorten(&message, 2000);
        self.errors.push_back(reins_host::redact::data(&without_queries(
            message.lines().next().unwrap_or_default(),
        )));
        self.untold = (self.untold + 1).min(KEPT);
    }
}

fn describe(object: &Value) -> String {
    object["value"]
        .as_str()
        .or(object["description"].as_str())
        .map_or_else(|| object["value"].to_string(), Into::into)
}

/// Queries, fragments and passwords in addresses are where tokens travel.
pub(crate) fn without_queries(text: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"((?:https?|wss?)://)(?:[^/@ ]*@)?([^?# "']*)(?:[?#][^ "']*)?"#)
            .expect("the pattern is a constant")
    });
    ADDRESS.replace_all(text, "$1$2").into_owned()
}
