use proptest::{prelude::*, test_runner::RngSeed};
use reins_policy::Mode;
use serde_json::json;

use super::{file::ConfigFile, *};

fn store(user: impl AsRef<[u8]>, workspace: &[(&str, &str)]) -> (tempfile::TempDir, ConfigStore) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("config.json"), user).unwrap();
    for (name, text) in workspace {
        std::fs::create_dir(folder.path().join(name)).unwrap();
        std::fs::write(folder.path().join(name).join("config.json"), text).unwrap();
    }
    let store = ConfigStore::new(folder.path().join("config.json"), folder.path());
    (folder, store)
}

#[test]
fn a_config_loads_however_an_editor_saved_it() {
    let text = "// café\n{\n  \"approvalMode\": \"cautious\", /* why */\n  \"tools\": { \"browser\": { \"executable\": \"é\", }, },\n}\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    for bytes in [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        text.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        let config = store(bytes, &[]).1.current().unwrap();
        assert_eq!(
            (config.approval_mode, config.browser.executable.as_deref()),
            (Mode::Cautious, Some("é"))
        );
    }
    for empty in ["", " \n", "// nothing yet"] {
        assert_eq!(store(empty, &[]).1.current().unwrap().approval_mode, Mode::Edits);
    }
}

#[test]
fn a_broken_config_names_its_line_and_is_never_overwritten() {
    for (text, line, cause) in [
        ("{\n\"approvalMode\": \"auto\"\n\"agent\": {}}", 2, "comma"),
        ("{\n\n\"approvalMode\": \"yolo\"}", 3, "plan-only, cautious, edits, auto"),
        ("{\"policy\": {\n\"blockedSites\": \"bank.example\"}}", 2, "expected a sequence"),
        ("{\"policy\": {\"blockedSites\": [\n\"a b\"]}}", 2, "not a site"),
        ("{\"agent\": {\n\"maxSteps\": 0}}", 2, "nonzero"),
        ("{\"approvalMode\": \"plan-only\", \"approvalMode\": \"auto\"}", 1, "duplicate"),
        (&format!("{{\"a\": {}", "[".repeat(100_000)), 1, "depth"),
    ] {
        let (_folder, store) = store(text, &[]);
        let error = store.current().unwrap_err().to_string();
        assert!(
            error.contains(&format!("config.json is broken at line {line}:"))
                && error.contains(cause),
            "{error}"
        );
        assert!(store.edit(|_| vec![("approvalMode", "auto".into())]).is_err());
        assert_eq!(std::fs::read_to_string(store.user_file()).unwrap(), text);
    }
    assert!(
        store(" ".repeat(2 << 20), &[])
            .1
            .current()
            .unwrap_err()
            .to_string()
            .contains("larger than 1 MB")
    );
}

#[test]
fn an_edit_keeps_comments_and_unknown_keys_and_applies_at_once() {
    let (_folder, store) = store("{\n  // mine\n  \"tools\": { \"later\": 1 }\n}", &[]);
    assert!(
        store.current().unwrap().warnings[0].ends_with("the unknown key tools.later was ignored.")
    );
    let awkward = "C:\\Program Files\\\"x\"\n";
    store.edit(|_| vec![("tools.browser.executable", awkward.into())]).unwrap();
    assert_eq!(store.current().unwrap().browser.executable.as_deref(), Some(awkward));
    let text = std::fs::read_to_string(store.user_file()).unwrap();
    assert!(text.contains("// mine") && text.contains("\"later\": 1"), "{text}");
}

