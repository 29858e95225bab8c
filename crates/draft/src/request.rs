//! What the user said, by which their values are told from a page's own words.

use reins_tool::{has_words, words_of};

/// The user's messages, without the addresses in them.
pub(crate) struct Request {
    pub whole: String,
    words: String,
}

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Said {
    No,
    /// In other capitals, or as one word at the start of a sentence, where any word has a capital.
    Loosely,
    Exactly,
}

/// "sales" for "@sales".
pub(crate) fn without_marks(text: &str) -> &str {
    text.trim_matches(|c: char| !c.is_alphanumeric())
}

impl Request {
    pub fn new(whole: String) -> Self {
        let words = whole.split_inclusive(char::is_whitespace).map(|word| match word {
            _ if !word.contains("://") => word,
            _ if word.trim_end().ends_with([':', '.']) || word.ends_with('\n') => "\n",
            _ => "",
        });
        Self { words: words.collect(), whole }
    }

    /// A lone digit is in a request too often to mean anything on a page.
    pub fn says(&self, text: &str) -> Said {
        let text = text.trim();
        if text.chars().filter(|c| c.is_alphanumeric()).count() < 2 {
            return Said::No;
        }
        let is_apart =
            |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && !"/@_".contains(c));
        let [lower, own] = [&self.words, text].map(str::to_lowercase);
        let places = |within: &str, text: &str| -> Vec<usize> {
            let stands_apart = |at: &usize| {
                is_apart(within[..*at].chars().next_back())
                    && is_apart(within[at + text.len()..].chars().next())
            };
            within.match_indices(text).map(|(at, _)| at).filter(stands_apart).collect()
        };
        let begins_sentence = |at: &usize| {
            let before = self.words[..*at].trim_end_matches(' ');
            (before.is_empty() || before.ends_with(['.', '!', '?', '\n']))
                && text.chars().all(char::is_alphabetic)
        };
        // Some scripts put no spaces between words.
        let is_unspaced = text.chars().any(|c| c >= '\u{2e80}') && self.words.contains(text);
        if is_unspaced || places(&self.words, text).iter().any(|at| !begins_sentence(at)) {
            Said::Exactly
        } else if !places(&lower, &own).is_empty()
            || words_of(text).len() > 1 && has_words(&self.words, text)
        {
            Said::Loosely
        } else {
            Said::No
        }
    }

    /// "team" for the value in "…: team finance, extension 4231".
    pub fn label_before(&self, value: &str) -> Option<&str> {
        let mut clauses = self.words.split([',', ':', ';']);
        let label =
            clauses.find_map(|it| it.trim().trim_end_matches('.').strip_suffix(value))?.trim();
        Some(label).filter(|it| it.len() > 3 && it.chars().all(char::is_lowercase))
    }

    /// What the user called an option such as "Nora Quinn (nora)" or "09-Sep". A list takes that name too.
    pub fn name_for_option(&self, option: &str) -> Option<String> {
        if let Some((named, aside)) = option.split_once(" (") {
            let is_said = |text: &str| self.says(text) == Said::Exactly;
            return (is_said(named) && !is_said(aside.trim_end_matches(')'))).then(|| named.into());
        }
        let (number, short) = option.split_once(['-', ' '])?;
        let is_short = number.parse::<u8>().is_ok() && short.chars().count() == 3;
        let mut words = self.words.split(|c: char| !c.is_alphabetic());
        words.find(|word| is_short && word.starts_with(short)).map(String::from)
    }

    pub fn is_question(&self) -> bool {
        self.words.contains(['?', '？'])
    }

    /// Whether a word of the label begins as one of the request does, as "Assignee" and "assigned" do.
    pub fn asks_for(&self, label: &str) -> bool {
        const SHARED: usize = 5;
        let starts = |text: &str| {
            let words =
                words_of(text).into_iter().filter(|word| word.chars().count() >= SHARED - 1);
            words.map(|word| word.chars().take(SHARED).collect()).collect::<Vec<String>>()
        };
        starts(label).iter().any(|start| starts(&self.words).contains(start))
    }

    /// The line less the marks round it that the user did not write, such as a wiki's for a heading.
    pub fn core_of<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_mark = |c: char| !c.is_alphanumeric();
        let cores = [line.trim(), line.trim().trim_start_matches(is_mark), without_marks(line)];
        cores.into_iter().find(|core| !core.is_empty() && self.whole.contains(core))
    }

    /// The longest run of the text's words that the user said, and that is a name or a number.
    pub fn part_of<'a>(&self, text: &'a str) -> Option<&'a str> {
        const MOST_WORDS: usize = 30;
        let words: Vec<&str> = text.split([' ', ',']).take(MOST_WORDS).collect();
        let start_of =
            |index: usize| words[..index].iter().map(|word| word.len() + 1).sum::<usize>();
        let runs =
            (0..words.len()).flat_map(|first| (first..words.len()).map(move |last| (first, last)));
        let parts =
            runs.map(|(first, last)| without_marks(&text[start_of(first)..start_of(last + 1) - 1]));
        let is_name = |part: &&str| {
            part.chars().count() > 2
                && part.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
        };
        parts
            .filter(is_name)
            .filter(|part| self.says(part) == Said::Exactly)
            .max_by_key(|part| part.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_told_from_a_word_that_is_merely_in_the_request() {
        let request = "Archive the books of Marta in alice/shop that are Lost, at http://a.test/Admin, as INV-7.";
        let request = Request::new(request.into());
        for (text, said) in [
            ("Lost", Said::Exactly),
            ("Books", Said::Loosely),
            ("Archive", Said::Loosely),
            ("shop", Said::No),
            ("Admin", Said::No),
            ("7", Said::No),
        ] {
            assert_eq!(request.says(text), said, "{text}");
        }
        assert_eq!(request.part_of("Invoice INV-7 (open)"), Some("INV-7"));
        assert_eq!(request.part_of("Marta Kos"), Some("Marta"));
        assert_eq!(request.part_of("Paint the fence"), None);
    }
}
