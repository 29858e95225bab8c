use std::time::Duration;

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{api::Reader, retry::Advice, *};

/// The reply and the text that was shown, from a stream that arrives in these chunks.
fn read<'a>(
    provider: Provider,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Option<(Reply, String)> {
    let mut reader = Reader::new(provider.api());
    let mut shown = String::new();
    let mut show = |text: &str| shown.push_str(text);
    chunks.into_iter().try_for_each(|chunk| reader.push(chunk, &mut show)).ok()?;
    Some((reader.finish(&mut show).ok()??, shown))
}

fn framed(provider: Provider, events: &[Value], line_end: &str) -> Vec<u8> {
    let frame = |event: &Value| match provider {
        Provider::Ollama => format!("{event}{line_end}"),
        _ => format!(": alive{line_end}event: any{line_end}data: {event}{line_end}{line_end}"),
    };
    events.iter().map(frame).collect::<String>().into_bytes()
}

/// A reply that says `pieces` and then calls `t` with them. Only its last event completes it.
fn events(provider: Provider, pieces: &[String]) -> Vec<Value> {
    let args = json!({ "text": pieces.concat() });
    let text = pieces.concat();
    let halves: Vec<char> = args.to_string().chars().collect();
    let halves = halves.chunks(halves.len() / 2).map(String::from_iter);
    let each = |event: &dyn Fn(&String) -> Value| pieces.iter().map(event).collect::<Vec<_>>();
    match provider {
        Provider::Anthropic => [
            vec![json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } })],
            each(&|piece| json!({ "type": "content_block_delta", "index": 0, "delta": { "text": piece } })),
            vec![json!({ "type": "content_block_start", "index": 1, "content_block": { "type": "tool_use", "id": "a", "name": "t" } })],
            halves.map(|half| json!({ "type": "content_block_delta", "index": 1, "delta": { "partial_json": half } })).collect(),
            vec![json!({ "type": "message_stop" })],
        ].concat(),
        Provider::OpenaiCompatible => [
            each(&|piece| json!({ "choices": [{ "delta": { "content": piece } }] })),
            halves.map(|half| json!({ "choices": [{ "delta": { "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "t", "arguments": half } }] } }] })).collect(),
            vec![json!({ "choices": [{ "finish_reason": "tool_calls" }] })],
        ].concat(),
        Provider::Openai => [
            each(&|piece| json!({ "type": "response.output_text.delta", "delta": piece })),
            vec![
                json!({ "type": "response.output_item.done", "item": { "type": "message", "content": [{ "text": text }] } }),
                json!({ "type": "response.output_item.done", "item": { "type": "function_call", "call_id": "a", "name": "t", "arguments": args.to_string() } }),
                json!({ "type": "response.completed", "response": {} }),
            ],
        ].concat(),
        Provider::Gemini => [
            each(&|piece| json!({ "candidates": [{ "content": { "parts": [{ "text": piece }] } }] })),
            vec![
                json!({ "candidates": [{ "content": { "parts": [{ "functionCall": { "id": "a", "name": "t", "args": args } }] } }] }),
                json!({ "candidates": [{ "finishReason": "STOP" }] }),
            ],
        ].concat(),
        Provider::Ollama => [
            each(&|piece| json!({ "message": { "content": piece } })),
            vec![json!({ "message": { "tool_calls": [{ "id": "a", "function": { "name": "t", "arguments": args } }] } }), json!({ "done": true })],
        ].concat(),
    }
}

fn call(id: &str, arguments: &str) -> Block {
    Block::Call { id: id.into(), name: "t".into(), arguments: arguments.into() }
}

fn chat_blocks(deltas: &[Value]) -> Vec<Block> {
    let events = deltas
        .iter()
        .map(|delta| json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] }));
    let bytes = framed(Provider::OpenaiCompatible, &events.collect::<Vec<_>>(), "\n");
    read(Provider::OpenaiCompatible, [&bytes[..]]).unwrap().0.blocks
}

#[test]
fn calls_that_share_an_index_are_told_apart_by_id() {
    let delta = |id: &str, arguments: Value| json!({ "tool_calls": [{ "index": 0, "id": id, "function": { "name": "t", "arguments": arguments } }] });
    let blocks = chat_blocks(&[
        delta("a", json!("{")),
        delta("", json!("}")),
        delta("b", json!({ "x": 1 })),
    ]);
    assert_eq!(blocks[1..], [call("a", "{}"), call("b", r#"{"x":1}"#)]);
}

#[test]
fn a_chat_servers_reasoning_goes_back_whole_under_its_own_name() {
    let detail = |fields: Value| json!({ "reasoning_details": [fields] });
    let blocks = chat_blocks(&[
        json!({ "reasoning_content": "Let me " }),
        json!({ "reasoning_content": "see." }),
        detail(json!({ "type": "reasoning.text", "index": 0, "text": "a" })),
        detail(json!({ "type": "reasoning.text", "index": 0, "text": "b", "signature": "s" })),
        detail(json!({ "type": "reasoning.encrypted", "index": 0, "data": "x" })),
        json!({ "content": "Hi" }),
    ]);
    let request = Request {
        system: "",
        tools: &[],
        messages: &[Message::Assistant(blocks)],
        cache_key: "",
        foreign_tools: Vec::new(),
    };
    assert_eq!(
        Provider::OpenaiCompatible.api().encode("m", &Profile::default(), &request)["messages"][1],
        json!({ "role": "assistant", "content": "Hi", "reasoning_content": "Let me see.", "reasoning_details": [
            { "type": "reasoning.text", "index": 0, "text": "ab", "signature": "s" },
            { "type": "reasoning.encrypted", "index": 0, "data": "x" },
        ] })
    );
}

#[test]
fn the_providers_own_advice_decides_a_retry() {
    let delay = |status, headers: &[(&'static str, &str)], body: &str, retries| {
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        let error = ModelError::of_status(status, body);
        Advice::of(&headers, body).delay(&error, retries, true).as_ref().map(Duration::as_millis)
    };
    assert_eq!(delay(529, &[], "", 1), Some(1000));
    assert_eq!(delay(429, &[("retry-after", "2"), ("retry-after-ms", "250")], "", 0), Some(250));
    assert_eq!(
        delay(429, &[], r#"{"error":{"details":[{},{"retryDelay":"1.5s"}]}}"#, 0),
        Some(1500)
    );
    assert_eq!(delay(429, &[("retry-after", "-1")], "", 0), Some(500));
    assert_eq!(delay(429, &[("retry-after", "3600")], "", 0), None);
    assert_eq!(delay(429, &[("retry-after", "Fri, 31 Dec 2100 23:59:59 GMT")], "", 0), None);
    assert_eq!(delay(429, &[("x-should-retry", "true")], "insufficient_quota", 0), None);
    assert_eq!(delay(500, &[("x-should-retry", "false")], "", 0), None);
    assert_eq!(delay(500, &[], "", 5), None);
    assert_eq!(delay(401, &[], "", 0), None);
}

#[test]
fn an_error_inside_a_stream_is_known_and_timed_by_its_own_words() {
    let delay = |provider: Provider, stream: String| {
        let error = Reader::new(provider.api()).push(stream.as_bytes(), &mut |_| {}).unwrap_err();
        assert!(error.fault().is_some(), "{error}");
        Advice::default().delay(&error, 0, true).as_ref().map(Duration::as_millis)
    };
    let failed = |code: &str, message: &str| {
        let response = json!({ "error": { "code": code, "message": message } });
        let event = json!({ "type": "response.failed", "response": response });
        delay(Provider::Openai, format!("data: {event}\n\n"))
    };
    assert_eq!(failed("rate_limit_exceeded", "Please try again in 11.054s. Visit"), Some(11_054));
    assert_eq!(failed("rate_limit_exceeded", "Please try again in 28ms."), Some(28));
    assert_eq!(failed("server_error", "Please try again in a moment."), Some(500));
    assert_eq!(failed("bio_policy", "This was flagged."), None);
    let quota = json!({ "error": { "code": 429, "message": "Please retry in 7.5s." } });
    assert_eq!(delay(Provider::Gemini, format!("{quota:#}\n")), Some(7500));
}

#[test]
fn a_gemini_reply_that_could_go_on_is_no_refusal() {
    let event = json!({ "candidates": [{ "finishReason": "CONTINUATION" }] });
    let (reply, _) =
        read(Provider::Gemini, [&framed(Provider::Gemini, &[event], "\n")[..]]).unwrap();
    assert_eq!(reply.ending, Ending::CallLost);
}

#[test]
fn an_error_is_known_by_its_words_as_well_as_its_status() {
    let overflow = |window| Fault::Overflow { window };
    for (status, body, fault) in [
        (400, "prompt is too long: 210000 tokens > 200000 maximum", overflow(Some(200_000))),
        (400, "This model's maximum context length is 8192 tokens.", overflow(Some(8192))),
        (
            400,
            "request (9000 tokens) exceeds the available context size (4096 tokens)",
            overflow(Some(4096)),
        ),
        (413, "", overflow(None)),
        (400, "Your credit balance is too low to access the Anthropic API.", Fault::SpendCap),
        (
            429,
            "You exceeded your current quota. GenerateRequestsPerMinutePerProject",
            Fault::RateLimit,
        ),
        (429, "GenerateRequestsPerMinute GenerateRequestsPerDayPerProject", Fault::SpendCap),
        (400, "API_KEY_INVALID", Fault::Key),
        (500, "image input is not supported", Fault::NoVision),
        (400, "image exceeds 5 MB maximum", Fault::Other),
        (400, "Invalid `signature` in `thinking` block", Fault::StaleReasoning),
        (400, "tools.9.defer_loading: Extra inputs are not permitted", Fault::NoDeferral),
    ] {
        assert_eq!(Fault::of(status, body), fault, "{body}");
    }
}

#[test]
fn each_kind_of_token_has_its_own_rate_and_a_long_request_another_price() {
    let long = Price { input: 6.0, output: 20.0, over: 200_000, ..Price::default() };
    let price = Price {
        input: 3.0,
        cached_input: Some(0.3),
        cache_write: Some(3.75),
        output: 15.0,
        long: Some(long.into()),
        over: 0,
    };
    let usage = Usage {
        input_tokens: 10_000,
        cached_tokens: 7000,
        cache_write_tokens: 2000,
        output_tokens: 100,
    };
    assert_eq!(price.of(usage), 3_000_000 + 2_100_000 + 7_500_000 + 1_500_000);
    assert_eq!(price.of(Usage { input_tokens: 300_000, ..usage }), 1_800_000_000 + 2_000_000);
}

fn any_json() -> impl Strategy<Value = Value> {
    const WORDS: [&str; 24] = [
        "type",
        "index",
        "delta",
        "choices",
        "candidates",
        "content",
        "parts",
        "text",
        "message",
        "tool_calls",
        "function",
        "item",
        "response",
        "content_block",
        "content_block_start",
        "content_block_delta",
        "response.output_item.done",
        "response.completed",
        "reasoning",
        "reasoning_details",
        "functionCall",
        "thoughtSignature",
        "signature",
        "done",
    ];
    let word = || prop::sample::select(&WORDS[..]);
    let leaf = prop_oneof![
        word().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from)
    ];
    leaf.prop_recursive(5, 40, 4, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            3 => prop::collection::vec((word(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_reply_is_the_same_wherever_its_bytes_are_split_and_absent_wherever_they_are_cut(
        pieces in prop::collection::vec("(?s).{1,6}", 1..4),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        for provider in Provider::ALL {
            let bytes = framed(provider, &events(provider, &pieces), line_end);
            let whole = read(provider, [&bytes[..]]);
            let (reply, shown) = whole.clone().unwrap();
            let spoken: Vec<Block> = reply.blocks.into_iter().filter(|block| !matches!(block, Block::Opaque(_))).collect();
            prop_assert_eq!(spoken, [Block::Text(pieces.concat()), call("a", &json!({ "text": pieces.concat() }).to_string())]);
            prop_assert_eq!(shown, pieces.concat());
            prop_assert_eq!(&read(provider, bytes.chunks(1)), &whole);
            for at in 0..bytes.len() {
                prop_assert_eq!(&read(provider, [&bytes[..at], &bytes[at..]]), &whole);
                prop_assert!(at >= bytes.trim_ascii_end().len() || read(provider, [&bytes[..at]]).is_none());
            }
        }
    }

    #[test]
    fn events_of_any_shape_between_sound_ones_never_complete_a_reply_or_panic(odd in prop::collection::vec(any_json(), 100)) {
        for provider in Provider::ALL {
            let mut unfinished = events(provider, &["a".into()]);
            unfinished.pop();
            for event in odd.iter().filter(|event| event["done"] != true && event["type"] != "response.completed") {
                let bytes = framed(provider, &[&unfinished[..], &[event.clone(), event.clone()]].concat(), "\n");
                prop_assert_eq!(read(provider, [&bytes[..]]), None);
            }
        }
    }
}
