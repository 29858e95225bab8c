use proptest::{
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::RngSeed,
};

use super::*;

const SITES: [&str; 3] = [SHOP, "https://pay.shop.example", "https://news.example"];

prop_compose! {
    fn any_facts()(
        tier in select(&Tier::ALL[..]),
        place in option::weighted(0.9, select(&SITES[..])),
        flags in any::<[bool; 3]>(),
        consequence in option::weighted(0.2, select(&[Consequence::Pays, Consequence::Deletes][..])),
        always_ask in option::weighted(0.1, Just(AlwaysAsk::SensitiveApp)),
    ) -> Facts {
        let [runs_script, carries_text, users_chrome] = flags;
        Facts { tier, place: place.map(site), runs_script, carries_text, consequence, users_chrome, reads_private: false, only_reads: false, always_ask, raised_by: None }
    }
}

prop_compose! {
    fn any_authority()(
        mode in select(&Mode::ALL[..]),
        flags in any::<[bool; 4]>(),
        attendance in select(&[Attendance::Absent, Attendance::Reachable, Attendance::Present][..]),
        ceiling in option::weighted(0.2, select(&[Level::C0, Level::C1, Level::C2, Level::C3][..])),
        grants in prop::collection::vec((select(&SITES[..]), option::of(select(&Tier::ALL[..]))), 0..4),
        allowances in subsequence(&["control", "edit", "command", "navigation@shop.example"][..], 0..3),
    ) -> Authority {
        let [session_auto, guarded, mandated, is_standing] = flags;
        let grant = |(address, tier): (&str, Option<Tier>)| {
            Grant { place: site(address), scope: tier.map_or(GrantScope::Scripts, GrantScope::Tier) }
        };
        Authority {
            mode, attendance, session_auto, ceiling,
            grants: grants.into_iter().map(grant).collect(),
            allowances: allowances.into_iter().map(|text| text.parse().unwrap()).collect(),
            mandate: mandated.then(|| Mandate { sites: vec![SHOP.parse().unwrap()], consequences: vec![Consequence::Deletes], is_standing }),
            blocks: BlockList::default(),
            new_site_guard: guarded.then(NewSiteGuard::default),
        }
    }
}

const LOWERINGS: [fn(&mut Authority); 12] = [
    |a| a.mandate = None,
    |a| a.mandate.iter_mut().for_each(|mandate| mandate.is_standing = false),
    |a| a.allowances = a.allowances.drain(..).map(|it| it.for_schedule(false)).collect(),
    |a| a.mode = Mode::ALL.into_iter().rfind(|mode| *mode < a.mode).unwrap_or(a.mode),
    |a| a.attendance = Attendance::Absent,
    |a| a.attendance = if a.attendance.can_answer() { Attendance::Reachable } else { a.attendance },
    |a| a.session_auto = false,
    |a| a.ceiling = Some(a.ceiling.map_or(Level::C3, |_| Level::C0)),
    |a| drop(a.grants.pop()),
    |a| drop(a.allowances.pop()),
    |a| a.blocks.sites.push("shop.example".parse().unwrap()),
    |a| a.new_site_guard = Some(NewSiteGuard::default()),
];

fn freedom(facts: &Facts, authority: &Authority) -> u8 {
    match decide(facts, authority).verdict {
        Verdict::Deny => 0,
        Verdict::Defer => 1,
        Verdict::Ask { .. } => 2,
        Verdict::Allow => 3,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn less_authority_never_allows_more(facts in any_facts(), authority in any_authority()) {
        for lower in LOWERINGS {
            let mut lowered = authority.clone();
            lower(&mut lowered);
            prop_assert!(freedom(&facts, &lowered) <= freedom(&facts, &authority), "{lowered:?}");
        }
    }

    #[test]
    fn coarse_policy_denies_only_what_policy_would(facts in any_facts(), authority in any_authority()) {
        if coarse_denial(facts.tier, &authority).is_some() {
            prop_assert_eq!(decide(&facts, &authority).verdict, Verdict::Deny);
        }
    }

    #[test]
    fn an_offered_grant_allows_the_call_it_was_offered_for(facts in any_facts(), mut authority in any_authority()) {
        if let Verdict::Ask { offer: Some(grant) } = decide(&facts, &authority).verdict {
            authority.grants.push(grant);
            prop_assert_eq!(decide(&facts, &authority).verdict, Verdict::Allow);
        }
    }

    #[test]
    fn a_mandate_adds_only_browser_steps_on_its_own_site(facts in any_facts(), authority in any_authority()) {
        if decide(&facts, &authority).rule == Rule::Mandated {
            prop_assert!(authority.attendance.can_answer() && Tier::Control.includes(facts.tier));
            prop_assert!(facts.place.is_none() && facts.tier.only_looks() || facts.place == Some(site(SHOP)));
            prop_assert!(!facts.runs_script && facts.always_ask.is_none() && facts.consequence != Some(Consequence::Pays));
        }
    }

    #[test]
    fn a_parsed_site_prints_as_itself(text in "(https?://)?[a-zA-Zé0-9.*:@/ -]{0,16}") {
        if let Ok(site) = text.parse::<Site>() {
            prop_assert_eq!(site.to_string().parse(), Ok(site));
        }
        if let Ok(blocked) = text.parse::<BlockedSite>() {
            prop_assert!(!blocked.to_string().is_empty());
        }
    }
}
