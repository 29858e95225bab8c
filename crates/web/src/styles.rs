//! As much of a page's CSS as changes what its text says. Nothing is laid out.

use std::collections::HashMap;

use cssparser::{Delimiter, ParseError, Parser, Token};
use dom_query::{Matcher, NodeRef};

const MAX_RULES: usize = 20_000;
/// For one class, id or tag, so that a sheet cannot make each element cost a search of all of it.
const MAX_RULES_PER_KEY: usize = 60;
const MAX_NESTING: usize = 4;
const PROPERTIES: &str = "background background-color bottom content counter-reset display font-weight \
    height inset left list-style list-style-type opacity position right text-decoration \
    text-decoration-line top vertical-align visibility white-space width";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Element,
    Before,
    After,
}

type Declarations = Vec<(String, String)>;

struct Rule {
    matcher: Matcher,
    part: Part,
    /// Its ids, then its classes and the like, then its place in the sheets.
    rank: (usize, usize, usize),
    declarations: Declarations,
}

/// The rules, by a class, an id or a tag that their subject must have.
#[derive(Default)]
pub(crate) struct Styles {
    rules: HashMap<String, Vec<Rule>>,
    count: usize,
}

/// The declarations that apply to one element, weakest first.
#[derive(Default)]
pub(crate) struct Style(Declarations);

impl Style {
    /// The value of whichever of these properties wins.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let found = self.0.iter().rfind(|(name, _)| names.contains(&name.as_str()));
        found.map(|(_, value)| value.as_str())
    }

    pub fn has(&self, names: &[&str], word: &str) -> bool {
        self.get(names)
            .is_some_and(|value| value.split(' ').any(|own| own.eq_ignore_ascii_case(word)))
    }

    /// It is laid over all of its parent, and nothing shows through.
    pub fn covers_parent(&self) -> bool {
        let is = |name: &str, values: &[&str]| {
            self.get(&[name]).is_some_and(|own| values.contains(&own))
        };
        let at_edge = |side: &str| is(side, &["0", "0px"]) || is("inset", &["0", "0px"]);
        let spans = |start, end, size| at_edge(start) && (at_edge(end) || is(size, &["100%"]));
        let is_opaque = self.get(&["background", "background-color"]).is_some_and(|colour| {
            let is_hex = colour.starts_with('#') && matches!(colour.len(), 4 | 7);
            is_hex
                || colour.starts_with("rgb(") && !colour.contains('/')
                || cssparser::color::parse_named_color(colour).is_ok()
        });
        is("position", &["absolute"])
            && spans("top", "bottom", "height")
            && spans("left", "right", "width")
            && is_opaque
            && self.shows()
    }

    pub fn shows(&self) -> bool {
        !self.has(&["display"], "none")
            && !self.has(&["visibility"], "hidden")
            && !self.has(&["opacity"], "0")
    }
}

type Parsed<T> = Result<T, ParseError<()>>;

fn declarations_in(parser: &mut Parser<'_>) -> Declarations {
    let mut found = Vec::new();
    while !parser.is_exhausted() {
        let declaration = parser.parse_until_after(Delimiter::Semicolon, |parser| -> Parsed<_> {
            let name = parser.expect_ident()?.to_ascii_lowercase();
            parser.expect_colon()?;
            let start = parser.position();
            while parser.next().is_ok() {}
            Ok((name, parser.slice_from(start).trim_end_matches("!important").trim().to_owned()))
        });
        found.extend(
            declaration.ok().filter(|(name, _)| PROPERTIES.split(' ').any(|known| known == name)),
        );
    }
    found
}

