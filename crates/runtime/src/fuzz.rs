//! The parsers that `scripts/fuzz` feeds. Each target panics if what must hold for any input does not.

use std::{fmt::Display, str::FromStr};

use reins_local_model::Source;
use reins_net::AllowedHost;
use reins_policy::{Allowance, BlockedSite, Site, hosts_named_in};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 11] = [
    ("config", reins_config::fuzz::config),
    ("document", reins_documents::fuzz::document),
    ("names", names),
    ("page", reins_web::fuzz::page),
    ("routine", reins_routine::fuzz::routine),
    ("rows", reins_replay::fuzz::rows),
    ("schedule", reins_schedule::fuzz),
    ("stream", reins_model::fuzz::stream),
    ("table", reins_data::fuzz::table),
    ("text", untrusted_text),
    ("written", reins_documents::fuzz::written),
];

/// What a card or Settings shows must mean the same when it is stored and read again.
fn reads_back<T: FromStr + Display + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert!(value.to_string().parse().ok().as_ref() == Some(&value), "{text:?} became {value}");
    }
}

fn names(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    reads_back::<Site>(text);
    reads_back::<BlockedSite>(text);
    reads_back::<AllowedHost>(text);
    reads_back::<reins_desktop::Chord>(text);
    reins_browser::fuzz::name(text);
    let _ = (text.parse::<Allowance>(), reins_tool::parse_url(text), Source::parse(text));
    let _ = (hosts_named_in(text).count(), reins_config::servers::words_of_line(text));
}

fn untrusted_text(bytes: &[u8]) {
    reins_local::fuzz::file(bytes);
    let text = &*String::from_utf8_lossy(bytes);
    reins_host::redact::likely_secret_fields(&reins_host::redact::data(text));
    let fenced = reins_gate::fence(text, text).to_lowercase().replace(char::is_whitespace, "");
    assert_eq!(["<untrusted", "</untrusted"].map(|tag| fenced.matches(tag).count()), [1, 1]);
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    #[test]
    fn every_seed_and_past_finding_passes() {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/fuzz");
        for (name, target) in super::TARGETS {
            for seed in fs::read_dir(seeds.join(name)).unwrap() {
                let path = seed.unwrap().path();
                println!("{}", path.display());
                target(&fs::read(path).unwrap());
            }
        }
    }
}
