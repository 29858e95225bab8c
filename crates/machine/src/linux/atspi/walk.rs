//! Reading what shows of a window. An app makes an object for whatever it is asked about, so nothing
//! that has scrolled away is asked for.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::Instant,
};

use atspi_common::{Role, State, StateSet};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, join, stream};
use reins_desktop::{Area, MAX_TEXT_CHARS, Point};

use super::bus::{Naming, Object};

const MOST_OBJECTS: usize = 8000;
const MAX_DEPTH: usize = 60;
/// With more, only those near the first that shows are asked for.
const MOST_ASKED_WHOLE: i32 = 200;
/// A list's headers come before its rows.
const HEADERS: i32 = 24;
const AT_ONCE: usize = 8;

pub(super) struct Node {
    pub object: Object,
    pub role: Role,
    pub states: StateSet,
    pub name: String,
    pub text: Option<String>,
    /// What shows of it, in the app's own units.
    pub area: Option<Area>,
    /// A spreadsheet makes a new object for a cell each time, so its name is all that lasts.
    pub is_sheet_cell: bool,
    pub children: Vec<Node>,
}

/// What an object's parents settle for it.
#[derive(Clone, Copy)]
pub(super) struct Within {
    role: Role,
    area: Option<Area>,
    /// What they leave showing. A menu is drawn outside whatever opens it, and has no such limit.
    clip: Option<Area>,
    /// What to add to the coordinates of an app's own widgets, which it has put inside a toolkit's.
    shift: (i32, i32),
    depth: usize,
}

impl Within {
    pub fn window(clip: Option<Area>) -> Self {
        Self { role: Role::Application, area: None, clip, shift: (0, 0), depth: 0 }
    }

    /// Where an object really is, and the shift for its children. An app that draws its own widgets may
    /// forget the toolkit's menu bar above them. That shows where the first fills its holder, and lies beside it.
    async fn locate(self, object: &Object) -> (Option<Area>, (i32, i32)) {
        let Some(told) = object.area().await else { return (None, self.shift) };
        let is_filled = |holder: &Area| (holder.width, holder.height) == (told.width, told.height);
        let shift = match self.area.filter(is_filled).filter(|_| self.shift == (0, 0)) {
            Some(holder) if self.depth > 1 => (holder.x - told.x, holder.y - told.y),
            _ => self.shift,
        };
        match shift != (0, 0) && object.attribute("toolkit").await.is_none() {
            true => (Some(Area { x: told.x + shift.0, y: told.y + shift.1, ..told }), shift),
            false => (Some(told), self.shift),
        }
    }

    fn as_told(self, Point { x, y }: Point) -> Point {
        Point { x: x - self.shift.0, y: y - self.shift.1 }
    }
}

pub(super) struct Walk {
    deadline: Instant,
    reads_cells: bool,
    objects: AtomicUsize,
    is_cut_short: AtomicBool,
}

pub(super) fn is_text_field(role: Role) -> bool {
    matches!(role, Role::Entry | Role::Text | Role::Terminal | Role::PasswordText | Role::Editbar)
}

fn has_text(role: Role) -> bool {
    use Role::*;
    is_text_field(role) && role != PasswordText
        || matches!(role, Paragraph | Heading | Label | Static | Caption | SpinButton)
}

impl Walk {
    pub fn new(deadline: Instant, reads_cells: bool) -> Self {
        Self { deadline, reads_cells, objects: 0.into(), is_cut_short: false.into() }
    }

    pub fn is_whole(&self) -> bool {
        !self.is_cut_short.load(Ordering::Relaxed)
    }

    fn may_go_on(&self) -> bool {
        let may = self.objects.fetch_add(1, Ordering::Relaxed) < MOST_OBJECTS
            && Instant::now() < self.deadline;
        self.is_cut_short.fetch_or(!may, Ordering::Relaxed);
        may
    }

