use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::*;

const FIRST: &str = include_str!("../migrations/006_first_release.sql");
const OLD: &str = "0123456789ab";

fn user(text: &str) -> Record {
    Record::User { text: text.into(), attachments: Vec::new() }
}

fn draft(session: Option<&str>, text: &str) -> crate::StoredDraft {
    crate::StoredDraft { session: session.map(Into::into), text: text.into(), ..Default::default() }
}

#[tokio::test]
async fn a_session_has_one_writer_and_is_an_orphan_only_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let other = Journal::open(folder.path()).await.unwrap();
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
    for text in ["a private xylophone", "something else"] {
        let log = journal.new_session("");
        let subagent = log.new_subagent();
        log.append_with(&[user(text)], &subagent, &[user(text)]).await.unwrap();
        journal.save_draft(draft(Some(log.id()), text)).await.unwrap();
        made.push((log.id().to_owned(), subagent.store_image(vec![1, 2, 3]).await.unwrap()));
    }
    assert_eq!(found(&journal, "xylophone").await.len(), 1);
    journal.delete_session(&made[0].0).await.unwrap();
    assert!(journal.image(&made[0].1).await.is_err());
    assert_eq!(journal.image(&made[1].1).await.unwrap(), [1, 2, 3]);
    assert!(journal.image(&format!("../images/{}", made[1].1)).await.is_err());
    let bytes = std::fs::read(database::database_file(folder.path())).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("something else") && !text.contains("ylophone"));
    assert_eq!(journal.sessions().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_large_session_leaves_no_trace_in_the_index_and_nor_does_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let mut ids = Vec::new();
    for (word, count) in [("xylophone", 450), ("quagmire", 1), ("keepsake", 60)] {
        let log = journal.new_session("");
        let records: Vec<Record> = (0..count).map(|at| user(&format!("{word} {at}"))).collect();
        log.append_all(&records).await.unwrap();
        ids.push(log.id().to_owned());
    }
    assert_eq!(found(&journal, "xylophone").await.len(), 1);
    for (id, trace) in ids.iter().zip(["ylophone", "uagmire"]) {
        journal.delete_session(id).await.unwrap();
        let bytes = std::fs::read(database::database_file(folder.path())).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(trace), "{trace}");
    }
    assert_eq!(found(&journal, "keepsake").await.len(), 1);
}

#[tokio::test]
async fn each_session_has_one_draft_and_so_has_the_one_not_begun() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let log = journal.new_session("");
    log.append(user("Hello")).await.unwrap();
    for (session, text) in
        [(None, "a"), (Some(log.id()), "b"), (None, "c"), (Some(log.id()), "d"), (Some(OLD), "e")]
    {
        journal.save_draft(draft(session, text)).await.unwrap();
    }
    assert_eq!(journal.drafts().await.unwrap(), [draft(None, "c"), draft(Some(log.id()), "d")]);
    journal.save_draft(draft(None, "")).await.unwrap();
    assert_eq!(journal.drafts().await.unwrap().len(), 1);
}

/// A session as the releases with these migrations stored it.
async fn released(folder: &std::path::Path, migrations: &[&'static str]) -> Journal {
    let journal = Journal::open_with(folder, migrations).await.unwrap();
    let session = sqlx::raw_sql(include_str!("../fixtures/session_v1.sql"));
    session.execute(&mut *journal.connection.lock().await).await.unwrap();
    journal
}

#[tokio::test]
async fn a_migration_is_backed_up_and_atomic_and_an_older_program_refuses_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let kept = released(folder.path(), &[FIRST]).await.records(OLD, 0).await.unwrap();
    assert_eq!(kept[0], user("Order the tea"));
    let second = "CREATE TABLE later (x INTEGER)";

    assert!(Journal::open_with(folder.path(), &[FIRST, second, "not SQL"]).await.is_err());
    let migrated = Journal::open_with(folder.path(), &[FIRST, second]).await.unwrap();
    assert_eq!(migrated.records(OLD, 0).await.unwrap(), kept);
    assert!(matches!(
        Journal::open_with(folder.path(), &[FIRST]).await,
        Err(JournalError::Newer(_))
    ));

    let mut files = std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let backup = files.find(|path| path.to_string_lossy().ends_with(".backup.sqlite")).unwrap();
    let restored = tempfile::tempdir().unwrap();
    std::fs::copy(backup, database::database_file(restored.path())).unwrap();
    let old = Journal::open_with(restored.path(), &[FIRST]).await.unwrap();
    assert_eq!(old.records(OLD, 0).await.unwrap(), kept);
}

#[tokio::test]
async fn a_deleted_session_leaves_the_backups_too() {
    let folder = tempfile::tempdir().unwrap();
    released(folder.path(), &[FIRST]).await.checkpoint().await.unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let [backup] = &open::backups(folder.path())[..] else { panic!("one backup") };
    let holds_it =
        || String::from_utf8_lossy(&std::fs::read(backup).unwrap()).contains("Order the tea");
    assert!(holds_it());
    std::fs::write(folder.path().join("journal.v1.0.backup.sqlite"), "").unwrap();
    journal.delete_session(OLD).await.unwrap();
    assert!(!holds_it());
}

