use crate::{AlwaysAsk, Authority, Consequence, Facts, Grant, Mandate, Mode, Rule, Site, Tier};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    /// `offer` is the grant that the card may offer beside once and deny.
    Ask {
        offer: Option<Grant>,
    },
    /// Kept for a person to approve later.
    Defer,
    Deny,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    pub verdict: Verdict,
    pub rule: Rule,
}

/// The first of these that applies: hard denial, ceiling, always-ask, grant, mode.
pub fn decide(facts: &Facts, authority: &Authority) -> Decision {
    let decision = |verdict, rule| Decision { verdict, rule };
    if let Some(place) = facts.place.as_ref().filter(|place| authority.blocks.covers(place)) {
        return decision(Verdict::Deny, Rule::Blocked(place.clone()));
    }
    if let Some(rule) = tier_denial(facts.tier, authority) {
        return decision(Verdict::Deny, rule);
    }
    if facts.tier.is_irreversible() {
        return match authority.attendance.can_answer() {
            true => decision(Verdict::Ask { offer: None }, Rule::Irreversible(facts.tier)),
            false => decision(Verdict::Defer, Rule::Deferred(facts.tier)),
        };
    }
    let (offer, rule) = if let Some(reason) = always_ask(facts) {
        (None, Rule::AlwaysAsk(reason))
    } else if let Some(mandate) = mandate(authority).filter(|mandate| mandate.covers(facts)) {
        let rule = if mandate.is_standing { Rule::Scheduled } else { Rule::Mandated };
        return decision(Verdict::Allow, rule);
    } else if let Some(site) = new_site(facts, authority) {
        (Grant::for_call(facts), Rule::NewSite(site.clone()))
    } else if let Some(rule) = leave(facts, authority) {
        return decision(Verdict::Allow, rule);
    } else if !authority.attendance.can_answer() {
        (
            None,
            Rule::NeedsAllowance {
                tier: facts.tier,
                site: facts.site().cloned(),
                users_chrome: facts.users_chrome,
            },
        )
    } else if let Some(consequence) = facts.consequence {
        (None, Rule::Consequential(consequence))
    } else {
        (Grant::for_call(facts), Rule::ModeAsks(authority.mode, facts.tier))
    };
    decision(
        if authority.attendance.can_answer() { Verdict::Ask { offer } } else { Verdict::Deny },
        rule,
    )
}

/// Why every call of this tier would be denied. Preparing a call has effects of its own (starting
/// a browser or a server), so the gate asks this first.
pub fn coarse_denial(tier: Tier, authority: &Authority) -> Option<Rule> {
    tier_denial(tier, authority).or_else(|| {
        let possible = authority.attendance.can_answer()
            || tier.is_irreversible()
            || mode_allows(tier, authority)
            || mandate(authority).is_some() && Tier::Control.includes(tier)
            || allowances(authority).any(|allowance| allowance.tier.includes(tier));
        (!possible).then_some(Rule::NeedsAllowance { tier, site: None, users_chrome: false })
    })
}

fn tier_denial(tier: Tier, authority: &Authority) -> Option<Rule> {
    if authority.mode.denies(tier) {
        Some(Rule::PlanOnly(tier))
    } else if tier == Tier::Desktop && !authority.attendance.is_watching()
        || tier == Tier::Mcp && !authority.attendance.can_answer()
    {
        Some(Rule::NeverUnattended(tier))
    } else {
        authority.ceiling.filter(|level| !level.admits(tier)).map(|_| Rule::AboveCeiling(tier))
    }
}

fn always_ask(facts: &Facts) -> Option<AlwaysAsk> {
    let pays = facts.users_chrome && facts.consequence == Some(Consequence::Pays);
    facts.always_ask.or(pays.then_some(AlwaysAsk::PayingInUsersChrome))
}

fn new_site<'a>(facts: &'a Facts, authority: &Authority) -> Option<&'a Site> {
    let guard = authority.new_site_guard.as_ref().filter(|_| facts.carries_text)?;
    facts.site().filter(|site| {
        !guard.knows(site)
            && !grants(authority).any(|grant| Some(&grant.place) == facts.place.as_ref())
            && !allowances(authority)
                .any(|allowance| allowance.tier != Tier::Edit && allowance.reaches(facts))
    })
}

fn leave(facts: &Facts, authority: &Authority) -> Option<Rule> {
    if let Some(grant) = grants(authority).find(|grant| grant.covers(facts)) {
        Some(Rule::Granted(grant.place.clone()))
    } else if let Some(allowance) = allowances(authority)
        .find(|allowance| allowance.tier.includes(facts.tier) && allowance.reaches(facts))
    {
        Some(if allowance.is_scheduled { Rule::Scheduled } else { Rule::Allowed(allowance.tier) })
    } else if mode_allows(facts.tier, authority) {
        Some(Rule::ModeAllows(authority.mode, facts.tier))
    } else {
        let auto = authority.session_auto
            && authority.attendance.is_watching()
            && authority.mode != Mode::PlanOnly;
        auto.then_some(Rule::SessionAuto)
    }
}

fn mode_allows(tier: Tier, authority: &Authority) -> bool {
    authority.mode.allows(tier) && (authority.attendance.is_watching() || tier != Tier::Control)
}

fn mandate(authority: &Authority) -> Option<&Mandate> {
    authority.mandate.as_ref().filter(|it| it.is_standing || authority.attendance.can_answer())
}

/// A script has only what its flags allow, whatever was granted on a card.
fn grants(authority: &Authority) -> impl Iterator<Item = &Grant> {
    authority.grants.iter().filter(|_| authority.attendance.can_answer())
}

fn allowances(authority: &Authority) -> impl Iterator<Item = &crate::Allowance> {
    authority.allowances.iter().filter(|_| authority.mode != Mode::PlanOnly)
}
