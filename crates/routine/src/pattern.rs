//! What a page says, with `*` for the parts that differ from one run to the next.

use reins_tool::{has_words, words_of};

pub const ANY: &str = "*";
const MOST_WORDS_FOR_ANY: usize = 16;
/// How many words after a number can change with it, as in "1 comment" and "3 comments".
const COUNTED_WORDS: usize = 2;

fn tokens(text: &str) -> Vec<&str> {
    let parts = text.split_whitespace().flat_map(|word| {
        let parts = word.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        parts.chain((word == ANY).then_some(ANY))
    });
    parts.collect()
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn is_inflection(a: &str, b: &str) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    shared >= 4 && shared + 2 >= a.chars().count().max(b.chars().count())
}

/// `template` is a line in which names already stand for values. `data` are texts of the record at hand.
pub fn of(template: &str, data: &[&str]) -> String {
    let start: Vec<&str> = template.split_whitespace().take(2).collect();
    // Any word has a capital at the start, so "The" is not a title's for that alone.
    let begins_with_data = data.iter().any(|text| {
        has_words(text, &start.join(" ")) || start.first().is_some_and(|word| has_words(word, text))
    });
    let data: Vec<String> = data.iter().flat_map(|text| words_of(&text.to_lowercase())).collect();
    let mut words: Vec<&str> = Vec::new();
    for word in template.split_whitespace() {
        let own = words_of(&word.to_lowercase());
        let is_name = word.contains(char::is_uppercase) && (begins_with_data || !words.is_empty())
            || word.contains('@');
        let is_zero = own == ["0"];
        let varies = !word.contains("{{")
            && (has_digit(word) && !is_zero
                || is_name && !own.is_empty() && own.iter().all(|own| data.contains(own)));
        if !varies || words.last() != Some(&ANY) {
            words.push(if varies { ANY } else { word });
        }
    }
    words.join(" ")
}

/// Whether it has words of its own, by which another line could differ from it.
pub fn is_telling(pattern: &str) -> bool {
    pattern.contains(char::is_alphabetic)
}

/// `*` stands for numbers and for words of `data`. It never takes in another word, which could be
/// "not", nor a count of nothing.
pub fn matches(pattern: &str, line: &str, data: &[&str]) -> bool {
    let lower = |words: &[&str]| words.iter().map(|word| word.to_lowercase()).collect::<Vec<_>>();
    let names: Vec<&str> = data.iter().flat_map(|text| tokens(text)).collect();
    let data: Vec<Vec<String>> = data.iter().map(|text| lower(&tokens(text))).collect();
    let parts = line.split_whitespace().filter(|word| *word != ANY);
    let (line, is_in_number): (Vec<&str>, Vec<bool>) =
        parts.flat_map(|word| tokens(word).into_iter().map(|part| (part, has_digit(word)))).unzip();
    let is_quoted = |words: &[&str]| {
        let words = lower(words);
        data.iter().any(|text| text.windows(words.len()).any(|own| own == words))
    };
    // A plain word that some value happens to hold counts only with a neighbour that it has there.
    let may_vary = |at: usize| {
        let neighbours = &line[at.saturating_sub(1)..line.len().min(at + 2)];
        is_in_number[at]
            || line[at].starts_with(char::is_uppercase) && names.contains(&line[at])
            || data.contains(&lower(&line[at..=at]))
            || neighbours.windows(2).any(is_quoted)
    };
    let is_counted =
        |at: usize| line[at.saturating_sub(COUNTED_WORDS)..at].iter().any(|it| has_digit(it));
    // The places in the line that the pattern so far can end at.
    let mut ends = vec![0];
    for token in tokens(pattern) {
        let after = |start: &usize| -> Vec<usize> {
            let start = *start;
            if token == ANY {
                let words =
                    (start..line.len()).take(MOST_WORDS_FOR_ANY).take_while(|at| may_vary(*at));
                return words.map(|at| at + 1).filter(|end| line[start..*end] != ["0"]).collect();
            }
            let own = token.to_lowercase();
            let word = line.get(start).map(|word| word.to_lowercase());
            let fits = word
                .is_some_and(|word| word == own || is_counted(start) && is_inflection(&word, &own));
            fits.then_some(start + 1).into_iter().collect()
        };
        ends = ends.iter().flat_map(after).collect();
        ends.sort_unstable();
        ends.dedup();
    }
    !line.is_empty() && ends.contains(&line.len())
}

/// Whether the two say the same but for their numbers.
pub fn is_like(line: &str, other: &str) -> bool {
    line == other || matches(&of(line, &[]), other, &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_announcement_recurs_with_other_data_and_no_other_does() {
        for (recorded, later, recurs) in [
            ("3 comments moved to the Trash.", "1 comment moved to the Trash.", true),
            ("3 comments moved to the Trash.", "0 comments moved to the Trash.", false),
            ("3 saved", "3 failed", false),
            ("Order 12 saved", "Order 13 NOT saved", false),
            ("Order 12 saved", "Order 13 not saved", false),
            ("Payment 12", "Payment 13 Failed", false),
            ("Invoice A-7 for Marta Kos is paid", "Invoice B-12 for Jo de Wit is paid", true),
            ("Invoice A-7 for Marta Kos is paid", "Invoice B-12 for Jo is not paid", false),
            ("Marta Kos saved", "Not saved", false),
            ("Kos is saved", "Kos is saved", true),
            ("Saved", "Saved with errors", false),
            ("Nachricht gesendet.", "Nachricht nicht gesendet.", false),
            ("已保存", "保存失败", false),
        ] {
            let pattern = of(recorded, &["Marta Kos"]);
            assert_eq!(
                matches(&pattern, later, &["Jo de Wit", "Do not ring"]),
                recurs,
                "{pattern}: {later}"
            );
            assert!(matches(&pattern, recorded, &["Marta Kos"]), "{pattern}");
        }
    }
}
