//! `tools.subagents`.

use std::num::NonZeroU32;

use reins_policy::Level;

use crate::file::SubagentSection;

#[derive(Debug, Clone, PartialEq)]
pub struct SubagentConfig {
    pub level: Level,
    pub model: Option<String>,
    pub per_pane: u32,
    pub per_process: u32,
    pub timeout_secs: u32,
    pub max_timeout_secs: u32,
    pub question_timeout_secs: u32,
    pub max_calls: u32,
}

impl Default for SubagentConfig {
    fn default() -> Self {
        Self {
            level: Level::C3,
            model: None,
            per_pane: 4,
            per_process: 12,
            timeout_secs: 600,
            max_timeout_secs: 1800,
            question_timeout_secs: 300,
            max_calls: 100,
        }
    }
}

impl SubagentConfig {
    pub(crate) fn of_user(file: SubagentSection) -> Self {
        let mut config = Self::default();
        for (_, limit, given) in config.limits(&file) {
            *limit = given.map_or(*limit, Into::into);
        }
        config.level = file.capability_level.map_or(config.level, |level| level.0);
        config.model =
            file.default_model.map(|id| id.trim().into()).filter(|id: &String| !id.is_empty());
        config
    }

    /// Returns each key, and whether it would have loosened something.
    pub(crate) fn tighten(&mut self, file: SubagentSection) -> Vec<(&'static str, bool)> {
        let level = file.capability_level.as_ref().map_or(self.level, |level| level.0);
        let mut keys = vec![
            ("capabilityLevel", level > self.level),
            ("defaultModel", file.default_model.is_some()),
        ];
        self.level = self.level.min(level);
        for (key, limit, given) in self.limits(&file) {
            let given = given.map_or(*limit, Into::into);
            keys.push((key, given > *limit));
            *limit = given.min(*limit);
        }
        keys
    }

    fn limits(
        &mut self,
        file: &SubagentSection,
    ) -> [(&'static str, &mut u32, Option<NonZeroU32>); 6] {
        [
            ("maxConcurrentPerPane", &mut self.per_pane, file.max_concurrent_per_pane),
            ("maxConcurrentPerProcess", &mut self.per_process, file.max_concurrent_per_process),
            ("defaultTimeoutSecs", &mut self.timeout_secs, file.default_timeout_secs),
            ("maxTimeoutSecs", &mut self.max_timeout_secs, file.max_timeout_secs),
            (
                "defaultEscalationTimeoutSecs",
                &mut self.question_timeout_secs,
                file.default_escalation_timeout_secs,
            ),
            ("maxToolCalls", &mut self.max_calls, file.max_tool_calls),
        ]
    }
}
