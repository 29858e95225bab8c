//! Tables whose columns are ruled, so that the lines say where each cell is.

use std::collections::{BTreeMap, HashMap};

use hayro::kurbo::Rect;

use reins_formats::markdown;

use super::{
    fragments::{self, Fragment},
    rows::{Placed, cells_of, width_of},
};

/// Lines that come this near, in points, touch or are one.
const NEAR: f64 = 2.5;
const NARROWEST_COLUMN: f64 = 25.0;

/// Leaves a fragment with no text in each table's place, and returns the tables by its order.
pub(super) fn take(
    fragments: &mut Vec<Fragment>,
    floors: &[Rect],
    walls: &[Rect],
) -> HashMap<usize, String> {
    let mut grids = connected(floors.iter().chain(walls));
    // A table comes before a frame around it.
    grids.sort_by(|a, b| a.area.area().total_cmp(&b.area.area()));
    let mut tables = HashMap::new();
    for grid in grids {
        let is_inside = |own: &Fragment| grid.area.contains((own.middle(), own.level()));
        let inside: Vec<_> = fragments.iter().filter(|own| is_inside(own)).cloned().collect();
        let Some(first) = inside.iter().min_by_key(|own| own.order).cloned() else { continue };
        if inside.iter().all(|own| !own.text.is_empty())
            && let Some(rows) = grid.rows(inside)
        {
            fragments.retain(|own| !is_inside(own));
            tables.insert(first.order, markdown::table(&rows));
            let Rect { x0: left, x1: right, y0, .. } = grid.area;
            let baseline = y0 + first.size;
            fragments.push(Fragment { text: String::new(), left, right, baseline, ..first });
        }
    }
    tables
}

struct Grid {
    area: Rect,
    rules: Vec<Rect>,
}

fn connected<'a>(rules: impl Iterator<Item = &'a Rect>) -> Vec<Grid> {
    let mut grids: Vec<Grid> = Vec::new();
    for rule in rules {
        let reach = rule.inflate(NEAR, NEAR);
        let touches = |grid: &mut Grid| {
            grid.area.overlaps(reach) && grid.rules.iter().rev().any(|own| own.overlaps(reach))
        };
        let own = Grid { area: *rule, rules: vec![*rule] };
        let joined = grids.extract_if(.., touches).chain([own]).reduce(|mut all, other| {
            all.rules.extend(other.rules);
            Grid { area: all.area.union(other.area), ..all }
        });
        grids.extend(joined);
    }
    grids
}

fn distinct(places: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut places: Vec<f64> = places.collect();
    places.sort_by(f64::total_cmp);
    places.dedup_by(|next, own| *next - *own < NEAR * 1.5);
    places
}

impl Grid {
    fn rows(&self, inside: Vec<Fragment>) -> Option<Vec<Vec<String>>> {
        let (floors, walls): (Vec<Rect>, Vec<Rect>) =
            self.rules.iter().partition(|rule| rule.width() > rule.height());
        let lefts = distinct(walls.iter().map(|wall| wall.x0).chain([self.area.x0]));
        let tops = distinct(floors.iter().map(|floor| floor.y0).chain([self.area.y0]));
        // A merged cell starts at the nearest lines that really pass it.
        let place = |own: &Fragment| {
            let (x, y) = (own.middle(), own.level());
            let left = walls.iter().filter(|it| it.x0 < x && (it.y0..=it.y1).contains(&y));
            let top = floors.iter().filter(|it| it.y0 < y && (it.x0..=it.x1).contains(&x));
            let index =
                |places: &[f64], at: f64| places.iter().rposition(|own| *own <= at).unwrap_or(0);
            [
                index(&tops, top.map(|it| it.y0).fold(f64::MIN, f64::max)),
                index(&lefts, left.map(|it| it.x0).fold(f64::MIN, f64::max)),
            ]
        };
        let lines = fragments::lines(inside);
        let mut boxes: BTreeMap<usize, Vec<Placed>> = BTreeMap::new();
        let mut crowded = 0;
        for line in &lines {
            let mut parts: BTreeMap<usize, Placed> = BTreeMap::new();
            for own in line {
                let [row, column] = place(own);
                parts.entry(row).or_default().push((column, own));
            }
            for (row, part) in parts {
                let is_apart = |[a, b]: &[(usize, &Fragment); 2]| {
                    a.0 == b.0 && b.1.left - a.1.right > 1.5 * a.1.size
                };
                crowded += usize::from(part.array_windows().any(is_apart));
                boxes.entry(row).or_default().push(part);
            }
        }
        // With few of its columns ruled, how the cells line up tells more.
        if crowded * 2 > lines.len() {
            return None;
        }
        let is_open = boxes.len() <= 3;
        let rows: Vec<Placed> = boxes.into_values().flat_map(|it| rows_in(it, is_open)).collect();
        let is_table = rows.len() > 1 && rows.iter().any(|row| width_of(row) > 1);
        let mut rows: Vec<_> = rows.iter().map(|row| cells_of(row, lefts.len())).collect();
        for column in (0..lefts.len()).rev() {
            // Beyond the last rule, and between double ones, there is no column.
            let width = lefts.get(column + 1).unwrap_or(&self.area.x1) - lefts[column];
            if width < NARROWEST_COLUMN && rows.iter().all(|row| row[column].is_empty()) {
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        is_table.then_some(rows)
    }
}

/// Many tables have one box for all their rows. Each line with a figure then starts one.
fn rows_in(lines: Vec<Placed>, is_open: bool) -> Vec<Placed> {
    let has_figure = |line: &Placed| width_of(line) > 1 && line.iter().any(|it| it.1.is_number());
    let starts = lines.iter().filter(|line| has_figure(line)).count();
    let is_list = is_open && lines.len() > 3 && lines.iter().all(|line| width_of(line) > 2);
    let parts = starts >= if is_open { 2 } else { 3 };
    let same_row = |_: &Placed, next: &Placed| !(is_list || parts && has_figure(next));
    lines.chunk_by(same_row).map(<[Placed]>::concat).collect()
}
