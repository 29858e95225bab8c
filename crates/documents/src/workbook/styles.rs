//! The style of a cell that is given a value: the one that it has, unless that would misshow it.

use std::collections::HashMap;

use reins_compose::Typed;
use roxmltree::Node;

use super::splice::{Splices, prefix};
use crate::package::Element;

const GENERAL: usize = 0;
const TEXT: usize = 49;
/// Lower numbers are Excel's own formats.
const FIRST_CUSTOM: usize = 164;

pub(super) struct Styles<'a, 'i> {
    root: Node<'a, 'i>,
    styles: Vec<Node<'a, 'i>>,
    codes: HashMap<usize, &'a str>,
    /// Each with the style that it is a copy of, and its format.
    added: Vec<(usize, String)>,
}

impl<'a, 'i> Styles<'a, 'i> {
    pub fn new(root: Node<'a, 'i>) -> Self {
        let code = |own: Node<'a, 'i>| Some((own.number("numFmtId")?, own.value("formatCode")?));
        let codes = root.all("numFmts").flat_map(|all| all.children()).filter_map(code).collect();
        let styles = root.all("cellXfs").flat_map(|all| all.all("xf")).collect();
        Self { root, styles, codes, added: Vec::new() }
    }

    fn format_of(&self, style: usize) -> (usize, &str) {
        let id = self.styles.get(style).and_then(|own| own.number("numFmtId")).unwrap_or(GENERAL);
        (id, self.codes.get(&id).copied().unwrap_or_default())
    }

    /// What is typed in such a cell stays text.
    pub fn is_text(&self, style: usize) -> bool {
        matches!(self.format_of(style), (TEXT, _) | (_, "@"))
    }

    pub fn showing(&mut self, style: usize, value: &Typed) -> usize {
        let (id, code) = self.format_of(style);
        let mut is_quoted = false;
        let mut marks = code.to_lowercase();
        marks.retain(|c| {
            is_quoted ^= "\"[]".contains(c);
            !is_quoted
        });
        let is_general = id == GENERAL || marks == "general";
        let is_moment = matches!(id, 14..=22 | 27..=36 | 45..=47 | 50..=58)
            || !is_general && marks.contains(['y', 'd', 'h', 'm']);
        let is_percent = matches!(id, 9 | 10) || marks.contains('%');
        let format = match value {
            Typed::Moment { format, .. } if !is_moment => format.to_string(),
            Typed::Number { format, .. } if is_general && format != "General" => format.clone(),
            Typed::Number { format, .. } if is_moment || format.contains('%') && !is_percent => {
                format.clone()
            }
            _ => return style,
        };
        let wanted = (style.min(self.styles.len().saturating_sub(1)), format);
        let known = self.added.iter().position(|own| *own == wanted);
        self.styles.len()
            + known.unwrap_or_else(|| {
                self.added.push(wanted);
                self.added.len() - 1
            })
    }

    /// The part's new text, if a style was added.
    pub fn rewritten(self) -> Option<String> {
        let all = self.root.child("cellXfs").filter(|_| !self.added.is_empty())?;
        let text = self.root.document().input_text();
        let x = prefix(all);
        let first = self.codes.keys().map(|id| id + 1).fold(FIRST_CUSTOM, usize::max);
        let mut formats = String::new();
        let mut styles = String::new();
        for (id, (base, code)) in (first..).zip(&self.added) {
            let base = *self.styles.get(*base)?;
            let code = code.replace('"', "&quot;");
            formats += &format!("<{x}numFmt numFmtId=\"{id}\" formatCode=\"{code}\"/>");
            let mut copy = Splices::default();
            copy.set(base, "numFmtId", Some(&id.to_string()));
            copy.set(base, "applyNumberFormat", Some("1"));
            styles += &copy.applied(text, base.range());
        }
        let mut splices = Splices::default();
        let count = |before: usize| (before + self.added.len()).to_string();
        splices.set(all, "count", Some(&count(self.styles.len())));
        splices.append(all, &styles);
        match self.root.child("numFmts") {
            Some(all) => {
                splices.set(all, "count", Some(&count(self.codes.len())));
                splices.append(all, &formats);
            }
            None => splices.insert(
                self.root.first_element_child()?.range().start,
                format!("<{x}numFmts count=\"{}\">{formats}</{x}numFmts>", count(0)),
            ),
        }
        Some(splices.on(text))
    }
}
