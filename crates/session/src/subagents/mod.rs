//! A session's subagents. Each is a [`Session`] of its own, with a link to its parent.

mod assigned;
mod roster;
mod tools;

use std::sync::{Arc, atomic::Ordering};

use assigned::AssignedConversation;
use reins_host::{Result, bail, locked};
use reins_journal::{Assignment, NewsKind, Record, SessionLog};
use reins_policy::Level;
use reins_protocol::Update;
use tokio_util::sync::CancellationToken;

use crate::{
    Caller, Launch, Permissions, Session, Sink, Transcript,
    conversation::{Conversation, check_message},
    session::ParentLink,
};

pub use roster::{members, progress};
pub use tools::{parents_tools, subagents_tools};

/// Answers wake a parent, which could otherwise start more for ever.
const MOST_UNPROMPTED: usize = 50;
const MOST_LIVE: usize = 50;

#[derive(Default)]
struct Order {
    pub goal: String,
    pub level: Option<Level>,
    pub model: Option<String>,
    pub timeout_secs: Option<u32>,
    pub from_user: bool,
}

/// Makes a subagent's own updates fit to send beside its parent's.
pub fn labelled(id: &str, sink: Sink) -> Sink {
    let id = id.to_owned();
    Arc::new(move |update| sink(Update::Subagent { id: id.clone(), update: Box::new(update) }))
}

impl Session {
    /// Follows each subagent that starts from now on.
    pub fn watch_subagents(&self, sink: Sink) {
        *locked(&self.subagents.sink) = Some(sink);
    }

    pub async fn spawn_for_user(self: &Arc<Self>, goal: String) -> Result<()> {
        self.spawn(Order { goal, from_user: true, ..Order::default() }, self.stop_all())
            .await
            .map(drop)
    }

    /// The future must not be dropped. The level and the time are held to the configured limits.
    async fn spawn(
        self: &Arc<Self>,
        order: Order,
        stop_all: CancellationToken,
    ) -> Result<Arc<Session>> {
        check_message(&order.goal)?;
        let _one_at_a_time = self.subagents.starting.lock().await;
        if !order.from_user
            && self.subagents.started_since_message.load(Ordering::Relaxed) >= MOST_UNPROMPTED
        {
            bail!(
                "{MOST_UNPROMPTED} subagents have been started since the user's last message, which is the limit. Report to the user."
            );
        }
        let config = self.permissions.subagent_config()?;
        let earlier = self.log.journal().subagents(self.id()).await?;
        let choice = self.permissions.workplace.model()?;
        // A second local model would not fit in memory, and a model may name no file.
        let other_model = order.model.or(config.model).filter(|_| choice.provider.is_some());
        let numbers =
            earlier.iter().filter_map(|stored| Some(stored.digest.assignment.as_ref()?.number));
        let assignment = Assignment {
            number: numbers.max().unwrap_or_default() + 1,
            level: order.level.map_or(config.level, |level| level.min(config.level)).to_string(),
            model: other_model.unwrap_or_else(|| self.feed.read(|shown| shown.model_at(&choice))),
            service: choice.origin(),
            timeout_secs: order
                .timeout_secs
                .unwrap_or(config.timeout_secs)
                .min(config.max_timeout_secs),
        };
        let subagent =
            self.subagent(self.log.new_subagent(), Transcript::default(), assignment.clone());
        let (goal, for_parent) = if order.from_user {
            self.restart_spending();
            let news = subagent.link().news(&subagent, NewsKind::Started, &order.goal, false);
            (
                Record::User { text: order.goal, attachments: Vec::new() },
                [vec![news], self.unstored()].concat(),
            )
        } else {
            (Record::FromParent { text: order.goal }, Vec::new())
        };
        self.set_to_work(&subagent, for_parent, vec![Record::Assigned(assignment), goal], stop_all)
            .await?;
        self.subagents.started_since_message.fetch_add(1, Ordering::Relaxed);
        Ok(subagent)
    }

    pub(crate) async fn resume_subagent(self: &Arc<Self>, id: &str, message: Record) -> Result<()> {
        let stop_all = self.stop_all();
        let _one_at_a_time = self.subagents.starting.lock().await;
        let subagent = self.take_subagent(id).await?;
        subagent.check_can_continue()?;
        self.set_to_work(&subagent, Vec::new(), vec![message], stop_all).await
    }

    /// One that is not live. If it was cut short and that is not on record yet, it now is.
    pub(crate) async fn take_subagent(self: &Arc<Self>, id: &str) -> Result<Arc<Session>> {
        if self.live_subagent(id).is_some() {
            bail!("That subagent is still running.");
        }
        let journal = self.log.journal();
        let log = journal.take_session(id).await?;
        let stored = journal.stored(id).await?;
        let assignment = stored
            .digest
            .assignment
            .clone()
            .filter(|_| stored.info.parent_id.as_deref() == Some(self.id()));
        let assignment = assignment.ok_or("That is not a subagent of this session.")?;
        let subagent = self.subagent(log, Transcript::latest(journal, &stored).await?, assignment);
        subagent.declare_orphaned().await?;
        Ok(subagent)
    }

    fn subagent(
        self: &Arc<Self>,
        log: SessionLog,
        transcript: Transcript,
        assignment: Assignment,
    ) -> Arc<Session> {
        let launch = Launch { caller: Caller::Subagent, ..self.permissions.launch.clone() };
        let mut permissions =
            Permissions::new(&self.services, launch, self.permissions.workplace.clone());
        let level = assignment.level.parse().unwrap_or(Level::C0);
        permissions.parent = Some((self.permissions.clone(), level));
        let link = ParentLink {
            parent: self.clone(),
            assignment,
            place: Default::default(),
            question: Default::default(),
        };
        Session::assemble(permissions, self.families, log, transcript, Some(link))
    }

    async fn set_to_work(
        &self,
        subagent: &Arc<Session>,
        for_parent: Vec<Record>,
        opening: Vec<Record>,
        stop_all: CancellationToken,
    ) -> Result<()> {
        self.services.hold.check()?;
        if self.live_subagents().len() >= MOST_LIVE {
            bail!(
                "This session has {MOST_LIVE} subagents running or queued, which is the limit. Wait for some to finish."
            );
        }
        self.recall().await?;
        let config = self.permissions.subagent_config()?;
        let join = || self.services.queue.join(self.id(), config.per_pane, config.per_process);
        subagent.link().place.get_or_init(join);
        opening.iter().for_each(|record| self.toolbox.rights.learn(record));
        if let Some(sink) = locked(&self.subagents.sink).clone() {
            subagent.feed.watch(Some(labelled(subagent.id(), sink)));
        }
        locked(&self.subagents.live).push(subagent.clone());
        let prepare = async {
            let conversation = Conversation::new(subagent, Some(config.max_calls)).await?;
            let seconds_left = subagent.link().assignment.timeout_secs;
            Ok(AssignedConversation { conversation, seconds_left })
        };
        let begun = subagent.begin(prepare, for_parent, opening, stop_all.clone()).await;
        begun.inspect_err(|_| self.dismiss(subagent))?;
        self.toolset.load_core(reins_agent::FAMILY);
        let subagent = subagent.clone();
        tokio::spawn(async move {
            subagent.ending().await;
            subagent.link().leave(&subagent, stop_all).await;
        });
        Ok(())
    }

    fn dismiss(&self, subagent: &Session) {
        locked(&self.subagents.live).retain(|other| other.id() != subagent.id());
        self.changes.send_replace(());
        self.services.changed.notify_one();
    }

    fn link(&self) -> &ParentLink {
        self.link.as_ref().expect("it is a subagent")
    }
}
