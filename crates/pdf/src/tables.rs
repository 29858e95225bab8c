//! Tables that have no grid, found by how their cells line up.

use hayro::kurbo::Rect;

use super::{
    bands::{Band, Span},
    fragments::Fragment,
    rows,
};

/// How many lines of one cell may come between rows: a group's heading, or a wrapped cell's rest.
const MOST_LONE_LINES: usize = 4;

#[derive(Clone)]
pub(super) struct Table {
    pub columns: Vec<Span>,
    pub rows: Vec<Vec<String>>,
    /// Its first row is of words.
    is_headed: bool,
    /// Its columns are running text.
    pub is_prose: bool,
}

fn overlap(a: &Span, b: &Span) -> f64 {
    a[1].min(b[1]) - a[0].max(b[0])
}

impl Table {
    /// The first that it reaches into, or else the nearest.
    pub fn column_of(&self, fragment: &Fragment) -> usize {
        let own = [fragment.left, fragment.right];
        let reach = |at: &usize| overlap(&self.columns[*at], &own);
        let all = 0..self.columns.len();
        let nearest = all.clone().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        all.into_iter().find(|at| reach(at) > 0.0).or(nearest).unwrap_or(0)
    }
}

/// One long cell beside short ones, where columns of prose would both be long.
pub(super) fn is_tall_row(band: &Band) -> bool {
    let lines_in = |cell: &Span| {
        band.fragments().filter(|it| overlap(cell, &[it.left, it.right]) > 0.0).count()
    };
    let cells = band.cells();
    cells.len() > 2
        && cells.iter().filter(|cell| lines_in(cell) > 3).count() == 1
        && band.fragments().all(|own| !own.text.is_empty())
}

/// The table that the bands start with, and how many of them it takes. `earlier` gives the table
/// that it may go on from, which alone can tell of a column that is empty on this page.
pub(super) fn at_start(
    bands: &[Band],
    floors: &[Rect],
    earlier: impl FnOnce() -> Option<Table>,
) -> Option<(Table, usize)> {
    let bands = &bands[..extent(bands)?];
    let cells: Vec<_> = bands.iter().map(Band::cells).collect();
    let columns = columns_of(&cells);
    let has_no_header = columns.len() > 2 && bands[0].fragments().any(Fragment::is_number);
    let earlier = has_no_header.then(earlier).flatten().filter(|earlier| {
        let place = |own| earlier.columns.iter().position(|it| overlap(it, own) > 0.0);
        let places: Option<Vec<usize>> = columns.iter().map(place).collect();
        places.is_some_and(|places| places.is_sorted_by(|a, b| a < b))
    });
    let mut table =
        earlier.unwrap_or(Table { columns, rows: Vec::new(), is_headed: false, is_prose: false });
    table.rows.truncate(1);
    // A row of values would be counted again on every page.
    table.rows.retain(|_| table.is_headed);
    table.is_headed |= !has_no_header;
    let sides = [table.columns.first()?[0], table.columns.last()?[1]];
    let placed: Vec<rows::Placed> = bands
        .iter()
        .map(|band| band.fragments().map(|own| (table.column_of(own), own)).collect())
        .collect();
    let is_ruled = |[above, below]: &[Band; 2]| {
        let between = above.last().baseline..below.first().level();
        let under = floors.iter().filter(|floor| between.contains(&floor.y0));
        let length: f64 = under.map(|it| overlap(&sides, &[it.x0, it.x1]).max(0.0)).sum();
        length > 0.6 * (sides[1] - sides[0])
    };
    let ruled: Vec<bool> = bands.array_windows().map(is_ruled).collect();

    let is_wordy = |at: usize| {
        let own = placed.iter().flatten().filter(|(column, _)| *column == at);
        let goes_on = own.clone().filter(|(_, it)| it.text.starts_with(char::is_lowercase));
        let words: usize = own.clone().map(|(_, it)| it.text.split(' ').count()).sum();
        words >= own.clone().count() * 4 && goes_on.count() * 3 >= own.count()
    };
    table.is_prose = !ruled.contains(&true) && (0..table.columns.len()).all(is_wordy);
    table.rows.extend(rows::of(&placed, &ruled, &table.columns));
    (table.rows.len() > 1 && table.columns.len() > 1).then_some((table, bands.len()))
}

