//! Whether typed text arrived as it was sent.

use reins_page::defuse;
use reins_tool::{quote, shorten};
use similar::{DiffOp, TextDiff};

use crate::Element;

const MOST_NAMED: usize = 5;
/// A text that is less like the typed one than this is some other text.
const LEAST_LIKENESS: u32 = 600;

fn lines_in(elements: &[Element]) -> Vec<&str> {
    elements.iter().filter_map(|element| element.value.as_deref()).flat_map(str::lines).collect()
}

/// One sentence, by the window's elements before and after.
pub(crate) fn read_back(typed: &str, then: &[Element], now: &[Element]) -> String {
    let (old, new) = (lines_in(then), lines_in(now));
    let naming =
        |it: &Element| (it.identity.clone(), it.name.clone(), it.value.clone(), it.states.clone());
    if then.iter().map(naming).eq(now.iter().map(naming)) {
        return "Nothing in the window changed, so the keys may have gone nowhere.".into();
    }
    let was_added = |it: &Element| {
        let held = then
            .iter()
            .find(|old| old.identity == it.identity)
            .and_then(|old| old.value.as_deref());
        let is_longer = |(held, now): (&str, &str)| {
            !now.contains('\n') && now.replacen(typed, "", 1) == held && now != held
        };
        it.role == Some("textbox") && held.zip(it.value.as_deref()).is_some_and(is_longer)
    };
    let note = if now.iter().any(was_added) { " It was added to what the field held." } else { "" };
    judge(typed, &old, &new) + note
}

fn judge(typed: &str, old: &[&str], new: &[&str]) -> String {
    let mut unmatched = old.to_vec();
    let is_changed = |line: &&str| {
        unmatched.iter().position(|old| old == line).map(|at| unmatched.swap_remove(at)).is_none()
    };
    let changed: Vec<&str> = new.iter().copied().filter(is_changed).collect();
    let parts = typed.split(['\n', '\t']).map(str::trim).filter(|part| !part.is_empty());
    let mut corrections = Vec::new();
    let mut unseen = Vec::new();
    for part in parts.filter(|part| !changed.iter().any(|line| line.contains(part))) {
        match changed
            .iter()
            .filter_map(|line| corrected(part, line))
            .max_by_key(|(likeness, _)| *likeness)
        {
            Some((_, words)) => corrections.extend(words),
            // It may have been typed over the very same text.
            None if new.iter().any(|line| line.contains(part)) => {}
            None => unseen.push(shown(part)),
        }
    }
    corrections.dedup();
    let named = |all: &[String]| {
        all[..all.len().min(MOST_NAMED)].join(", ")
            + if all.len() > MOST_NAMED { " and more" } else { "" }
    };
    let sentences = [
        (!corrections.is_empty()).then(|| {
            format!(
                "The app changed the text: {}. To keep it as it is, type it with `exact`.",
                named(&corrections)
            )
        }),
        (!unseen.is_empty()).then(|| {
            format!("This does not show now, so it was not read back: {}.", named(&unseen))
        }),
    ];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();
    if sentences.is_empty() {
        "The text reads back as it was typed.".into()
    } else {
        sentences.join(" ")
    }
}

fn shown(text: &str) -> String {
    quote(&defuse(&shorten(text, 60)))
}

/// How like the typed text the line is, in thousandths, and the words that differ. Nothing if it is some other text.
fn corrected(typed: &str, line: &str) -> Option<(u32, Vec<String>)> {
    let [typed, line] = [typed, line].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let small = |words: &[&str]| words.join(" ").to_lowercase();
    let wanted = small(&typed);
    let likeness =
        |stretch: &&[&str]| (TextDiff::from_chars(&wanted, small(stretch)).ratio() * 1000.0) as u32;
    // Each stretch is compared, so a long text is taken to be where its first word is.
    let stretches = line.windows(typed.len().min(line.len()).max(1));
    let is_candidate = |stretch: &&[&str]| {
        typed.len() < 12
            || stretch[1..].contains(&typed[1])
            || stretch[0].eq_ignore_ascii_case(typed[0])
    };
    let best = stretches.filter(is_candidate).take(200).max_by_key(likeness)?;
    let differing = similar::capture_diff_slices(similar::Algorithm::Myers, &typed, best);
    let pair = |op: &DiffOp| {
        format!(
            "{} became {}",
            shown(&typed[op.old_range()].join(" ")),
            shown(&best[op.new_range()].join(" "))
        )
    };
    let words: Vec<String> =
        differing.iter().filter(|op| !matches!(op, DiffOp::Equal { .. })).map(pair).collect();
    let least = if wanted.len() < 5 { 1000 } else { LEAST_LIKENESS };
    (likeness(&best) >= least && !words.is_empty()).then_some((likeness(&best), words))
}

#[test]
fn what_the_app_changed_or_lost_is_named() {
    for (typed, old, new, told) in [
        ("An iPhone\n", &["Dear Al,"][..], &["Dear Al,", "An iPhone"][..], "reads back"),
        (
            "the iPhone (c) is here",
            &["So:"],
            &["So: the Iphone © is here"],
            r#""iPhone (c)" became "Iphone ©""#,
        ),
        ("Al\tapril\n", &[], &["Al", "April"], r#""april" became "April""#),
        ("D1\n", &[], &["1"], r#"not read back: "D1""#),
        ("Total", &["Total", "1"], &["Total", "2"], "reads back"),
        ("Invoice", &["1"], &["2"], r#"not read back: "Invoice""#),
    ] {
        let sentence = judge(typed, old, new);
        assert!(sentence.contains(told), "{typed}: {sentence}");
    }
}
