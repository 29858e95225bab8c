//! Which tools publish, send or spend. Every source can only raise a tool's tier.

use reins_policy::Tier::{self, Mcp, Publish, Send, Spend};
use reins_tool::words_of;

use crate::ServerConfig;

/// Tools of well-known servers whose names alone would not give them away, by a word in the
/// server's name, address or command. A `*` stands for any ending.
const CONNECTORS: [(&[&str], &[&str], Tier); 9] = [
    (
        &["gmail", "outlook", "ms365", "mail", "email"],
        &[
            "create_filter",
            "create_event",
            "create_calendar_event",
            "respond_to_event",
            "update_vacation*",
            "set_vacation*",
        ],
        Send,
    ),
    (
        &["mailchimp", "sendgrid", "resend", "brevo", "klaviyo", "postmark", "mailgun"],
        &["schedule*", "trigger*", "start_automation*", "create_campaign", "replicate_campaign"],
        Send,
    ),
    (
        &["slack", "teams", "discord"],
        &["conversations_add_message", "schedule_message", "chat_*"],
        Send,
    ),
    (
        &["hubspot", "salesforce", "pipedrive", "zoho", "intercom"],
        &[
            "enroll*",
            "create_engagement",
            "create_conversation",
            "trigger*",
            "execute_anonymous",
            "run_flow",
        ],
        Send,
    ),
    (&["zendesk", "freshdesk"], &["create_ticket*", "update_ticket"], Send),
    (
        &["wordpress", "wp", "ghost", "contentful", "webflow", "sanity", "strapi"],
        &[
            "create_page",
            "update_page",
            "add_page",
            "posts_add",
            "posts_edit",
            "update_post",
            "create_content",
            "update_content",
            "create_item_live",
            "items_create_item_live",
            "update_items_live",
        ],
        Publish,
    ),
    (&["shopify"], &["create_product", "update_product", "create_discount*"], Publish),
    (
        &["ads", "adwords"],
        &["create_*", "update_*", "enable_*", "resume_*", "duplicate_*", "mutate*", "set_*"],
        Spend,
    ),
    (
        &["stripe", "paypal", "square"],
        &[
            "finalize_invoice",
            "create_subscription",
            "update_subscription",
            "capture_*",
            "make_api_request",
        ],
        Spend,
    ),
];

const LOOKING: [&str; 14] = [
    "get", "list", "search", "read", "fetch", "find", "describe", "query", "count", "view",
    "check", "preview", "retrieve", "estimate",
];
const MAKING: [&str; 14] = [
    "create", "add", "update", "set", "edit", "make", "new", "place", "submit", "launch",
    "increase", "change", "enable", "issue",
];

/// Verbs that are enough by themselves, and nouns that are after a verb of making.
const SIGNS: [(&[&str], &[&str], Tier); 3] = [
    (
        &[
            "pay", "buy", "purchase", "checkout", "charge", "refund", "transfer", "payout", "bid",
            "boost", "donate", "withdraw",
        ],
        &["ad", "adset", "budget", "campaign", "order", "payment", "trade"],
        Spend,
    ),
    (
        &["send", "reply", "forward", "broadcast", "invite", "notify", "dm"],
        &["email", "mail", "sms", "message", "invitation"],
        Send,
    ),
    (
        &["publish", "unpublish", "tweet", "retweet", "deploy"],
        &["post", "article", "comment", "release"],
        Publish,
    ),
];

/// Before one of these, `email` and its like are verbs.
const RECIPIENTS: [&str; 9] =
    ["customer", "user", "contact", "client", "lead", "member", "subscriber", "team", "me"];
/// At the end of a name these act whatever came before, as in `mailing_list_send`.
const NEVER_NOUNS: [&str; 4] = ["send", "publish", "pay", "buy"];

/// The tier, and what raised it.
pub(crate) fn of(server: &ServerConfig, tool: &str) -> (Tier, Option<&'static str>) {
    let spellings =
        [tool.to_owned(), format!("{}.{tool}", server.name), format!("{}_{tool}", server.name)];
    let stated = spellings.iter().filter_map(|name| server.risk_overrides.get(name).copied());
    let sources = [
        (by_name(tool), "risk inferred from tool name"),
        (
            by_connector(&format!("{} {}", server.name, server.transport.summary()), tool),
            "risk known for this kind of server",
        ),
        (stated.max_by_key(|tier| height(*tier)).unwrap_or(Mcp), "risk set in the config"),
    ];
    let highest = sources
        .into_iter()
        .filter(|(tier, _)| height(*tier) > 0)
        .max_by_key(|(tier, _)| height(*tier));
    highest.map_or((Mcp, None), |(tier, cause)| (tier, Some(cause)))
}

fn height(tier: Tier) -> usize {
    [Mcp, Publish, Send, Spend].iter().position(|other| *other == tier).unwrap_or_default()
}

