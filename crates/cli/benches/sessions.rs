//! Times opening and searching sessions in an empty `REINS_HOME`, and prints the medians as JSON.

use std::{
    hint::black_box,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use reins_journal::{Block, Call, Journal, Outcome, Record, RunEnd, Status};
use reins_runtime::Supervisor;
use reins_session::Launch;
use serde_json::json;

const TRIALS: usize = 101;
/// A word in every session, a word in one, a word in none, two words, and an unfinished word.
const QUERIES: [&str; 5] = ["invoice", "order7", "zeppelin", "invoice order7", "invo"];

/// One run of `length` records, whose actions each return about 1 KB.
fn records(number: usize, length: usize) -> Vec<Record> {
    let text = format!(
        "Pay the invoice for order{number}x and order{}",
        if number == 7 { "7" } else { "s" }
    );
    let mut records = vec![Record::User { text, attachments: Vec::new() }, Record::RunStarted];
    records.push(Record::Delivered { setting: None, count: 1 });
    for step in 0..(length - 4) / 3 {
        let id = format!("call{step}");
        let arguments = json!({ "ref": format!("e{step}") });
        let blocks = vec![Block::Call {
            id: id.clone(),
            name: "browser_click".into(),
            arguments: arguments.clone(),
        }];
        let call = Call {
            id,
            tool: "browser.click".into(),
            title: "Clicked “Next”".into(),
            arguments,
            ..Call::default()
        };
        let page: String = (0..30)
            .map(|row| {
                format!(
                    "link \"Invoice {}\" [e{row}] word{}\n",
                    step + row,
                    (number * 31 + step * row) % 5000
                )
            })
            .collect();
        records.push(Record::Reply { blocks, usage: Default::default() });
        records.extend([
            Record::Intent(call.clone()),
            Record::Outcome(Outcome::new(call, Status::Done, page)),
        ]);
    }
    records.push(Record::RunEnded { end: RunEnd::Done, message: None });
    records
}

async fn store(journal: &Journal, records: &[Record]) -> String {
    let log = journal.new_session("");
    log.append_all(records).await.unwrap();
    log.id().into()
}

async fn median(mut trial: impl AsyncFnMut() -> Duration) -> f64 {
    let mut times = Vec::new();
    for _ in 0..TRIALS {
        times.push(trial().await);
    }
    times.sort();
    times[TRIALS / 2].as_secs_f64() * 1000.0
}

/// From the request to the JSON that the window is sent.
async fn open(supervisor: &Arc<Supervisor>, id: &str) -> Duration {
    let started = Instant::now();
    let session = supervisor.open(Launch::attended(), id).await.unwrap();
    session.feed.watch(Some(Arc::new(|update| drop(black_box(serde_json::to_string(&update))))));
    let taken = started.elapsed();
    supervisor.close(&session).await;
    taken
}

async fn search(supervisor: &Supervisor, query: &str) -> Duration {
    let started = Instant::now();
    let hits = supervisor.search_sessions(query).await.unwrap();
    assert_eq!(hits.is_empty(), query == "zeppelin");
    started.elapsed()
}

#[tokio::main]
async fn main() {
    let home =
        PathBuf::from(std::env::var_os("REINS_HOME").expect("REINS_HOME names an empty folder"));
    let supervisor = Supervisor::start(&home, None).await.unwrap();
    let journal = Journal::open(&home).await.unwrap();
    assert!(journal.sessions().await.unwrap().is_empty(), "REINS_HOME is in use");
    let mut results = json!({});
    for (from, count) in [(0, 100), (100, 1000)] {
        for number in from..count {
            store(&journal, &records(number, 34)).await;
        }
        results["index"][count.to_string()] =
            json!(search(&supervisor, "zeppelin").await.as_millis());
        for query in QUERIES {
            results["search"][query][count.to_string()] =
                median(async || search(&supervisor, query).await).await.into();
        }
    }
    for length in [100, 10_000] {
        let id = store(&journal, &records(0, length)).await;
        results["open"][length.to_string()] =
            median(async || open(&supervisor, &id).await).await.into();
    }
    println!("{results}");
}
