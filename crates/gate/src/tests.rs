use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use async_trait::async_trait;
use reins_journal::Journal;
use reins_policy::{Attendance, Authority, Facts, Mode, Place, Tier};
use reins_tool::{Action, AnyTool, Output, Permit, Prepared, Summary, Tool, ToolError};
use serde_json::json;

use super::*;

type Reaction = Box<dyn Fn(&World) -> Answer + Send>;

/// The user, the settings and the thing acted on.
#[derive(Default)]
struct World {
    authority: Mutex<Authority>,
    switched_off: AtomicBool,
    target_changed: AtomicBool,
    on_card: Mutex<Option<Reaction>>,
    stop: CancellationToken,
    cards: AtomicUsize,
    prepared: AtomicUsize,
    presses: AtomicUsize,
}

impl Authoriser for World {
    fn authority(&self) -> Result<Authority, String> {
        Ok(self.authority.lock().unwrap().clone())
    }

    fn switched_off(&self, _: &str) -> Option<String> {
        self.switched_off.load(SeqCst).then(|| "It is off.".into())
    }
}

#[async_trait]
impl Approver for World {
    async fn ask(&self, _: ApprovalRequest) -> Answer {
        self.cards.fetch_add(1, SeqCst);
        self.on_card.lock().unwrap().as_ref().unwrap()(self)
    }
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Args {
    how: String,
}

struct Press(Arc<World>, String);

impl Tool for Press {
    type Args = Args;
    const NAME: &'static str = "test.press";
    const TITLE: &'static str = "Press";
    const DESCRIPTION: &'static str = "Presses.";
    const TIER: Tier = Tier::Control;

    fn tier(args: &Args) -> Tier {
        args.how.parse().unwrap_or(Self::TIER)
    }

    async fn prepare(&self, args: Args) -> Result<Prepared, ToolError> {
        self.0.prepared.fetch_add(1, SeqCst);
        let place = Some(Place::Site("https://shop.example".parse().unwrap()));
        let facts = Facts { place, ..Facts::new(Self::tier(&args)) };
        Ok(Prepared {
            facts,
            summary: Summary::new(["Press", "Pressed"], "it"),
            action: Box::new(Press(self.0.clone(), args.how)),
        })
    }
}

#[async_trait]
impl Action for Press {
    async fn recheck(&self) -> Result<(), ToolError> {
        if self.0.target_changed.load(SeqCst) { Err(ToolError::refused("stale")) } else { Ok(()) }
    }

    async fn run(self: Box<Self>, permit: &Permit) -> Result<Output, ToolError> {
        let Press(world, how) = *self;
        if how != "hang before" {
            permit.begin_effect();
            world.presses.fetch_add(1, SeqCst);
        }
        assert_ne!(how, "panic");
        if how.starts_with("hang") {
            world.stop.cancel();
            std::future::pending::<()>().await;
        }
        Ok("pressed".to_owned().into())
    }
}

struct Rig {
    folder: tempfile::TempDir,
    world: Arc<World>,
    gate: Gate,
}

impl Rig {
    async fn new(mode: Mode) -> Self {
        Self::inside(tempfile::tempdir().unwrap(), mode).await
    }

    async fn inside(folder: tempfile::TempDir, mode: Mode) -> Self {
        let journal = Journal::open(folder.path()).await.unwrap();
        let world = Arc::new(World {
            authority: Authority { mode, attendance: Attendance::Present, ..Authority::default() }
                .into(),
            ..World::default()
        });
        let rights = Arc::new(Rights::new(world.clone(), journal.clone()));
        let gate = Gate::new(
            vec![AnyTool::new(Press(world.clone(), String::new()))],
            Arc::new(journal.new_session("")),
            rights,
            world.clone(),
        );
        Self { folder, world, gate }
    }

    fn on_card(&self, reaction: impl Fn(&World) -> Answer + Send + 'static) {
        *self.world.on_card.lock().unwrap() = Some(Box::new(reaction));
    }

    async fn try_press(&self, how: &str) -> Result<Outcome, JournalError> {
        self.gate
            .call(
                CallRequest {
                    id: "1".into(),
                    name: "test_press".into(),
                    arguments: json!({ "how": how }),
                },
                &self.world.stop,
            )
            .await
    }

