//! Markdown as a flat list of blocks. HTML in it stays text, and no picture is fetched.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use crate::error::Result;

/// Word has no more levels of list.
const DEEPEST: usize = 9;
const MOST_COLUMNS: usize = 63;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Look {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_struck: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

#[derive(Clone)]
pub(super) struct Span {
    pub text: String,
    pub look: Look,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Body,
    Heading(usize),
    Quote,
    Code,
}

/// What the first paragraph of a list's item has.
#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Which of the document's lists it is in.
    pub list: usize,
    pub number: Option<u64>,
}

pub(super) enum Block {
    Paragraph { role: Role, depth: usize, item: Option<Item>, spans: Vec<Span> },
    Table { alignments: Vec<Alignment>, rows: Vec<Vec<Vec<Span>>> },
    Rule,
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    spans: Vec<Span>,
    looks: Vec<Look>,
    /// The open lists, each with its next item.
    lists: Vec<Item>,
    lists_begun: usize,
    item: Option<Item>,
    role: Option<Role>,
    quotes: usize,
    has_pictures: bool,
}

/// Also returns notes on what was left out.
pub(super) fn of(markdown: &str) -> Result<(Vec<Block>, Vec<String>)> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut builder = Builder::default();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        if let Event::Start(Tag::TableRow) = event {
            builder.check_row(&markdown[range])?;
        }
        builder.take(event);
        if builder.lists.len() > DEEPEST {
            return Err(format!("Its lists are nested more than {DEEPEST} deep."));
        }
    }
    builder.end_paragraph();
    let note = "Pictures are left out, and only their descriptions are there.";
    Ok((builder.blocks, Vec::from_iter(builder.has_pictures.then(|| note.into()))))
}

impl Builder {
    /// Markdown drops the cells that the header has no column for.
    fn check_row(&self, source: &str) -> Result<()> {
        let Some(Block::Table { alignments, .. }) = self.blocks.last() else { return Ok(()) };
        let cells =
            source.trim().replace("\\|", "").trim_matches(['|', ' ', '>']).split('|').count();
        match alignments.len() {
            width if width > MOST_COLUMNS => {
                Err(format!("A table has over {MOST_COLUMNS} columns."))
            }
            width if cells > width => Err(format!(
                "This row has more cells than its table's header: {}. Write a | in a cell as \\|.",
                reins_page::shorten(source.trim(), 100)
            )),
            _ => Ok(()),
        }
    }

    fn look(&self) -> Look {
        self.looks.last().cloned().unwrap_or_default()
    }

    fn add(&mut self, text: &str, look: Look) {
        // XML cannot hold the other control characters, and a page cannot show them.
        let is_shown =
            |c: &char| "\n\t".contains(*c) || !c.is_control() && !"\u{fffe}\u{ffff}".contains(*c);
        let text: String = text.chars().filter(is_shown).collect();
        match self.spans.last_mut() {
            Some(last) if last.look == look => last.text += &text,
            _ => self.spans.push(Span { text, look }),
        }
    }

    fn end_paragraph(&mut self) {
        let role =
            self.role.take().unwrap_or(if self.quotes > 0 { Role::Quote } else { Role::Body });
        let mut spans = std::mem::take(&mut self.spans);
        let Some(last) = spans.last_mut() else { return };
        last.text.truncate(last.text.trim_end().len());
        self.blocks.push(Block::Paragraph {
            role,
            depth: self.lists.len(),
            item: self.item.take(),
            spans,
        });
    }

    fn rows(&mut self) -> Option<&mut Vec<Vec<Vec<Span>>>> {
        match self.blocks.last_mut()? {
            Block::Table { rows, .. } => Some(rows),
            _ => None,
        }
    }

    fn take(&mut self, event: Event) {
        let look = self.look();
        match event {
            Event::Start(tag) => self.start(tag, look),
            Event::End(tag) => self.end(tag),
            Event::InlineHtml(html) if ["<br>", "<br/>", "<br />"].contains(&&*html) => {
                self.add("\n", look)
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.add(&text, look)
            }
            Event::Code(text) => self.add(&text, Look { is_code: true, ..look }),
            // An address or a signature is written line by line.
            Event::SoftBreak | Event::HardBreak => self.add("\n", look),
            Event::TaskListMarker(is_done) => self.add(if is_done { "[x] " } else { "[ ] " }, look),
            Event::Rule => {
                self.end_paragraph();
                self.blocks.push(Block::Rule);
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, mut look: Look) {
        match &tag {
            Tag::Strong => look.is_bold = true,
            Tag::Emphasis => look.is_italic = true,
            Tag::Strikethrough => look.is_struck = true,
            Tag::Link { dest_url, .. } => {
                let is_safe =
                    ["https://", "http://", "mailto:"].iter().any(|it| dest_url.starts_with(it));
                look.link = is_safe.then(|| dest_url.replace(char::is_control, ""));
            }
            Tag::Image { .. } => self.has_pictures = true,
            _ => self.end_paragraph(),
        }
        match tag {
            Tag::Heading { level, .. } => self.role = Some(Role::Heading(level as usize)),
            Tag::CodeBlock(_) => (self.role, look.is_code) = (Some(Role::Code), true),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(number) => {
                self.lists.push(Item { list: self.lists_begun, number });
                self.lists_begun += 1;
            }
            Tag::Item => {
                self.item = self.lists.last().copied();
                self.lists
                    .last_mut()
                    .and_then(|list| list.number.as_mut())
                    .into_iter()
                    .for_each(|it| *it += 1);
            }
            Tag::Table(alignments) => {
                self.blocks.push(Block::Table { alignments, rows: Vec::new() })
            }
            Tag::TableHead | Tag::TableRow => {
                look.is_bold |= tag == Tag::TableHead;
                self.rows().into_iter().for_each(|rows| rows.push(Vec::new()));
            }
            _ => {}
        }
        self.looks.push(look);
    }

    fn end(&mut self, tag: TagEnd) {
        self.looks.pop();
        match tag {
            TagEnd::Strong
            | TagEnd::Emphasis
            | TagEnd::Strikethrough
            | TagEnd::Link
            | TagEnd::Image => {}
            TagEnd::TableCell => {
                let spans = std::mem::take(&mut self.spans);
                if let Some(row) = self.rows().and_then(|rows| rows.last_mut()) {
                    row.push(spans);
                }
            }
            _ => self.end_paragraph(),
        }
        match tag {
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => {}
        }
    }
}
