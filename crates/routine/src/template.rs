//! Text in which `{{name}}` stands for a value, and `{{{{` for two braces. Where the value is a file's
//! path, `{{name.name}}` is the file's name and `{{name.stem}}` that without its ending. For "Bike Shed",
//! `{{name.slug}}` is bike-shed and `{{name.snake}}` is bike_shed.

use std::path::Path;

const MAX_NAME_CHARS: usize = 40;

enum Piece<'a> {
    Text(String),
    Name(&'a str, Part),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    FileName,
    FileStem,
    Slug,
    Snake,
}

impl Part {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Whole => "",
            Self::FileName => ".name",
            Self::FileStem => ".stem",
            Self::Slug => ".slug",
            Self::Snake => ".snake",
        }
    }

    pub fn of(self, value: &str) -> String {
        let joined = |mark: &str| {
            let words = value.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            words.collect::<Vec<_>>().join(mark).to_lowercase()
        };
        let part = match self {
            Self::Whole => return value.into(),
            Self::Slug => return joined("-"),
            Self::Snake => return joined("_"),
            Self::FileName => Path::new(value).file_name(),
            Self::FileStem => Path::new(value).file_stem(),
        };
        part.and_then(|part| part.to_str()).unwrap_or_default().into()
    }
}

/// What stands between the braces, as a name and the part of its value.
pub fn split(inside: &str) -> (&str, Part) {
    let by = |part: Part| Some((inside.strip_suffix(part.suffix())?, part));
    let parts = [Part::FileName, Part::FileStem, Part::Slug, Part::Snake];
    parts.into_iter().find_map(by).unwrap_or((inside, Part::Whole))
}

pub fn is_name(text: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut text = String::new();
    while let Some(start) = rest.find("{{") {
        text += &rest[..start];
        let inner = &rest[start + 2..];
        let name = inner.split(['{', '}']).next().unwrap_or_default();
        if let Some(after) = inner.strip_prefix("{{") {
            text += "{{";
            rest = after;
        } else if let Some(after) = inner[name.len()..].strip_prefix("}}")
            && let (name, part) = split(name.trim())
            && is_name(name)
        {
            pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Name(name, part)]);
            rest = after;
        } else {
            text.push('{');
            rest = &rest[start + 1..];
        }
    }
    pieces.push(Piece::Text(text + rest));
    pieces
}

fn join(
    template: &str,
    text: impl Fn(&str) -> String,
    name: impl Fn(&str, Part) -> Option<String>,
) -> String {
    let each = |piece| match piece {
        Piece::Text(own) => text(&own),
        Piece::Name(own, part) => {
            name(own, part).unwrap_or_else(|| placeholder(&format!("{own}{}", part.suffix())))
        }
    };
    pieces(template).into_iter().map(each).collect()
}

pub fn placeholder(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// The template that stands for exactly this text.
pub fn literal(text: &str) -> String {
    text.replace("{{", "{{{{")
}

pub fn names(template: &str) -> Vec<String> {
    let name = |piece| if let Piece::Name(name, _) = piece { Some(name.to_owned()) } else { None };
    pieces(template).into_iter().filter_map(name).collect()
}

/// Plain text. A value is never read as a template, and a name without one is left in its braces.
pub fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    fill_escaped(template, value, |text| text)
}

/// The same, with `escape` applied to each value once its part has been taken.
pub fn fill_escaped(
    template: &str,
    value: impl Fn(&str) -> Option<String>,
    escape: impl Fn(String) -> String,
) -> String {
    join(template, str::to_owned, |name, part| Some(escape(part.of(&value(name)?))))
}

/// Puts another template in the place of a name.
pub fn replace_name(template: &str, name: &str, with: &str) -> String {
    let part_of = |part: Part| match &names(with)[..] {
        [other] if with == placeholder(other) => placeholder(&format!("{other}{}", part.suffix())),
        _ => part.of(with),
    };
    join(template, literal, |own, part| (own == name).then(|| part_of(part)))
}

/// Puts a name in the place of each whole occurrence of `value`.
pub fn abstract_value(template: &str, value: &str, name: &str) -> String {
    let each = |text: &str| {
        let mut done = String::new();
        let mut rest = text;
        while let Some(start) = find_whole(rest, value) {
            done += &(literal(&rest[..start]) + &placeholder(name));
            rest = &rest[start + value.len()..];
        }
        done + &literal(rest)
    };
    join(template, each, |_, _| None)
}

/// Where `part` first stands in `text` other than inside a longer word.
pub fn find_whole(text: &str, part: &str) -> Option<usize> {
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|c| c.is_some_and(char::is_alphanumeric))
    };
    let is_whole = |start: &usize| {
        !joins(text[..*start].chars().next_back(), part.chars().next())
            && !joins(part.chars().next_back(), text[start + part.len()..].chars().next())
    };
    text.match_indices(part).map(|(start, _)| start).find(is_whole).filter(|_| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_value_is_not_read_as_a_template() {
        let value = |name: &str| (name == "a").then(|| "{{b}}".into());
        assert_eq!(
            fill("{{ a }}, {{b}}, {{{{a}}, {{not a name}}", value),
            "{{b}}, {{b}}, {{a}}, {{not a name}}"
        );
        assert_eq!(
            abstract_value("Bob and Bobby, {{Bob}}", "Bob", "who"),
            "{{who}} and Bobby, {{Bob}}"
        );
    }

    #[test]
    fn a_part_is_taken_before_it_is_escaped() {
        let escape = |text: String| text.replace(' ', "%20");
        let filled =
            fill_escaped("/{{a}}/{{a.snake}}/{{a.slug}}", |_| Some("Bike shed".into()), escape);
        assert_eq!(filled, "/Bike%20shed/bike_shed/bike-shed");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn abstracting_a_value_and_filling_it_in_gives_the_text_back(text in "(\\{|\\}|\\{\\{|x|é| |Bob){0,12}") {
            prop_assert!(names(&literal(&text)).is_empty());
            let template = abstract_value(&literal(&text), "Bob", "x");
            prop_assert_eq!(fill(&template, |_| Some("Bob".into())), text);
        }
    }
}
