use super::*;

fn watched(mode: Mode) -> Authority {
    Authority { mode, attendance: Attendance::Present, ..Authority::default() }
}

fn script(mode: Mode, allow: &[&str]) -> Authority {
    Authority {
        mode,
        allowances: allow.iter().map(|text| text.parse().unwrap()).collect(),
        ..Authority::default()
    }
}

fn granted(scope: GrantScope) -> Authority {
    Authority { grants: vec![Grant { place: site(SHOP), scope }], ..watched(Mode::Cautious) }
}

#[track_caller]
fn check(facts: &Facts, authority: &Authority, expected: &str) {
    let actual = match decide(facts, authority).verdict {
        Verdict::Allow => "allow",
        Verdict::Ask { offer: Some(_) } => "ask",
        Verdict::Ask { offer: None } => "once",
        Verdict::Defer => "pending",
        Verdict::Deny => "deny",
    };
    assert_eq!(actual, expected, "{facts:?} under {authority:?}");
}

/// One for each tier, without the heading.
fn rows_of(table: &str) -> Vec<Vec<&str>> {
    let cells = |row| str::split_whitespace(row).filter(|cell| *cell != "|").collect();
    let rows: Vec<Vec<&str>> = table.lines().skip(2).map(cells).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), Tier::ALL.map(Tier::name));
    rows
}

#[test]
fn every_cell_of_the_approval_table() {
    // Each group is plan-only, cautious, edits, auto. "once" is a card that offers no grant.
    let table = "
        tier       | present                 | with session Auto       | absent                        | reachable
        read       | allow allow allow allow | allow allow allow allow | allow allow   allow   allow   | allow allow allow allow
        command    | ask   ask   allow allow | ask   allow allow allow | deny  deny    allow   allow   | ask   ask   allow allow
        edit       | deny  ask   allow allow | deny  allow allow allow | deny  deny    allow   allow   | deny  ask   allow allow
        navigation | ask   ask   ask   allow | ask   allow allow allow | deny  deny    deny    allow   | ask   ask   ask   allow
        control    | deny  ask   ask   allow | deny  allow allow allow | deny  deny    deny    deny    | deny  ask   ask   ask
        desktop    | deny  ask   ask   allow | deny  allow allow allow | deny  deny    deny    deny    | deny  deny  deny  deny
        mcp        | deny  ask   ask   ask   | deny  allow allow allow | deny  deny    deny    deny    | deny  ask   ask   ask
        publish    | deny  once  once  once  | deny  once  once  once  | deny  pending pending pending | deny  once  once  once
        send       | deny  once  once  once  | deny  once  once  once  | deny  pending pending pending | deny  once  once  once
        spend      | deny  once  once  once  | deny  once  once  once  | deny  pending pending pending | deny  once  once  once";
    for row in rows_of(table) {
        let facts = on(row[0].parse().unwrap(), SHOP);
        for (column, mode) in Mode::ALL.into_iter().enumerate() {
            check(&facts, &watched(mode), row[1 + column]);
            check(&facts, &Authority { session_auto: true, ..watched(mode) }, row[5 + column]);
            check(&facts, &script(mode, &[]), row[9 + column]);
            check(&facts, &Authority { session_auto: true, ..script(mode, &[]) }, row[9 + column]);
            let away = Authority { attendance: Attendance::Reachable, ..watched(mode) };
            check(&facts, &Authority { session_auto: true, ..away }, row[13 + column]);
        }
    }
}

#[test]
fn a_grant_covers_lower_browser_tiers_on_exactly_its_site() {
    let control = granted(GrantScope::Tier(Tier::Control));
    for tier in [Tier::Control, Tier::Navigation, Tier::Command] {
        check(&on(tier, SHOP), &control, "allow");
    }
    for other in ["http://shop.example", "https://shop.example:8443", "https://a.shop.example"] {
        check(&on(Tier::Control, other), &control, "ask");
    }
    check(&on(Tier::Control, SHOP), &granted(GrantScope::Tier(Tier::Navigation)), "ask");
    check(&on(Tier::Control, SHOP), &Authority { mode: Mode::PlanOnly, ..control.clone() }, "deny");
    check(
        &on(Tier::Control, SHOP),
        &Authority { attendance: Attendance::Absent, ..control },
        "deny",
    );
}

#[test]
fn scripts_and_consequential_controls_stand_apart_from_grants() {
    let control = granted(GrantScope::Tier(Tier::Control));
    let scripts = granted(GrantScope::Scripts);
    let script = Facts { runs_script: true, ..on(Tier::Control, SHOP) };
    check(&script, &control, "ask");
    check(&script, &scripts, "allow");
    check(&on(Tier::Control, SHOP), &scripts, "ask");

    let pay = Facts { consequence: Some(Consequence::Pays), ..on(Tier::Control, SHOP) };
    let auto = Authority { session_auto: true, ..watched(Mode::Auto) };
    check(&pay, &control, "once");
    check(&pay, &auto, "allow");
    check(&Facts { users_chrome: true, ..pay }, &auto, "once");
}