#[test]
fn rolits_workspace_config_is_read_only_where_ours_is_absent() {
    let (rolit, ours) = ((".rolit", r#"{"approvalMode":"plan-only"}"#), (".reins", "{}"));
    assert_eq!(store("", &[rolit]).1.current().unwrap().approval_mode, Mode::PlanOnly);
    assert_eq!(store("", &[rolit, ours]).1.current().unwrap().approval_mode, Mode::Edits);
}

#[test]
fn the_schema_is_current() {
    let expected = format!("{:#}\n", schemars::schema_for!(ConfigFile).as_value());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/config.schema.json");
    if std::env::var_os("REINS_REGENERATE").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected, "run with REINS_REGENERATE=1");
}

prop_compose! {
    fn any_config()(mode in prop::sample::select(&Mode::ALL[..]), flags in any::<[bool; 3]>(), steps in 1..200, name in "[a-c]") -> String {
        json!({
            "approvalMode": mode.name(),
            "model": { "provider": "anthropic", "id": name },
            "agent": { "maxSteps": steps },
            "policy": { "guardNewSites": flags[0], "blockedSites": [name] },
            "network": { "allowHosts": [name] },
            "tools": { "browser": { "enabled": flags[1], "strict": flags[2], "executable": name, "profile": name,
                "cdpUrl": format!("ws://{name}"), "maxIdleSecs": steps, "maxSessions": steps, "keepArtifactsDays": steps } },
        }).to_string()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_workspace_never_loosens_anything(user in any_config(), workspace in any_config()) {
        let alone = store(&user, &[]).1.current().unwrap();
        let both = store(&user, &[(".reins", &workspace)]).1.current().unwrap();
        prop_assert!(both.approval_mode <= alone.approval_mode && both.limits.steps <= alone.limits.steps);
        prop_assert!(both.guard_new_sites >= alone.guard_new_sites && both.blocked_sites.starts_with(&alone.blocked_sites));
        prop_assert!(both.browser.enabled <= alone.browser.enabled && both.browser.strict >= alone.browser.strict);
        let tightened = &both.browser;
        let own = &alone.browser;
        prop_assert!(tightened.caps.idle_secs <= own.caps.idle_secs && tightened.caps.sessions <= own.caps.sessions);
        prop_assert_eq!(&BrowserConfig { enabled: own.enabled, strict: own.strict, caps: own.caps, ..tightened.clone() }, own);
        prop_assert_eq!((&both.model, &both.allowed_hosts), (&alone.model, &alone.allowed_hosts));
    }

    #[test]
    fn a_config_cut_short_is_an_error_and_never_a_laxer_config(text in any_config(), cut: prop::sample::Index) {
        prop_assert!(store(&text[..1 + cut.index(text.len() - 1)], &[]).1.current().is_err());
    }
}

#[test]
fn every_field_of_settings_saves_its_own_key_and_can_be_reset() {
    use reins_protocol::PreferenceInput::*;
    let (_folder, store) = store("// mine\n{}", &[]);
    let shown = || preferences(&store.current().unwrap());
    let defaults = shown();
    for (index, field) in defaults.iter().enumerate() {
        let value = match &field.input {
            Switch => (field.value == "false").to_string(),
            Number => "77".into(),
            Text => "work".into(),
            Choice { options } => options[1].0.into(),
        };
        store.set_preference(field.key, &value).unwrap();
        let mut wanted = defaults.clone();
        wanted[index].value = value;
        assert_eq!(shown(), wanted);
        store.set_preference(field.key, "").unwrap();
        assert_eq!(shown(), defaults);
    }
    assert!(store.current().unwrap().warnings.is_empty());
    assert!(text::read(store.user_file()).unwrap().starts_with("// mine"));
}

#[test]
fn a_field_refuses_a_bad_value_and_tells_of_a_tighter_workspace() {
    let (_folder, store) = store("{}", &[(".reins", r#"{"agent": {"maxSteps": 5}}"#)]);
    for (key, value, cause) in [
        ("agent.maxSteps", "ten", "“Steps” takes a whole number"),
        ("agent.maxSteps", "0", "a whole number from 1"),
        ("agent.maxSpend", "-1", "above 0"),
        ("agent.maxSpend", "0", "above 0"),
        ("tools.browser.profile", "../x", "1 to 40 letters"),
        ("tools.mcpServers", "x", "no field"),
    ] {
        let error = store.set_preference(key, value).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(text::read(store.user_file()).unwrap(), "{}");
    }
    let error = store.set_preference("agent.maxSteps", "9").unwrap_err().to_string();
    assert!(error.contains("holds it at 5"), "{error}");
}

#[test]
fn the_whole_file_is_replaced_only_by_a_sound_text_and_as_it_was_read() {
    let (_folder, store) = store("{ broken", &[]);
    let refusal = |before, after| store.replace(before, after).unwrap_err().to_string();
    assert!(refusal("{ broken", "{\n\"approvalMode\": 1}").contains("broken at line 2"));
    assert!(refusal("{}", "{}").contains("has changed"));
    assert!(refusal("{ broken", &" ".repeat(2 << 20)).contains("larger than 1 MB"));
    store.replace("{ broken", r#"{"approvalMode": "cautious"}"#).unwrap();
    assert_eq!(store.current().unwrap().approval_mode, Mode::Cautious);
}

#[test]
fn a_stored_config_keeps_its_meaning() {
    let stored = include_str!("../../../tests/fixtures/stored/config-v1.jsonc");
    let config = store(stored, &[]).1.current().unwrap();
    assert_eq!(config.warnings, [""; 0]);
    let fields: Vec<String> = preferences(&config).into_iter().map(|field| field.value).collect();
    assert_eq!(
        fields.join(" "),
        "cautious false 11 12.5 13 14000 15 brave-browser work true true 21 22 23 24 25 31 32 33"
    );

    let Config { model, browser, subagents, servers, .. } = &*config;
    assert_eq!(model.as_ref().unwrap().origin(), "https://models.example");
    assert_eq!(config.stated_of("my-model").window, Some(65_536));
    assert_eq!((config.workspace.as_deref(), config.computer), (Some("/srv/workspace"), true));
    assert_eq!(config.shortcut, "Ctrl+Alt+J".parse().unwrap());
    assert_eq!(config.blocked_sites, ["bank.example".parse().unwrap()]);
    assert_eq!(config.blocked_apps, ["Mail"]);
    assert_eq!(config.allowed_hosts, ["localhost:3000".parse().unwrap()]);
    assert_eq!(
        (browser.enabled, browser.mode, browser.keep_artifacts_days),
        (true, reins_protocol::BrowserMode::Cdp, Some(26))
    );
    assert_eq!(browser.cdp_url.as_ref().unwrap().as_str(), "ws://browsers.example/one");
    assert_eq!(
        (subagents.level, subagents.model.as_deref()),
        (reins_policy::Level::C1, Some("small"))
    );
    assert_eq!([subagents.per_pane, subagents.per_process, subagents.timeout_secs], [2, 3, 30]);
    let sound = servers.mcp.iter().filter(|entry| entry.server.is_ok());
    assert_eq!(
        sound.map(|entry| (&*entry.name, entry.enabled)).collect::<Vec<_>>(),
        [("crm", false), ("notes", true), ("pasted", true)]
    );
    assert!(servers.lsp[0].name == "zig" && servers.lsp[0].server.is_ok());
}

#[test]
fn stored_servers_keep_their_details() {
    use reins_mcp::Transport::{Http, Stdio};
    let stored = include_str!("../../../tests/fixtures/stored/config-v1-servers.jsonc");
    let config = store(stored, &[]).1.current().unwrap();
    assert_eq!(config.warnings, [""; 0]);
    let transport = |index: usize| &config.servers.mcp[index].server.as_ref().unwrap().transport;
    let (Http(crm), Stdio { cwd, .. }) = (transport(0), transport(1)) else { panic!("swapped") };
    assert_eq!((crm.client_id.as_deref(), &*crm.headers["X-Team"]), (Some("reins-desk"), "sales"));
    assert_eq!(crm.scopes, ["read"]);
    assert_eq!(cwd.as_deref(), Some("/srv/notes"));
    let zig = config.servers.lsp[0].server.as_ref().unwrap();
    assert_eq!(zig.initialization_options.as_ref().unwrap()["snippets"], false);
}
