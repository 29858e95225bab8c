use std::time::Duration;

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::*;

fn decode(provider: Provider, events: &[Value]) -> Option<Reply> {
    let mut decoder = provider.api().decoder();
    for event in events {
        decoder.event(event);
    }
    decoder.finish()
}

fn call(id: &str, arguments: &str) -> Block {
    Block::Call { id: id.into(), name: "t".into(), arguments: arguments.into() }
}

#[test]
fn calls_that_share_an_index_are_told_apart_by_id() {
    let chunk = |id: &str, arguments: Value| json!({ "choices": [{ "delta": { "tool_calls": [{ "index": 0, "id": id, "function": { "name": "t", "arguments": arguments } }] } }] });
    let events = [
        chunk("a", json!("{")),
        chunk("", json!("}")),
        chunk("b", json!({ "x": 1 })),
        json!({ "choices": [{ "finish_reason": "stop" }] }),
    ];
    assert_eq!(
        decode(Provider::OpenaiCompatible, &events).unwrap().blocks[1..],
        [call("a", "{}"), call("b", r#"{"x":1}"#)]
    );
}

#[test]
fn the_providers_own_advice_decides_a_retry() {
    let delay = |status, headers: &[(&'static str, &str)], attempt| {
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        client::retry_delay(status, &headers, attempt).as_ref().map(Duration::as_millis)
    };
    assert_eq!(delay(529, &[], 1), Some(1000));
    assert_eq!(delay(429, &[("retry-after", "2"), ("retry-after-ms", "250")], 0), Some(250));
    assert_eq!(delay(429, &[("retry-after", "-1")], 0), Some(500));
    assert_eq!(delay(429, &[("retry-after", "3600")], 0), None);
    assert_eq!(delay(500, &[("x-should-retry", "false")], 0), None);
    assert_eq!(delay(500, &[], 3), None);
    assert_eq!(delay(401, &[], 0), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_call_is_whole_however_it_is_split_and_absent_if_the_stream_is_cut(pieces in prop::collection::vec(any::<String>(), 1..6), cut: prop::sample::Index) {
        let mut anthropic = vec![json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "tool_use", "id": "a", "name": "t" } })];
        let mut chat = vec![json!({ "choices": [{ "delta": { "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "t" } }] } }] })];
        for piece in &pieces {
            anthropic.push(json!({ "type": "content_block_delta", "index": 0, "delta": { "partial_json": piece } }));
            chat.push(json!({ "choices": [{ "delta": { "tool_calls": [{ "index": 0, "function": { "arguments": piece } }] } }] }));
        }
        anthropic.push(json!({ "type": "message_stop" }));
        chat.push(json!({ "choices": [{ "finish_reason": "tool_calls" }] }));
        for (provider, events) in [(Provider::Anthropic, anthropic), (Provider::OpenaiCompatible, chat)] {
            prop_assert_eq!(decode(provider, &events).unwrap().blocks.pop(), Some(call("a", &pieces.concat())));
            prop_assert_eq!(decode(provider, &events[..cut.index(events.len())]), None);
        }
    }
}
