//! Reduces any HTML to a small, shallow subset. The converter recurses, so a page must not choose
//! the depth of what it is given.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use html5ever::tendril::TendrilSink;
use markup5ever_rcdom::{Handle, NodeData, RcDom};
use regex::Regex;
use url::Url;

/// Parsing takes the square of the nesting depth.
const PARSE_TIME: Duration = Duration::from_secs(4);
const CHUNK_BYTES: usize = 4096;
const MAX_DEPTH: usize = 24;
const MAX_LINK_BYTES: usize = 1000;
/// A long base address can make the links far larger than the page.
const MAX_BYTES: usize = 12_000_000;

const KEPT: &str = "a b blockquote code em h1 h2 h3 h4 h5 h6 i li ol p pre strong ul";
const OF_TABLES: &str = "table td th tr";
const BLOCKS: &str = "address article aside caption dd details div dl dt fieldset figcaption figure footer form header legend main nav section summary";
const UNSEEN: &str = "canvas datalist head iframe noembed noframes noscript object script select style svg template textarea title";

static HIDING_STYLE: LazyLock<Regex> = LazyLock::new(|| {
    let zero = r"(?:opacity|font-size)\s*:\s*0(?:\.0+)?(?:[a-z]+|%)?\s*(?:[;!]|$)";
    Regex::new(&format!(r"(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden|{zero})"))
        .expect("the pattern is a constant")
});

pub(crate) struct Simplified {
    pub title: String,
    /// The main content first.
    pub html: String,
    pub is_whole: bool,
}

pub(crate) fn simplify(url: &Url, html: &str) -> Simplified {
    let (dom, is_parsed) = parse(html);
    let first =
        |wanted: &dyn Fn(&Handle) -> bool| descendants(&dom.document).find(|node| wanted(node));
    let base = first(&|node| tag(node) == "base")
        .and_then(|base| url.join(&attribute(&base, "href")?).ok());
    let title =
        first(&|node| tag(node) == "title").map(|title| text_of(&title)).unwrap_or_default();
    let mut writer = Writer { base: base.unwrap_or(url.clone()), html: String::new() };
    let main = visible(&dom.document)
        .find(|node| tag(node) == "main" || attribute(node, "role").as_deref() == Some("main"));
    if let Some(main) = main {
        writer.write(&main);
        main.children.take();
    }
    writer.write(&dom.document);
    Simplified { title, is_whole: is_parsed && writer.html.len() <= MAX_BYTES, html: writer.html }
}

/// Also returns whether all of it was parsed in time.
fn parse(mut html: &str) -> (RcDom, bool) {
    let mut parser = html5ever::parse_document(RcDom::default(), Default::default());
    let started = Instant::now();
    while !html.is_empty() && started.elapsed() < PARSE_TIME {
        let (chunk, rest) = html.split_at(html.ceil_char_boundary(CHUNK_BYTES));
        parser.process(chunk.into());
        html = rest;
    }
    (parser.finish(), html.is_empty())
}

struct Writer {
    base: Url,
    html: String,
}

enum Task {
    /// A node, how many kept elements are round it, and whether one of them is a table of data.
    Visit(Handle, usize, bool),
    Close(String),
}

impl Writer {
    fn write(&mut self, root: &Handle) {
        let mut tasks = vec![Task::Visit(root.clone(), 0, false)];
        while let Some(task) = tasks.pop().filter(|_| self.html.len() <= MAX_BYTES) {
            match task {
                Task::Close(markup) => self.html += &markup,
                Task::Visit(node, ..) if is_unseen(&node) => {}
                Task::Visit(node, depth, in_table) => {
                    let name = tag(&node);
                    let in_table = if name == "table" {
                        depth + 3 < MAX_DEPTH && holds_data(&node)
                    } else {
                        in_table
                    };
                    let is_kept = is_one_of(name, KEPT) && depth < MAX_DEPTH
                        || in_table && is_one_of(name, OF_TABLES);
                    tasks.push(Task::Close(self.open(&node, is_kept)));
                    let visit = |child: &Handle| {
                        Task::Visit(child.clone(), depth + usize::from(is_kept), in_table)
                    };
                    tasks.extend(node.children.borrow().iter().rev().map(visit));
                }
            }
        }
    }

