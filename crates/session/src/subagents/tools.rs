//! The `agent.*` tools by which a parent and its subagents work together.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use reins_host::Error;
use reins_journal::Record;
use reins_policy::{Facts, Level, Tier};
use reins_protocol::SubagentState;
use reins_tool::{AnyTool, Permit, Prepared, Summary, Tool, ToolError, shorten};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Order,
    roster::{self, Member},
};
use crate::{Session, conversation::check_message, news::handle_of, shown::subagent_name};

const DEFAULT_WAIT_SECS: u32 = 600;
const LISTED: usize = 60;

pub fn parents_tools(session: &Weak<Session>) -> Vec<AnyTool> {
    vec![
        AnyTool::new(Spawn(session.clone())),
        AnyTool::new(List(session.clone())),
        AnyTool::new(Wait(session.clone())),
        AnyTool::new(Message(session.clone())),
        AnyTool::new(Cancel(session.clone())),
    ]
}

pub fn subagents_tools(session: &Weak<Session>) -> Vec<AnyTool> {
    vec![AnyTool::new(AskParent(session.clone()))]
}

fn held(session: &Weak<Session>) -> Result<Arc<Session>, ToolError> {
    session.upgrade().ok_or_else(|| ToolError::refused("The session is closed."))
}

fn prepared<F>(
    summary: Summary,
    body: impl FnOnce(Permit) -> F + Send + Sync + 'static,
) -> Result<Prepared, ToolError>
where
    F: Future<Output = Result<String, ToolError>> + Send + 'static,
{
    Ok(Prepared::simple(Facts::new(Tier::Read), summary, async |permit| {
        Ok(body(permit).await?.into())
    }))
}

/// For work that writes to the journal, which must not be left half done when Stop drops the call.
async fn to_the_end<T: Send + 'static>(
    permit: &Permit,
    work: impl Future<Output = reins_host::Result<T>> + Send + 'static,
) -> Result<T, ToolError> {
    permit.begin_effect();
    Ok(tokio::spawn(work).await.map_err(Error::bug)??)
}

async fn members(session: &Session) -> Result<Vec<Member>, ToolError> {
    Ok(roster::members(session.log.journal(), session.id(), Some(session)).await?)
}

async fn member(session: &Session, id: &str) -> Result<Member, ToolError> {
    let is_it = |member: &Member| handle_of(member.number) == id.trim() || member.view.id == id;
    let found = members(session).await?.into_iter().find(is_it);
    found.ok_or_else(|| {
        ToolError::refused(format!(
            "There is no subagent {:?}. agent_list shows them.",
            shorten(id, 40)
        ))
    })
}

async fn live_subagent(session: &Session, id: &str) -> Result<(Arc<Session>, String), ToolError> {
    let member = member(session, id).await?;
    let live = session.live_subagent(&member.view.id).filter(|_| member.is_live());
    let live = live
        .ok_or_else(|| ToolError::refused(format!("That subagent has ended. {}", member.line())))?;
    Ok((live, subagent_name(member.number)))
}

fn listing(members: &[Member]) -> String {
    let left_out = members.len().saturating_sub(LISTED);
    let note = (left_out > 0).then(|| format!("({left_out} earlier ones were left out.)"));
    let lines: Vec<_> =
        note.into_iter().chain(members[left_out..].iter().map(Member::line)).collect();
    if lines.is_empty() { "There are no subagents.".into() } else { lines.join("\n") }
}

struct Spawn(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SpawnArgs {
    /// The whole task. It sees nothing of this conversation.
    goal: String,
    /// The most it may do: c0 read files, c1 also fetch, c2 also change files, c3 also use MCP tools.
    #[schemars(extend("enum" = Level::ALL.map(Level::name)))]
    level: Option<String>,
    /// Another model of the same provider.
    model: Option<String>,
    timeout_secs: Option<u32>,
}

impl Tool for Spawn {
    type Args = SpawnArgs;
    const NAME: &'static str = "agent.spawn";
    const TITLE: &'static str = "Start a subagent";
    const DESCRIPTION: &'static str = "Starts a subagent, which works on a goal in the background, in parallel, with files and fetch but no browser. Its answer comes to you as a message by itself.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Self::Args) -> Result<Prepared, ToolError> {
        let session = held(&self.0)?;
        let level = args.level.map(|level| level.parse::<Level>());
        let order = Order {
            level: level.transpose().map_err(Error::from)?,
            model: args
                .model
                .map(|model| shorten(model.trim(), 200))
                .filter(|model| !model.is_empty()),
            timeout_secs: args.timeout_secs.filter(|seconds| *seconds > 0),
            goal: args.goal,
            from_user: false,
        };
        check_message(&order.goal)?;
        let object = format!("a subagent: “{}”", shorten(&order.goal, 80));
        let summary = Summary::new(["Start", "Started"], object);
        prepared(summary, async move |permit| {
            let stop_all = session.stop_all_of_run();
            let subagent =
                to_the_end(&permit, async move { session.spawn(order, stop_all).await }).await?;
            let link = subagent.link();
            let given = &subagent.link().assignment;
            Ok(format!(
                "{} {}, at level {}, with {} s. Go on with other work, end your turn, or call agent_wait.",
                handle_of(given.number),
                if link.is_queued() { "is queued" } else { "has started" },
                given.level,
                given.timeout_secs
            ))
        })
    }
}