/// What the last part of a selector requires: `.class`, `#id`, a tag, or `*`.
fn key_of(selector: &str) -> String {
    let mut parser = Parser::new(selector);
    let mut key = "*".to_owned();
    let mut after_dot = false;
    let mut starts_part = true;
    while let Ok(token) = parser.next_including_whitespace() {
        match token {
            Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~') => key = "*".into(),
            Token::Ident(name) if after_dot => key = format!(".{name}"),
            Token::Ident(name) if starts_part => key = name.to_ascii_lowercase(),
            Token::IDHash(name) => key = format!("#{name}"),
            _ => {}
        }
        after_dot = *token == Token::Delim('.');
        starts_part = matches!(token, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~'));
    }
    key
}

impl Styles {
    pub fn add_sheet(&mut self, css: &str) {
        self.add_rules(&mut Parser::new(css), 0);
    }

    fn add_rules(&mut self, parser: &mut Parser<'_>, nesting: usize) {
        let mut start = parser.position();
        let mut selectors = Vec::new();
        while self.count < MAX_RULES {
            let end = parser.position();
            match parser.next() {
                Err(_) => return,
                Ok(Token::Comma) => {
                    selectors.push(parser.slice_from(start).trim_end_matches(',').trim())
                }
                Ok(Token::Semicolon) => selectors.clear(),
                Ok(Token::CurlyBracketBlock) => {
                    let whole = parser.slice_from(start);
                    selectors
                        .push(whole.strip_suffix('{').unwrap_or(parser.slice(start..end)).trim());
                    let selectors = std::mem::take(&mut selectors);
                    let _ = parser.parse_nested_block(|block| -> Parsed<()> {
                        self.add_block(&selectors, block, nesting);
                        Ok(())
                    });
                }
                Ok(_) => continue,
            }
            parser.skip_whitespace();
            start = parser.position();
        }
    }

    fn add_block(&mut self, selectors: &[&str], block: &mut Parser<'_>, nesting: usize) {
        if let Some(at_rule) = selectors[0].strip_prefix('@') {
            // A page is taken as a wide screen shows it.
            let is_other_medium = ["print", "max-width", "prefers-", "not "]
                .iter()
                .any(|word| at_rule.contains(word));
            let groups_rules =
                ["media", "layer", "supports"].iter().any(|name| at_rule.starts_with(name));
            if groups_rules && !is_other_medium && nesting < MAX_NESTING {
                self.add_rules(block, nesting + 1);
            }
            return;
        }
        let declarations = declarations_in(block);
        for selector in selectors.iter().filter(|_| !declarations.is_empty()) {
            let (subject, part) =
                match (selector.strip_suffix(":before"), selector.strip_suffix(":after")) {
                    (Some(subject), _) => (subject.trim_end_matches(':'), Part::Before),
                    (_, Some(subject)) => (subject.trim_end_matches(':'), Part::After),
                    _ => (*selector, Part::Element),
                };
            // The selector parser recurses.
            let Some(Ok(matcher)) =
                (subject.matches('(').count() <= MAX_NESTING).then(|| Matcher::new(subject))
            else {
                continue;
            };
            self.count += 1;
            let rank = (
                subject.matches('#').count(),
                subject.matches(['.', '[', ':']).count(),
                self.count,
            );
            let rules = self.rules.entry(key_of(subject)).or_default();
            if rules.len() < MAX_RULES_PER_KEY {
                rules.push(Rule { matcher, part, rank, declarations: declarations.clone() });
            }
        }
    }

    pub fn of(&self, node: &NodeRef<'_>, part: Part) -> Style {
        let classes = node.attr_or("class", "");
        let id = node.attr("id");
        let keys = (classes.split_whitespace().map(|class| format!(".{class}")))
            .chain(id.map(|id| format!("#{id}")))
            .chain(node.node_name().map(Into::into))
            .chain(["*".into()]);
        let mut rules: Vec<&Rule> = (keys.filter_map(|key| self.rules.get(&key)).flatten())
            .filter(|rule| rule.part == part && node.is_match(&rule.matcher))
            .collect();
        rules.sort_by_key(|rule| rule.rank);
        let inline = node.attr("style").filter(|_| part == Part::Element);
        let inline = inline.map(|css| declarations_in(&mut Parser::new(&css))).unwrap_or_default();
        Style(rules.into_iter().flat_map(|rule| rule.declarations.clone()).chain(inline).collect())
    }

    /// The text of a `::before` or an `::after`, without the glyphs of icon fonts.
    pub fn generated(&self, node: &NodeRef<'_>, part: Part) -> String {
        let style = self.of(node, part);
        let Some(content) = style.get(&["content"]).filter(|_| style.shows()) else {
            return String::new();
        };
        let mut parser = Parser::new(content);
        let mut text = String::new();
        while let Ok(token) = parser.next().cloned() {
            match token {
                Token::QuotedString(part) => text += &part,
                Token::Function(function) => {
                    let name = parser.parse_nested_block(|inner| -> Parsed<String> {
                        let name = inner.expect_ident()?.to_string();
                        while inner.next().is_ok() {}
                        Ok(name)
                    });
                    match (&*function, name) {
                        ("attr", Ok(name)) => text += &node.attr_or(&name, ""),
                        ("counter" | "counters", Ok(name)) => text += &self.counter(node, &name),
                        _ => {}
                    }
                }
                Token::Delim('/') => break,
                _ => {}
            }
        }
        text.replace(|c| ('\u{e000}'..='\u{f8ff}').contains(&c) || c >= '\u{f0000}', "")
    }

    /// Known only where a list's own element starts the count. Otherwise `?`.
    fn counter(&self, node: &NodeRef<'_>, name: &str) -> String {
        const MOST: usize = 1000;
        let list = node.parent().map(|list| self.of(&list, Part::Element)).unwrap_or_default();
        let mut reset = list
            .get(&["counter-reset"])
            .unwrap_or_default()
            .split(' ')
            .skip_while(|word| *word != name);
        let earlier =
            std::iter::successors(node.prev_element_sibling(), NodeRef::prev_element_sibling);
        let count =
            earlier.take(MOST).filter(|other| other.node_name() == node.node_name()).count();
        match reset.next().filter(|_| count < MOST) {
            Some(_) => {
                (i64::from(reset.next().and_then(|start| start.parse::<i32>().ok()).unwrap_or(0))
                    + count as i64
                    + 1)
                .to_string()
            }
            None => "?".into(),
        }
    }
}
