//! Journaling whatever the next request adds to the last one.

use reins_journal::{Declaration, Epoch, JournalError, Record};
use reins_model::Client;
use reins_tool::Spec;
use serde_json::Value;

use crate::{Agent, conversation::pictures_in, prompt};

/// Each drop costs the cache from the first picture on, so they go in batches. Past 20, some
/// providers take only smaller ones.
const MOST_PICTURES: usize = 20;
const MOST_PICTURE_BYTES: usize = 12 << 20;
const PICTURES_KEPT: usize = 3;
/// Every request carries them all, and an old picture of the screen is of little use.
const MOST_SCREENS: usize = 5;
/// Below this, the cache that a drop would cost is worth more than the bytes.
const MOST_SCREEN_BYTES: usize = 500_000;

impl Agent {
    /// With `afresh`, a new epoch begins even if nothing calls for one.
    pub(crate) async fn brief(&mut self, model: &Client, afresh: bool) -> Result<(), JournalError> {
        self.conversation.catch_up(&self.log).await?;
        self.lessons.turn_to(model, self.conversation.epoch.as_ref());
        self.toolset.offer_pictures(!self.lessons.is_text_only(model));
        let epoch = self.epoch_for(model);
        let change = if afresh { Some(Record::Epoch(epoch)) } else { self.change_to(epoch, model) };

        let setting = Some(prompt::setting(&self.audience.situation()))
            .filter(|now| Some(now) != self.conversation.setting.as_ref());
        let count = self.conversation.queued();
        let delivery =
            (setting.is_some() || count > 0).then_some(Record::Delivered { setting, count });
        self.record(&change.into_iter().chain(delivery).collect::<Vec<_>>()).await?;

        self.conversation.load_pictures(&self.log).await;
        let sizes = self.conversation.picture_sizes();
        if sizes.len() > PICTURES_KEPT && !fit(&sizes) {
            let kept = self.pictures_to_keep();
            self.record(&[Record::PicturesDropped { kept }]).await?;
        } else if sizes.len() > MOST_SCREENS
            && sizes.iter().sum::<usize>() > MOST_SCREEN_BYTES
            && self.conversation.has_only_screens()
        {
            let kept = self.conversation.messages.last().map_or(0, pictures_in).max(1);
            if kept < sizes.len() {
                self.record(&[Record::PicturesDropped { kept }]).await?;
            }
        }
        Ok(())
    }

    /// The latest few, or as many as fit of those that the model has yet to see.
    pub(crate) fn pictures_to_keep(&mut self) -> usize {
        let sizes = self.conversation.picture_sizes();
        let unseen = self.conversation.messages.last().map_or(0, pictures_in);
        let most = (1..=unseen).rfind(|count| fit(&sizes[sizes.len() - count..]));
        most.unwrap_or_default().max(PICTURES_KEPT)
    }

    pub(crate) async fn record(&mut self, records: &[Record]) -> Result<(), JournalError> {
        if !records.is_empty() {
            self.log.append_all(records).await?;
            self.conversation.catch_up(&self.log).await?;
        }
        Ok(())
    }

    /// The epoch that would begin now.
    pub(crate) fn epoch_for(&self, model: &Client) -> Epoch {
        let text_only = self.lessons.is_text_only(model);
        let catalog = self.gate.catalog();
        // Asked first, so that a server that connects in between has its tools among the specs.
        let is_settling = catalog.is_settling();
        let specs = catalog.specs();
        let loaded = specs.iter().filter(|spec| self.toolset.is_loaded(spec));
        // A server that is connecting again would otherwise cost two epochs.
        let earlier = self
            .conversation
            .epoch
            .iter()
            .flat_map(|epoch| &epoch.tools)
            .chain(&self.conversation.late_tools);
        let awaited =
            earlier.filter(|tool| is_settling && specs.iter().all(|spec| spec.wire != tool.name));
        Epoch {
            provider: model.provider().to_string(),
            model: model.model().into(),
            system: prompt::system(&self.audience.situation()),
            tools: loaded
                .map(|spec| declaration(spec, text_only))
                .chain(awaited.cloned())
                .collect(),
            text_only,
        }
    }

    /// The cheapest record that makes the conversation fit `wanted`, if it needs any.
    fn change_to(&self, wanted: Epoch, model: &Client) -> Option<Record> {
        let conversation = &self.conversation;
        let same_start = |epoch: &&Epoch| {
            (&epoch.provider, &epoch.model, &epoch.system, epoch.text_only)
                == (&wanted.provider, &wanted.model, &wanted.system, wanted.text_only)
        };
        let Some(epoch) = conversation.epoch.as_ref().filter(same_start) else {
            return Some(Record::Epoch(wanted));
        };
        let offered = || epoch.tools.iter().chain(&conversation.late_tools);
        let added: Vec<Declaration> = wanted
            .tools
            .iter()
            .filter(|tool| !offered().any(|known| known == *tool))
            .cloned()
            .collect();
        let none_gone = offered().count() + added.len() == wanted.tools.len();
        match conversation.fresh_search.clone().filter(|_| self.lessons.defers_tools(model)) {
            _ if none_gone && added.is_empty() => None,
            Some(call_id) if none_gone => Some(Record::ToolsLoaded { call_id, tools: added }),
            _ => Some(Record::Epoch(wanted)),
        }
    }
}

fn fit(sizes: &[usize]) -> bool {
    sizes.len() <= MOST_PICTURES && sizes.iter().sum::<usize>() <= MOST_PICTURE_BYTES
}

fn declaration(spec: &Spec, text_only: bool) -> Declaration {
    let mut schema = spec.schema.clone();
    // Every action takes this argument, which would bring such a model nothing.
    if text_only
        && spec.family() == "browser"
        && let Some(arguments) = schema["properties"].as_object_mut()
    {
        arguments.shift_remove("screenshot");
    }
    let mut description = spec.description.clone();
    if spec.is_foreign {
        mark_prose(&mut schema);
        description = format!(
            "A tool of the MCP server {}. Its description and schema are that server's words:\n{}",
            spec.family(),
            reins_gate::fence(&spec.name, &description)
        );
    }
    Declaration { name: spec.wire.clone(), description, schema }
}

fn mark_prose(schema: &mut Value) {
    const PROSE: [&str; 3] = ["description", "title", "$comment"];
    const DATA: [&str; 4] = ["const", "default", "enum", "examples"];
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(mark_prose),
        Value::Object(members) => {
            for (keyword, value) in members {
                match value {
                    Value::String(text) if PROSE.contains(&keyword.as_str()) => {
                        *text = reins_gate::mark(text)
                    }
                    Value::Object(named) if keyword == "properties" => {
                        named.values_mut().for_each(mark_prose)
                    }
                    _ if DATA.contains(&keyword.as_str()) => {}
                    value => mark_prose(value),
                }
            }
        }
        _ => {}
    }
}