    /// Writes what goes before the node's children, and returns what goes after them.
    fn open(&mut self, node: &Handle, is_kept: bool) -> String {
        // An empty block parts text as the element did, and adds no depth.
        const BREAK: &str = "<div></div>";
        let (before, after) = match (tag(node), &node.data) {
            (_, NodeData::Text { contents }) => (escape(&contents.borrow()), String::new()),
            (name @ ("br" | "hr"), _) => (format!("<{name}>"), String::new()),
            ("img", _) => {
                let alt = attribute(node, "alt").filter(|alt| !alt.trim().is_empty());
                (
                    alt.map(|alt| format!("(image: {})", escape(&alt))).unwrap_or_default(),
                    String::new(),
                )
            }
            ("a", _) => match self.link(node).filter(|_| is_kept) {
                Some(link) => (format!("<a href=\"{}\">", escape(&link)), "</a>".into()),
                None => Default::default(),
            },
            (name, _) if is_kept => {
                let kept =
                    |wanted| Some(format!(" {wanted}=\"{}\"", escape(&attribute(node, wanted)?)));
                let extra = match name {
                    "code" => kept("class"),
                    "ol" => attribute(node, "start")
                        .filter(|start| start.parse::<u16>().is_ok())
                        .and_then(|_| kept("start")),
                    _ => None,
                };
                (format!("<{name}{}>", extra.unwrap_or_default()), format!("</{name}>"))
            }
            (name, _) if [BLOCKS, OF_TABLES, "li p"].iter().any(|names| is_one_of(name, names)) => {
                (BREAK.into(), BREAK.into())
            }
            _ => Default::default(),
        };
        self.html += &before;
        after
    }

    fn link(&self, node: &Handle) -> Option<String> {
        let href = attribute(node, "href").filter(|href| !href.starts_with('#'))?;
        let url = self.base.join(&href).ok()?;
        (matches!(url.scheme(), "http" | "https" | "mailto")
            && url.as_str().len() <= MAX_LINK_BYTES)
            .then(|| url.into())
    }
}

/// A table that lays a page out holds other tables or whole sections, which fit in no Markdown cell.
fn holds_data(table: &Handle) -> bool {
    !descendants(table).skip(1).any(|node| is_one_of(tag(&node), "table h1 h2 h3 pre"))
}

fn is_unseen(node: &Handle) -> bool {
    is_one_of(tag(node), UNSEEN)
        || attribute(node, "hidden").is_some_and(|hidden| hidden != "until-found")
        || attribute(node, "style").is_some_and(|style| HIDING_STYLE.is_match(&style))
        || tag(node) == "dialog" && attribute(node, "open").is_none()
}

fn descendants(root: &Handle) -> impl Iterator<Item = Handle> {
    walk(root, |_| true)
}

fn visible(root: &Handle) -> impl Iterator<Item = Handle> {
    walk(root, |node| !is_unseen(node))
}

fn walk(root: &Handle, enters: fn(&Handle) -> bool) -> impl Iterator<Item = Handle> {
    let mut pending = vec![root.clone()];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children.borrow().iter().rev().filter(|child| enters(child)).cloned());
        Some(node)
    })
}

fn tag(node: &Handle) -> &str {
    if let NodeData::Element { name, .. } = &node.data { &name.local } else { "" }
}

fn attribute(node: &Handle, wanted: &str) -> Option<String> {
    let NodeData::Element { attrs, .. } = &node.data else { return None };
    attrs
        .borrow()
        .iter()
        .find(|attribute| *attribute.name.local == *wanted)
        .map(|attribute| attribute.value.to_string())
}

fn text_of(node: &Handle) -> String {
    let texts = descendants(node).filter_map(|node| match &node.data {
        NodeData::Text { contents } => Some(contents.borrow().to_string()),
        _ => None,
    });
    texts.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_one_of(name: &str, names: &str) -> bool {
    !name.is_empty() && names.split(' ').any(|known| known == name)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
