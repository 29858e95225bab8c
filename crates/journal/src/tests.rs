use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::*;

const FIRST: &str = include_str!("../migrations/001_sessions.sql");

fn user(text: &str) -> Record {
    Record::User { text: text.into() }
}

#[tokio::test]
async fn a_session_has_one_writer_and_is_an_orphan_only_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let (journal, other) =
        (Journal::open(folder.path()).await.unwrap(), Journal::open(folder.path()).await.unwrap());
    let log = journal.new_session("");
    assert_eq!(other.sessions().await.unwrap(), []);
    log.append_all(&[user(" Fill\n the  form "), Record::RunStarted]).await.unwrap();
    let id = log.id().to_owned();

    let info = other.session(&id).await.unwrap();
    assert_eq!((info.title.as_str(), info.status), ("Fill the form", SessionStatus::Running));
    assert!(matches!(other.take_session(&id).await, Err(JournalError::InUse(_))));
    assert!(matches!(other.delete_session(&id).await, Err(JournalError::InUse(_))));
    drop(log);
    assert_eq!(other.session(&id).await.unwrap().status, SessionStatus::Orphaned);
    assert!(matches!(other.take_session("../open").await, Err(JournalError::NoSuchSession(_))));
}

#[tokio::test]
async fn deleting_a_session_leaves_no_trace_and_spares_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let mut made = Vec::new();
    for text in ["a private matter", "something else"] {
        let log = journal.new_session("");
        log.append(user(text)).await.unwrap();
        made.push((log.id().to_owned(), log.store_image(vec![1, 2, 3]).await.unwrap()));
    }
    journal.delete_session(&made[0].0).await.unwrap();
    assert!(journal.image(&made[0].1).await.is_err());
    assert_eq!(journal.image(&made[1].1).await.unwrap(), [1, 2, 3]);
    assert!(journal.image(&format!("../images/{}", made[1].1)).await.is_err());
    let bytes = std::fs::read(open::database_file(folder.path())).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("something else") && !text.contains("a private matter"));
}

#[tokio::test]
async fn a_migration_is_backed_up_and_atomic_and_an_older_program_refuses_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let log = Journal::open_with(folder.path(), &[FIRST]).await.unwrap().new_session("");
    log.append(user("kept")).await.unwrap();
    let second = "CREATE TABLE later (x INTEGER)";

    assert!(Journal::open_with(folder.path(), &[FIRST, second, "not SQL"]).await.is_err());
    let migrated = Journal::open_with(folder.path(), &[FIRST, second]).await.unwrap();
    assert_eq!(migrated.records(log.id(), 0).await.unwrap(), [user("kept")]);
    assert!(matches!(
        Journal::open_with(folder.path(), &[FIRST]).await,
        Err(JournalError::Newer(_))
    ));

    let mut files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let backup = files.find(|path| path.to_string_lossy().ends_with(".backup.sqlite")).unwrap();
    let restored = tempfile::tempdir().unwrap();
    std::fs::copy(backup, open::database_file(restored.path())).unwrap();
    let old = Journal::open_with(restored.path(), &[FIRST]).await.unwrap();
    assert_eq!(old.records(log.id(), 0).await.unwrap(), [user("kept")]);
}

#[tokio::test]
async fn a_journal_of_the_first_schema_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let old = Journal::open_with(folder.path(), &[FIRST]).await.unwrap();
    let log = old.new_session("");
    log.append(user("kept")).await.unwrap();
    let grant = StoredGrant {
        kind: "site".into(),
        place: "https://shop.example".into(),
        scope: "control".into(),
    };
    old.add_grant(&grant).await.unwrap();

    let journal = Journal::open(folder.path()).await.unwrap();
    assert_eq!(journal.records(log.id(), 0).await.unwrap(), [user("kept")]);
    assert_eq!(journal.grants().await.unwrap(), [grant]);
    let file = SavedFile {
        path: "downloads/a.csv".into(),
        session_id: log.id().into(),
        bytes: 1,
        modified: 2,
    };
    journal.add_saved_file("/here", &file).await.unwrap();
    assert_eq!(journal.saved_files("/here").await.unwrap(), [file]);
    assert_eq!(journal.saved_files("/elsewhere").await.unwrap(), []);
}

#[tokio::test]
async fn a_record_cannot_be_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    journal.new_session("").append(user("said")).await.unwrap();
    let update = sqlx::query("UPDATE records SET body = '{}'")
        .execute(&mut *journal.connection.lock().await)
        .await;
    assert!(update.unwrap_err().to_string().contains("append-only"));
}

fn any_record() -> impl Strategy<Value = Record> {
    (0..4, any::<String>(), any::<f64>()).prop_map(|(kind, text, number)| {
        let call = Call {
            arguments: json!({ "z": number, "a": text }),
            title: text.clone(),
            ..Call::default()
        };
        match kind {
            0 => user(&format!("{text}\0'); DROP TABLE records; --")),
            1 => Record::Intent(call),
            2 => Record::Outcome(Outcome::new(call, Status::Unknown, text)),
            _ => Record::Reply {
                blocks: vec![Block::Opaque { block: call.arguments }],
                input_tokens: 1,
                output_tokens: 2,
            },
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn interleaved_sessions_read_back_exactly_after_reopening(appends in prop::collection::vec((0..3_usize, any_record()), 1..24)) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let folder = tempfile::tempdir().unwrap();
            let journal = Journal::open(folder.path()).await.unwrap();
            let logs = [(); 3].map(|()| journal.new_session(""));
            for (session, record) in &appends {
                logs[*session].append(record.clone()).await.unwrap();
            }
            let reopened = Journal::open(folder.path()).await.unwrap();
            for (session, log) in logs.iter().enumerate() {
                let expected: Vec<&Record> = appends.iter().filter(|(owner, _)| *owner == session).map(|(_, record)| record).collect();
                let actual = reopened.records(log.id(), 0).await.unwrap();
                assert_eq!(json!(actual).to_string(), json!(expected).to_string());
            }
        });
    }
}