#[tokio::test]
async fn a_journal_of_the_first_release_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let old = released(folder.path(), &[FIRST]).await;
    let grant = StoredGrant {
        kind: "site".into(),
        place: "https://shop.example".into(),
        scope: "control".into(),
    };
    old.add_grant(&grant).await.unwrap();

    let journal = Journal::open(folder.path()).await.unwrap();
    assert_eq!(journal.grants().await.unwrap(), [grant]);
    let Stored { info, digest } = journal.stored(OLD).await.unwrap();
    assert_eq!((info.title.as_str(), info.status), ("Order the tea", SessionStatus::Orphaned));
    assert_eq!((digest.records, digest.spent.input_tokens, digest.actions_done), (10, 250, 1));
    assert_eq!(digest.mode.as_deref(), Some("cautious"));
    assert_eq!(digest.under_way.as_deref(), Some("Click “Order” on shop.example"));
    assert_eq!(found(&journal, "tea").await, ["Order the [tea]"]);

    journal.take_session(OLD).await.unwrap().append(user("More")).await.unwrap();
    assert_eq!(journal.records(OLD, 10).await.unwrap(), [user("More")]);
    let file =
        SavedFile { path: "downloads/a.csv".into(), session_id: OLD.into(), bytes: 1, modified: 2 };
    journal.add_saved_file("/here", &file).await.unwrap();
    assert_eq!(journal.saved_files("/here").await.unwrap(), [file]);
    assert_eq!(journal.saved_files("/elsewhere").await.unwrap(), []);
}

/// Each excerpt, with its matches in brackets.
async fn found(journal: &Journal, query: &str) -> Vec<String> {
    let hits = journal.search(query, |record| {
        if let Record::User { text, .. } = record { Some(text.clone()) } else { None }
    });
    let marked = |(at, piece): (usize, &String)| {
        if at % 2 == 1 { format!("[{piece}]") } else { piece.clone() }
    };
    hits.await
        .unwrap()
        .iter()
        .map(|hit| hit.excerpt.iter().enumerate().map(marked).collect())
        .collect()
}

#[tokio::test]
async fn a_search_takes_words_as_people_type_them() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let log = journal.new_session("");
    log.append_all(&[user("First"), user("The Café bill, AND \"more\"")]).await.unwrap();
    assert_eq!(found(&journal, "BILL cafe").await, ["The [Café] [bill], AND \"more\""]);
    assert_eq!(found(&journal, "the caf").await, ["[The] [Café] bill, AND \"more\""]);
    for query in ["\"more", "AND", "(bill*", "-bill", "bill\0"] {
        assert_eq!(found(&journal, query).await.len(), 1, "{query}");
    }
    for query in ["", "\" *", "bill OR tea", "text:bill", "NEAR(bill"] {
        assert_eq!(found(&journal, query).await.len(), 0, "{query}");
    }

    log.append_with(&[user("Next")], &log.new_subagent(), &[user("十月の請求書を送る")])
        .await
        .unwrap();
    assert_eq!(found(&journal, "請求書").await, ["十月の[請求書]を送る"]);
    assert_eq!(journal.search("請求", |_| None).await.unwrap()[0].session.id, log.id());
    for title in ["Old name", " New\nname "] {
        journal.rename_session(log.id(), title).await.unwrap();
    }
    assert_eq!(found(&journal, "name").await, ["New [name]"]);
    assert_eq!(found(&journal, "old").await.len(), 0);
}

#[tokio::test]
async fn one_long_session_does_not_hide_the_others_from_a_search() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    for count in [1, 700] {
        journal.new_session("").append_all(&vec![user("tea"); count]).await.unwrap();
    }
    assert_eq!(found(&journal, "tea").await.len(), 2);
}

#[tokio::test]
async fn a_parent_and_its_subagent_are_written_together_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let parent = journal.new_session("");
    let subagent = parent.new_subagent();
    parent.append_with(&[user("a")], &subagent, &[user("b")]).await.unwrap();
    let fault = "CREATE TRIGGER fault BEFORE INSERT ON records WHEN new.body LIKE '%lost%' BEGIN SELECT RAISE(ABORT, 'no'); END";
    sqlx::query(fault).execute(&mut *journal.connection.lock().await).await.unwrap();
    assert!(parent.append_with(&[user("c")], &subagent, &[user("lost")]).await.is_err());
    assert_eq!(journal.records(parent.id(), 0).await.unwrap(), [user("a")]);
    assert_eq!(journal.stored(parent.id()).await.unwrap().digest.records, 1);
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
                usage: Usage { input_tokens: 1, output_tokens: 2, cached_tokens: 1, cost: Some(3) },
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
                if !actual.is_empty() {
                    let mut folded = Digest::default();
                    actual.iter().for_each(|record| folded.apply(record));
                    assert_eq!(reopened.stored(log.id()).await.unwrap().digest, folded);
                }
            }
        });
    }
}

#[tokio::test]
async fn a_pending_call_gets_one_intent_unless_that_did_not_start() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::open(folder.path()).await.unwrap();
    let [script, first, second] = ["script", "", ""].map(|label| journal.new_session(label));
    let ended = |call: &Call, status| Record::Outcome(Outcome::new(call.clone(), status, ""));
    script.append(ended(&Call::default(), Status::Pending)).await.unwrap();
    let call = Call { id: journal.pending().await.unwrap().remove(0).id, ..Call::default() };
    let is_taken = async |log: &SessionLog| {
        matches!(log.append(Record::Intent(call.clone())).await, Err(JournalError::NotPending))
    };

    assert!(!is_taken(&first).await && is_taken(&second).await);
    second.append(ended(&call, Status::NotStarted)).await.unwrap();
    assert_eq!(journal.pending().await.unwrap(), []);
    first.append(ended(&call, Status::NotStarted)).await.unwrap();
    assert!(!is_taken(&second).await);
    second.append(ended(&call, Status::Unknown)).await.unwrap();
    assert!(is_taken(&first).await && journal.dismiss_pending(&call.id).await.is_err());
}