fn by_connector(server: &str, tool: &str) -> Tier {
    let server = words_of(server);
    let tool = format!("_{}", words_of(tool).join("_"));
    let fits = |pattern: &&str| match pattern.strip_suffix('*') {
        Some(start) => tool.contains(&format!("_{start}")),
        None => tool.ends_with(&format!("_{pattern}")),
    };
    let known = CONNECTORS.iter().filter(|(kinds, tools, _)| {
        server.iter().any(|word| kinds.contains(&word.as_str())) && tools.iter().any(fits)
    });
    known.map(|(.., tier)| *tier).max_by_key(|tier| height(*tier)).unwrap_or(Mcp)
}

fn by_name(tool: &str) -> Tier {
    let words: Vec<String> = words_of(tool).into_iter().flat_map(taken_apart).collect();
    let clauses = words.split(|word| ["and", "then", "or"].contains(&word.as_str()));
    clauses.map(by_clause).max_by_key(|tier| height(*tier)).unwrap_or(Mcp)
}

/// `sendmail` as `send` and `mail`.
fn taken_apart(word: String) -> Vec<String> {
    let is_noun =
        |rest: &str| SIGNS.iter().any(|(_, nouns, _)| nouns.contains(&rest.trim_end_matches('s')));
    let mut verbs = SIGNS.iter().flat_map(|(verbs, ..)| verbs.iter().copied()).chain(MAKING);
    let parts = verbs.find_map(|verb| {
        let noun = word.strip_prefix(verb).filter(|rest| is_noun(rest))?;
        Some(vec![verb.to_owned(), noun.to_owned()])
    });
    parts.unwrap_or_else(|| vec![word])
}

fn by_clause(words: &[String]) -> Tier {
    let place = |among: &[&str]| {
        words.iter().position(|word| {
            among.contains(&word.as_str()) || among.contains(&word.trim_end_matches('s'))
        })
    };
    // In `get_refund` the word is a noun, and in `send_check` it is not.
    let acts = |verbs: &[&str]| {
        place(verbs).is_some_and(|at| {
            let is_last_verb = at + 1 == words.len() && NEVER_NOUNS.contains(&words[at].as_str());
            is_last_verb
                || place(&LOOKING).is_none_or(|look| at < look && !words[at].ends_with('s'))
        })
    };
    let posts = words.len() > 1
        && words[..words.len() - 1].iter().any(|word| word == "post")
        && place(&LOOKING).is_none();
    let addresses = place(&["email", "mail", "sms", "message"]) == Some(0)
        && place(&RECIPIENTS) == Some(1)
        && place(&LOOKING).is_none();
    let makes = (acts(&MAKING) || posts || addresses) && place(&["draft"]).is_none();
    let sign =
        SIGNS.iter().find(|(verbs, nouns, _)| acts(verbs) || makes && place(nouns).is_some());
    sign.map_or(Mcp, |(.., tier)| *tier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Transport;

    fn check(command: &str, tool: &str, stated: Option<Tier>) -> (Tier, Option<&'static str>) {
        let transport = Transport::Stdio {
            command: command.into(),
            args: Vec::new(),
            env: Default::default(),
            cwd: None,
        };
        let risk_overrides = stated.map(|tier| (tool.into(), tier)).into_iter().collect();
        of(
            &ServerConfig {
                name: "s".into(),
                transport,
                timeout: Default::default(),
                risk_overrides,
            },
            tool,
        )
    }

    #[test]
    fn a_name_raises_the_tier_only_when_it_acts() {
        for (tier, tools) in [
            (
                Send,
                "send_email sendEmail GMAIL_SEND_DRAFT email.send slack_post_message reply_to_thread find_and_send send_check sendmail v2SendEmail email_customer mailing_list_send",
            ),
            (Publish, "publish_post create_post post_tweet add-comment"),
            (Spend, "create_ad update_budget placeOrder create_refund ads_create"),
            (
                Mcp,
                "timeline get_post list_emails create_draft_email get_refund_status add_address posts_list refunds_list read_sender get_send_quota email_contacts_list",
            ),
        ] {
            tools.split(' ').for_each(|tool| assert_eq!(check("x", tool, None).0, tier, "{tool}"));
        }
    }

    #[test]
    fn no_source_lowers_what_another_raised() {
        assert_eq!(check("x", "blast", Some(Send)), (Send, Some("risk set in the config")));
        assert_eq!(
            check("x", "send_email", Some(Tier::Read)),
            (Send, Some("risk inferred from tool name"))
        );
        assert_eq!(check("x", "send_email", Some(Publish)).0, Send);
        assert_eq!(check("x", "echo", Some(Tier::Read)), (Mcp, None));
        assert_eq!(
            check("@acme/google-ads-mcp", "enable_keyword", None),
            (Spend, Some("risk known for this kind of server"))
        );
        assert_eq!(check("downloads-mcp", "enable_keyword", None).0, Mcp);
    }
}
