//! Counting and comparing words.

/// "1 line", "2 lines".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In lower case, with names such as `sendEmail` and `send_email` taken apart.
pub fn words_of(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in text.chars() {
        spaced.extend((after_lower && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        after_lower = c.is_lowercase() || c.is_ascii_digit();
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

/// Whether the words of `phrase` stand together in `text`, whatever the case and punctuation.
pub fn has_words(text: &str, phrase: &str) -> bool {
    let text = words_of(&text.to_lowercase());
    let phrase = words_of(&phrase.to_lowercase());
    !phrase.is_empty() && text.windows(phrase.len()).any(|words| words == phrase)
}