struct List(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListArgs {}

impl Tool for List {
    type Args = ListArgs;
    const NAME: &'static str = "agent.list";
    const TITLE: &'static str = "List the subagents";
    const DESCRIPTION: &'static str = "Lists your subagents and how far each has got.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, _: Self::Args) -> Result<Prepared, ToolError> {
        let session = held(&self.0)?;
        prepared(Summary::new(["List", "Listed"], "the subagents"), async move |_| {
            Ok(listing(&members(&session).await?))
        })
    }
}

struct Wait(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct WaitArgs {
    /// Such as a1. The default is all of them.
    id: Option<String>,
    timeout_secs: Option<u32>,
}

impl Tool for Wait {
    type Args = WaitArgs;
    const NAME: &'static str = "agent.wait";
    const TITLE: &'static str = "Wait for subagents";
    const DESCRIPTION: &'static str = "Waits until subagents have ended or one asks you something. Their answers follow the result.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Self::Args) -> Result<Prepared, ToolError> {
        let session = held(&self.0)?;
        let only = match args.id.filter(|id| !id.is_empty()) {
            Some(id) => Some(member(&session, &id).await?.number),
            None => None,
        };
        let limit = Duration::from_secs(args.timeout_secs.unwrap_or(DEFAULT_WAIT_SECS).into());
        let whom = only.map_or("the subagents".into(), subagent_name);
        prepared(Summary::new(["Wait", "Waited"], format!("for {whom}")), async move |_| {
            let waited = tokio::time::timeout(limit, wait(&session, only)).await;
            let outcome =
                waited.unwrap_or(Ok("The wait ran out. They go on in the background."))?;
            Ok(format!("{outcome}\n{}", listing(&members(&session).await?)))
        })
    }
}

async fn wait(session: &Session, only: Option<usize>) -> Result<&'static str, ToolError> {
    let mut changes = session.changes.subscribe();
    loop {
        let members = members(session).await?;
        if members.iter().any(|member| member.view.state == SubagentState::Asking) {
            return Ok("A subagent has a question for you.");
        }
        let is_awaited = |member: &Member| only.is_none_or(|only| only == member.number);
        if !members.iter().any(|member| member.is_live() && is_awaited(member)) {
            return Ok("The wait is over. Any answer that you have not seen follows.");
        }
        if session.feed.read(|transcript| transcript.has_queued_message()) {
            return Ok("The user sent a message, which follows.");
        }
        let _ = changes.changed().await;
    }
}

struct Message(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MessageArgs {
    id: String,
    text: String,
}

impl Tool for Message {
    type Args = MessageArgs;
    const NAME: &'static str = "agent.message";
    const TITLE: &'static str = "Message a subagent";
    const DESCRIPTION: &'static str =
        "Sends a running subagent more instructions, or the answer to its question.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Self::Args) -> Result<Prepared, ToolError> {
        check_message(&args.text)?;
        let (subagent, name) = live_subagent(&*held(&self.0)?, &args.id).await?;
        let summary =
            Summary::new(["Tell", "Told"], format!("{name}: “{}”", shorten(&args.text, 80)));
        prepared(summary, async move |permit| {
            let message = Record::FromParent { text: args.text };
            match to_the_end(&permit, async move { subagent.steer(&message).await }).await? {
                true => Ok("It has the message.".into()),
                false => Err(ToolError::failed("It ended before the message reached it.")),
            }
        })
    }
}

struct Cancel(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CancelArgs {
    id: String,
}

impl Tool for Cancel {
    type Args = CancelArgs;
    const NAME: &'static str = "agent.cancel";
    const TITLE: &'static str = "Cancel a subagent";
    const DESCRIPTION: &'static str = "Stops a subagent. What it has done stays done.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Self::Args) -> Result<Prepared, ToolError> {
        let session = held(&self.0)?;
        let (subagent, name) = live_subagent(&session, &args.id).await?;
        prepared(Summary::new(["Cancel", "Cancelled"], name), async move |permit| {
            permit.begin_effect();
            subagent.stop_run(None);
            subagent.ending().await;
            Ok(member(&session, &args.id).await?.line())
        })
    }
}

struct AskParent(Weak<Session>);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AskParentArgs {
    question: String,
}

impl Tool for AskParent {
    type Args = AskParentArgs;
    const NAME: &'static str = "agent.ask_parent";
    const TITLE: &'static str = "Ask the parent agent";
    const DESCRIPTION: &'static str = "Asks your parent agent a question, and waits a limited time for the answer. Only a subagent has it.";
    const CORE: bool = true;
    const TIER: Tier = Tier::Read;

    async fn prepare(&self, args: Self::Args) -> Result<Prepared, ToolError> {
        check_message(&args.question)?;
        let session = held(&self.0)?;
        let object = format!("the parent agent: “{}”", shorten(&args.question, 80));
        let summary = Summary::new(["Ask", "Asked"], object);
        prepared(summary, async move |_| {
            Ok(match session.link().ask(&session, &args.question).await? {
                (true, _) => "The answer is in the message that follows.".into(),
                (false, seconds) => format!(
                    "No answer came in {seconds} s. Go on if you safely can without one, and say in your answer what was unclear."
                ),
            })
        })
    }
}
