//! Changes to an XML part that leave every other byte of it as it was.

use std::ops::Range;

use roxmltree::Node;

#[derive(Default)]
pub(super) struct Splices(Vec<(Range<usize>, String)>);

/// The prefix that the element's name has in the text, with its colon.
pub(super) fn prefix<'a>(node: Node<'_, 'a>) -> &'a str {
    let tag = &node.document().input_text()[node.range()][1..];
    let name =
        tag.split(|c: char| c.is_whitespace() || "/>".contains(c)).next().unwrap_or_default();
    &name[..name.find(':').map_or(0, |colon| colon + 1)]
}

/// Excel reads `_x0041_` as a letter, and writes in that way what XML cannot hold.
pub(super) fn escaped(text: &str) -> String {
    let mut xml = String::new();
    for (at, letter) in text.char_indices() {
        match letter {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '_' if text[at..].starts_with("_x") && text.get(at + 6..at + 7) == Some("_") => {
                xml += "_x005F_"
            }
            '\n' | '\t' => xml.push(letter),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml += &format!("_x{:04X}_", letter as u32),
            _ => xml.push(letter),
        }
    }
    xml
}

impl Splices {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// As the element's last child. It can be done once for each element.
    pub fn append(&mut self, parent: Node, text: &str) {
        let Range { start, end } = parent.range();
        let own = &parent.document().input_text()[start..end];
        match own.ends_with("/>") {
            true => self.replace(
                end - 2..end,
                format!(">{text}</{}{}>", prefix(parent), parent.tag_name().name()),
            ),
            false => self.insert(start + own.rfind("</").unwrap_or(0), text),
        }
    }

    /// With no value, the attribute is removed.
    pub fn set(&mut self, node: Node, name: &str, value: Option<&str>) {
        let text = value.map(|value| format!("{name}=\"{value}\"")).unwrap_or_default();
        match node.attribute_node(name) {
            Some(own) => self.replace(own.range(), text),
            None if value.is_some() => {
                let after_name =
                    node.range().start + 1 + prefix(node).len() + node.tag_name().name().len();
                self.insert(after_name, format!(" {text}"));
            }
            None => {}
        }
    }

    /// That stretch of the text, with the changes, which must all lie in it.
    pub fn applied(mut self, text: &str, within: Range<usize>) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut result = String::with_capacity(within.len());
        let mut copied = within.start;
        for (range, new) in self.0 {
            result.extend([&text[copied..range.start], &new]);
            copied = range.end;
        }
        result + &text[copied..within.end]
    }

    pub fn on(self, text: &str) -> String {
        self.applied(text, 0..text.len())
    }
}