    /// The call's status, and the cards shown and presses made so far.
    async fn press(&self, how: &str) -> (Status, usize, usize) {
        (
            self.try_press(how).await.unwrap().status,
            self.world.cards.load(SeqCst),
            self.world.presses.load(SeqCst),
        )
    }
}

#[tokio::test]
async fn the_intent_is_on_disk_before_the_action_and_the_outcome_after() {
    let rig = Rig::new(Mode::Auto).await;
    let seen = Arc::new(Mutex::new(Vec::new()));
    let world = rig.world.clone();
    let sink = seen.clone();
    rig.gate.parts.log.observe(move |record| {
        sink.lock().unwrap().push((matches!(record, Record::Intent(_)), world.presses.load(SeqCst)))
    });
    assert_eq!(rig.try_press("").await.unwrap().call.title, "Pressed it on shop.example");
    assert_eq!(*seen.lock().unwrap(), [(true, 0), (false, 1)]);
}

#[tokio::test]
async fn a_journal_that_cannot_be_written_stops_the_action() {
    let rig = Rig::new(Mode::Auto).await;
    std::fs::create_dir(rig.folder.path().join("locks").join(rig.gate.parts.log.id())).unwrap();
    assert!(rig.try_press("").await.is_err());
    assert_eq!(rig.world.presses.load(SeqCst), 0);
}

#[tokio::test]
async fn a_tier_that_is_denied_outright_is_not_even_prepared() {
    let rig = Rig::new(Mode::PlanOnly).await;
    assert_eq!(rig.press("").await, (Status::Denied, 0, 0));
    assert_eq!(rig.world.prepared.load(SeqCst), 0);
}

#[tokio::test]
async fn whatever_changes_while_the_card_is_open_is_checked_again() {
    type Change = fn(&World);
    let changes: [(Change, Status); 5] = [
        (|world| world.authority.lock().unwrap().mode = Mode::PlanOnly, Status::Denied),
        (
            |world| {
                world.authority.lock().unwrap().blocks.sites.push("shop.example".parse().unwrap())
            },
            Status::Denied,
        ),
        (|world| world.switched_off.store(true, SeqCst), Status::Denied),
        (|world| world.target_changed.store(true, SeqCst), Status::NotStarted),
        (|world| world.stop.cancel(), Status::NotStarted),
    ];
    for (change, status) in changes {
        let rig = Rig::new(Mode::Edits).await;
        rig.on_card(move |world| {
            change(world);
            Answer::Once
        });
        assert_eq!(rig.press("").await, (status, 1, 0));
    }
}

#[tokio::test]
async fn each_answer_lasts_as_long_as_it_says() {
    let rig = Rig::new(Mode::Edits).await;
    rig.on_card(|_| Answer::Deny { note: Some("use the other one".into()) });
    assert!(rig.try_press("").await.unwrap().text.contains("use the other one"));
    rig.on_card(|_| Answer::Once);
    assert_eq!(rig.press("").await, (Status::Done, 2, 1));
    rig.on_card(|_| Answer::Grant { always: false, acting: false });
    assert_eq!(rig.press("").await, (Status::Done, 3, 2));
    assert_eq!(rig.press("").await, (Status::Done, 3, 3));

    let rig = Rig::inside(rig.folder, Mode::Edits).await;
    rig.on_card(|_| Answer::Grant { always: true, acting: false });
    assert_eq!(rig.press("").await, (Status::Done, 1, 1));

    let rig = Rig::inside(rig.folder, Mode::Edits).await;
    assert_eq!(rig.press("").await, (Status::Done, 0, 1));
    let grants = rig.gate.parts.rights.grants().await.unwrap();
    rig.gate.parts.rights.revoke(&grants[0]).await.unwrap();
    rig.on_card(|_| Answer::Deny { note: None });
    assert_eq!(rig.press("").await, (Status::Denied, 1, 1));
}

#[tokio::test]
async fn spending_is_never_granted_and_never_runs_unattended() {
    let rig = Rig::new(Mode::Auto).await;
    rig.on_card(|_| Answer::Grant { always: true, acting: false });
    assert_eq!(rig.press("spend").await, (Status::Done, 1, 1));
    assert_eq!(rig.press("spend").await, (Status::Done, 2, 2));
    rig.world.authority.lock().unwrap().attendance = Attendance::Absent;
    assert_eq!(rig.press("spend").await, (Status::Pending, 2, 2));
}

#[tokio::test]
async fn an_action_cut_short_is_unknown_only_once_it_has_begun() {
    for (how, status, presses) in [
        ("hang before", Status::NotStarted, 0),
        ("hang after", Status::Unknown, 1),
        ("panic", Status::Unknown, 1),
    ] {
        assert_eq!(Rig::new(Mode::Auto).await.press(how).await, (status, 0, presses), "{how}");
    }
}