fn extent(bands: &[Band]) -> Option<usize> {
    let mut rows = vec![bands.first()?.cells()];
    if rows[0].len() < 2 {
        return None;
    }
    let mut columns = rows[0].clone();
    let has_number = |band: &Band| band.fragments().any(Fragment::is_number);
    let is_headed = columns.len() > 2 && !has_number(&bands[0]);
    let mut end = 1;
    let mut widest_step: f64 = 0.0;
    for (at, [above, band]) in (1..).zip(bands.array_windows()) {
        let cells = band.cells();
        let em = band.first().size;
        let step = (band.first().baseline - above.last().baseline) / em;
        let most = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_wider = cells.len() > most;
        let farthest = match rows.len() {
            1 if cells.len() == most => 4.0,
            1 => 3.2,
            _ if is_wider => widest_step * 1.25,
            _ if cells.len() == most && most > 2 => (widest_step * 2.2).max(3.2),
            _ => (widest_step * 1.5).max(2.6),
        };
        let reached = |cell: &Span| columns.iter().filter(|own| overlap(own, cell) > 0.0).count();
        if step > farthest || at - end > MOST_LONE_LINES {
            break;
        } else if let [cell] = &cells[..] {
            let is_inside = reached(cell) == 1 && (cell[0] > columns[0][1] || step < 1.4);
            if is_inside && end == at && rows.len() > 1 && step < widest_step.min(1.6) + 0.1 {
                end = at + 1;
            } else if reached(cell) > 1 && at > end {
                break;
            }
        } else if lines_up(&cells, &rows, &columns, em)
            || is_headed && has_number(band) && fits_under(&cells, &columns)
        {
            columns = columns_of(&[columns, cells.clone()]);
            rows.push(cells);
            end = at + 1;
            widest_step = widest_step.max(step);
        } else {
            break;
        }
    }
    Some(end)
}

/// Headings are often centred over values that are not, so that no two edges meet.
fn fits_under(cells: &[Span], columns: &[Span]) -> bool {
    let reached = |cell: &Span| columns.iter().filter(|own| overlap(own, cell) > 0.0).count();
    let nearest = |cell: &Span| {
        let reach = |at: &usize| overlap(&columns[*at], cell);
        (0..columns.len()).max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    cells.iter().all(|cell| reached(cell) < 2)
        && cells.iter().map(nearest).is_sorted_by(|a, b| a < b)
}

fn lines_up(cells: &[Span], rows: &[Vec<Span>], columns: &[Span], em: f64) -> bool {
    let shares_edge = |cell: &&Span| {
        let edges = |[left, right]: Span| [left, right, (left + right) / 2.0];
        let is_level = |other: &Span| {
            edges(**cell).iter().zip(edges(*other)).any(|(a, b)| (a - b).abs() < 0.2 * em)
        };
        rows.iter().flatten().any(is_level)
    };
    let clashes = |some: &[Span], others: &[Span]| {
        some.iter()
            .filter(|it| others.iter().filter(|own| overlap(own, it) > 0.0).count() > 1)
            .count()
    };
    let aligned = cells.iter().filter(shares_edge).count();
    match [clashes(cells, columns), clashes(columns, cells)] {
        // Figures are often set to the right under headings that are not.
        [0, 0] => {
            aligned >= 2 || cells.len() > 2 && aligned + 2 > columns.len().abs_diff(cells.len()) + 1
        }
        // A total's label spans columns, and so does a heading over several.
        [_, 0] => aligned >= 1 && rows.len() > 1 || aligned >= 2,
        [0, _] => aligned >= 2 && aligned * 2 >= cells.len(),
        _ => aligned > 2,
    }
}

/// The fullest rows say where the columns are, and a cell that spans several changes none.
fn columns_of(rows: &[Vec<Span>]) -> Vec<Span> {
    let mut fullest: Vec<_> = rows.iter().enumerate().collect();
    fullest.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
    // Each with whether the first row has a cell in it, and whether any other has.
    let mut columns: Vec<(Span, [bool; 2])> = Vec::new();
    for (row, cell) in
        fullest.iter().flat_map(|(row, cells)| cells.iter().map(move |it| (*row, it)))
    {
        let mut reached = columns.iter_mut().filter(|(own, _)| overlap(own, cell) > 0.0);
        match [reached.next(), reached.next()] {
            [Some((own, filled)), None] => {
                *own = [own[0].min(cell[0]), own[1].max(cell[1])];
                filled[row.min(1)] = true;
            }
            [None, _] => columns.push((*cell, [row == 0, row > 0])),
            _ => {}
        }
    }
    columns.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    // A heading that stands clear of its column's values belongs to them all the same.
    let mut at = 0;
    while at < columns.len() {
        let has_no_heading =
            |other: &usize| columns.get(*other).is_some_and(|it| it.1 == [false, true]);
        let nearness = |other: &usize| overlap(&columns[at].0, &columns[*other].0);
        let is_not_the_nexts = |other: &usize| {
            let next = columns.get(at + 2).filter(|it| *other > at && it.1 == [true, false]);
            next.is_none_or(|next| overlap(&next.0, &columns[*other].0) < nearness(other))
        };
        let neighbours = [at.wrapping_sub(1), at + 1]
            .into_iter()
            .filter(has_no_heading)
            .filter(is_not_the_nexts);
        match neighbours.max_by(|a, b| nearness(a).total_cmp(&nearness(b))) {
            Some(other) if columns[at].1 == [true, false] => {
                let [first, second] = [at.min(other), at.max(other)];
                columns[first] = ([columns[first].0[0], columns[second].0[1]], [true, true]);
                columns.remove(second);
                at = second;
            }
            _ => at += 1,
        }
    }
    columns.into_iter().map(|(span, _)| span).collect()
}