#[test]
fn allow_lifts_a_scripts_denial_and_no_more() {
    let click = on(Tier::Control, SHOP);
    check(&click, &script(Mode::Edits, &["control"]), "allow");
    check(
        &Facts { runs_script: true, ..click.clone() },
        &script(Mode::Edits, &["control"]),
        "allow",
    );
    check(&click, &script(Mode::Edits, &["control@shop.example"]), "allow");
    check(&click, &script(Mode::Edits, &["control@http://shop.example"]), "deny");
    check(&click, &script(Mode::Edits, &["control@other.example", "navigation"]), "deny");
    check(&on(Tier::Command, SHOP), &script(Mode::Cautious, &["navigation"]), "allow");
    check(&Facts::new(Tier::Edit), &script(Mode::Cautious, &["control"]), "deny");
    check(&Facts::new(Tier::Edit), &script(Mode::Cautious, &["edit"]), "allow");
    check(&on(Tier::Navigation, SHOP), &script(Mode::PlanOnly, &["control"]), "deny");
    check(&Facts { users_chrome: true, ..click }, &script(Mode::Auto, &["control"]), "deny");
    for text in
        ["desktop", "mcp", "spend", "read", "control@", "edit@shop.example", "control@*.example"]
    {
        assert!(text.parse::<Allowance>().is_err(), "{text}");
    }
}

#[test]
fn a_block_beats_everything_and_covers_subdomains() {
    let blocks = BlockList {
        sites: ["https://Shop.Example/cart", "*.ads.example", "intranet.example:8080"]
            .map(|text| text.parse().unwrap())
            .into(),
        apps: vec!["Vault".into()],
    };
    let authority = Authority {
        blocks,
        session_auto: true,
        mode: Mode::Auto,
        ..granted(GrantScope::Tier(Tier::Control))
    };
    for blocked in [
        SHOP,
        "http://a.b.shop.example:81",
        "https://shop.example.",
        "https://ads.example",
        "http://intranet.example:8080",
    ] {
        check(&on(Tier::Command, blocked), &authority, "deny");
    }
    for free in
        ["https://workshop.example", "https://shop.example.org", "http://intranet.example:9090"]
    {
        check(&on(Tier::Command, free), &authority, "allow");
    }
    check(
        &Facts { place: Some(Place::App("vault".into())), ..Facts::new(Tier::Desktop) },
        &authority,
        "deny",
    );
}

#[test]
fn after_private_content_a_new_site_asks_even_in_auto() {
    let guard = Some(NewSiteGuard { known_hosts: ["named.example".to_owned()].into() });
    let open = |address| Facts { carries_text: true, ..on(Tier::Navigation, address) };
    let auto = Authority {
        mode: Mode::Auto,
        session_auto: true,
        new_site_guard: guard.clone(),
        ..granted(GrantScope::Tier(Tier::Command))
    };
    check(&open("https://new.example"), &auto, "ask");
    check(&open("https://leak.named.example"), &auto, "ask");
    check(&open("https://www.named.example"), &auto, "allow");
    check(&open(SHOP), &auto, "allow");
    check(&on(Tier::Control, "https://new.example"), &auto, "allow");
    let unattended =
        |allow| Authority { new_site_guard: guard.clone(), ..script(Mode::Auto, allow) };
    check(&open(SHOP), &unattended(&[]), "deny");
    check(&open(SHOP), &unattended(&["edit"]), "deny");
    check(&open(SHOP), &unattended(&["command@shop.example"]), "allow");
}

#[test]
fn every_level_tier_and_mode_of_a_subagent() {
    // Each group is plan-only, cautious, edits, auto.
    let table = "
        tier       | c0                      | c1                      | c2                      | c3
        read       | allow allow allow allow | allow allow allow allow | allow allow allow allow | allow allow allow allow
        command    | deny  deny  deny  deny  | ask   ask   allow allow | ask   ask   allow allow | ask   ask   allow allow
        edit       | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  ask   allow allow | deny  ask   allow allow
        navigation | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny
        control    | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny
        desktop    | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny
        mcp        | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  ask   ask   ask
        publish    | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  once  once  once
        send       | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny
        spend      | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny  | deny  deny  deny  deny";
    for row in rows_of(table) {
        let facts = on(row[0].parse().unwrap(), SHOP);
        let columns =
            Level::ALL.into_iter().flat_map(|level| Mode::ALL.map(|mode| (Some(level), mode)));
        for (column, (ceiling, mode)) in columns.enumerate() {
            let expected = row[1 + column];
            check(&facts, &Authority { ceiling, ..watched(mode) }, expected);
            let unattended = match expected {
                "ask" => "deny",
                "once" => "pending",
                other => other,
            };
            check(&facts, &Authority { ceiling, ..script(mode, &[]) }, unattended);
            if expected == "deny" {
                let grants = granted(GrantScope::Tier(facts.tier)).grants;
                check(
                    &facts,
                    &Authority { ceiling, grants, session_auto: true, ..watched(mode) },
                    "deny",
                );
                check(&facts, &Authority { ceiling, ..script(mode, &["control", "edit"]) }, "deny");
            }
        }
    }
}