    pub fn node(&self, object: Object, within: Within) -> BoxFuture<'_, Option<Node>> {
        async move {
            let Within { role: parent, clip, depth, .. } = within;
            if depth > MAX_DEPTH || !self.may_go_on() {
                return None;
            }
            let states = object.states().await;
            // An object that has gone is answered for, with an error.
            if matches!(states, Err(zbus::Error::InputOutput(_))) {
                self.is_cut_short.store(true, Ordering::Relaxed);
            }
            let states = states.ok().filter(|it| it.contains(State::Showing))?;
            let (role, (whole, shift)) = join!(object.role(), within.locate(&object));
            let area = whole.and_then(|whole| clip.map_or(Some(whole), |clip| whole.overlap(clip)));
            let is_cell = role == Role::TableCell;
            if area.is_none() && (whole.is_some() || is_cell) {
                return None;
            }
            let text = async {
                match role {
                    Role::Slider => object
                        .property::<f64>("Value", "CurrentValue")
                        .await
                        .map(|it| it.to_string()),
                    _ if has_text(role) => object.text(MAX_TEXT_CHARS as i32 + 1).await,
                    _ => None,
                }
            };
            let (Naming { mut name, description, children }, text) = join!(object.naming(), text);
            if name.is_empty()
                && (is_text_field(role) || matches!(role, Role::ComboBox | Role::SpinButton))
            {
                name = object.label().await.unwrap_or_default();
            }
            let clip = match role {
                Role::Menu | Role::PopupMenu => None,
                // A tab's own bounds are those of its label, and its page is its child.
                Role::PageTab | Role::TreeItem | Role::ComboBox => clip,
                _ => area.or(clip),
            };
            let inner = Within { role, area: whole, clip, shift, depth: depth + 1 };
            // GTK keeps the items of a closed menu, and there can be hundreds.
            let is_closed = role == Role::Menu
                && matches!(parent, Role::MenuBar | Role::Menu | Role::PopupMenu)
                && !states.contains(State::Selected);
            let children = match area {
                _ if children == 0 || is_closed => Vec::new(),
                Some(area) if role == Role::Table && parent == Role::DocumentSpreadsheet => {
                    self.cells(&object, area, inner).await
                }
                _ if (1..=MOST_ASKED_WHOLE).contains(&children) => {
                    self.nodes(object.children().await.unwrap_or_default(), inner).await
                }
                Some(area) => self.showing_children(&object, children, area, inner).await,
                None => Vec::new(),
            };
            let name = if name.is_empty() { description } else { name };
            Some(Node { object, role, states, name, text, area, is_sheet_cell: false, children })
        }
        .boxed()
    }

    async fn nodes(&self, objects: Vec<Object>, within: Within) -> Vec<Node> {
        let nodes = stream::iter(objects).map(|object| self.node(object, within));
        nodes.buffered(AT_ONCE).collect::<Vec<_>>().await.into_iter().flatten().collect()
    }

    /// Of a long list: its headers, and the rows from the first that shows to the last.
    async fn showing_children(
        &self,
        list: &Object,
        count: i32,
        area: Area,
        within: Within,
    ) -> Vec<Node> {
        const STRETCH: i32 = 48;
        let mut first = None;
        for step in 0..40 {
            let point = Point {
                x: area.x + (area.width as i32 / 2).min(8 + step % 4 * 20),
                y: area.y + 4 + step * 4,
            };
            let Some(child) =
                list.child_at(within.as_told(point)).await.filter(|_| self.may_go_on())
            else {
                continue;
            };
            first = child
                .ask::<i32>("Accessible", "GetIndexInParent", &())
                .await
                .ok()
                .filter(|it| *it >= 0);
            break;
        }
        let start = (first.unwrap_or(0) - STRETCH).max(0);
        let mut nodes = Vec::new();
        let headers = (start > 0).then_some(0..HEADERS.min(start));
        let stretches =
            (start..count).step_by(STRETCH as usize).map(|from| from..(from + STRETCH).min(count));
        for indices in headers.into_iter().chain(stretches) {
            let is_past_first = indices.start > first.unwrap_or(0);
            let objects = stream::iter(indices).map(|index| list.child(index)).buffered(AT_ONCE);
            let objects = objects.collect::<Vec<_>>().await.into_iter().flatten().collect();
            let found = self.nodes(objects, within).await;
            if found.is_empty() && is_past_first {
                break;
            }
            nodes.extend(found);
        }
        nodes
    }

    /// A sheet has more cells than can be counted, and hides rows and freezes others. So its cells
    /// are found by where they are drawn.
    async fn cells(&self, sheet: &Object, area: Area, within: Within) -> Vec<Node> {
        if !self.reads_cells {
            return Vec::new();
        }
        let Point { x, y } = within.as_told(Point { x: area.x, y: area.y });
        let told = Area { x, y, ..area };
        let columns =
            self.spans(sheet, told, |x| Point { x, y: y + 1 }, |it| (it.x, it.width)).await;
        let rows = self.spans(sheet, told, |y| Point { x: x + 1, y }, |it| (it.y, it.height)).await;
        let places = rows.iter().flat_map(|&(y, height)| {
            columns.iter().map(move |&(x, width)| Area { x, y, width, height })
        });
        let places: Vec<Area> = places.collect();
        let cells = stream::iter(places)
            .map(|place| self.cell(sheet, place, within.shift))
            .buffered(AT_ONCE * 4);
        let mut cells: Vec<Node> = cells.collect::<Vec<_>>().await.into_iter().flatten().collect();
        let mut names = std::collections::HashSet::new();
        // A merged cell is under several places.
        cells.retain(|cell| names.insert(cell.name.clone()));
        cells
    }

    /// The start and the length of each column, or of each row.
    async fn spans(
        &self,
        sheet: &Object,
        area: Area,
        point: impl Fn(i32) -> Point,
        span: impl Fn(Area) -> (i32, u32),
    ) -> Vec<(i32, u32)> {
        const SMALLEST: u32 = 4;
        let (mut at, length) = span(area);
        let end = at.saturating_add_unsigned(length);
        let mut spans = Vec::new();
        while at + (SMALLEST as i32) < end && self.may_go_on() {
            let cell = async { sheet.child_at(point(at + 1)).await?.area().await };
            let Some((start, length)) = cell.await.map(&span) else { break };
            let length =
                start.saturating_add_unsigned(length).saturating_sub(at).max(SMALLEST as i32);
            spans.push((at, length as u32));
            at += length;
        }
        spans
    }

    /// Nothing for an empty one.
    async fn cell(&self, sheet: &Object, place: Area, shift: (i32, i32)) -> Option<Node> {
        let object = self.may_go_on().then(|| sheet.child_at(place.centre()))?.await?;
        let text: String = object
            .ask("Text", "GetText", &(0, -1))
            .await
            .ok()
            .filter(|it: &String| !it.is_empty())?;
        let (name, formula) =
            join!(object.property("Accessible", "Name"), object.attribute("Formula"));
        Some(Node {
            role: Role::TableCell,
            states: StateSet::new(State::Enabled),
            name: name?,
            text: Some(formula.map_or(text.clone(), |formula| {
                format!("{text} (={})", formula.replace('\\', ""))
            })),
            area: Some(Area { x: place.x + shift.0, y: place.y + shift.1, ..place }),
            is_sheet_cell: true,
            children: Vec::new(),
            object,
        })
    }
}
