//! A page as bands from top to bottom. A band is one line, or the lines over which things stand side
//! by side: the wrapped cells of a row, two addresses, or columns of prose. Programs draw each of
//! those whole before the next, so a step upwards in the drawing shows where they are.

use super::fragments::{Fragment, lines};

#[derive(Clone)]
pub(super) struct Band {
    pub lines: Vec<Vec<Fragment>>,
    /// Where it parts in two, if it has several lines.
    pub gutter: Option<Gutter>,
}

#[derive(Clone, Copy)]
pub(super) struct Gutter {
    pub x: f64,
    pub is_right_first: bool,
}

/// The left and right edges of a cell or a column.
pub(super) type Span = [f64; 2];

impl Band {
    pub fn fragments(&self) -> impl Iterator<Item = &Fragment> + Clone {
        self.lines.iter().flatten()
    }

    pub fn first(&self) -> &Fragment {
        &self.lines[0][0]
    }

    pub fn last(&self) -> &Fragment {
        &self.lines[self.lines.len() - 1][0]
    }

    /// What stands side by side in it.
    pub fn cells(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = self.fragments().map(|own| [own.left, own.right]).collect();
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, own| {
            let overlaps = next[0] < own[1];
            own[1] = if overlaps { own[1].max(next[1]) } else { own[1] };
            overlaps
        });
        spans
    }
}

/// A fragment with the number of its line.
type Placed<'a> = (usize, &'a Fragment);

pub(super) fn of(fragments: Vec<Fragment>) -> Vec<Band> {
    let lines = lines(fragments);
    let placed =
        lines.iter().enumerate().flat_map(|(at, line)| line.iter().map(move |it| (at, it)));
    let mut drawn: Vec<Placed> = placed.collect();
    drawn.sort_by_key(|(_, fragment)| fragment.order);

    let mut stretches: Vec<_> =
        (1..drawn.len()).filter_map(|step| side_by_side(&lines, drawn.split_at(step))).collect();
    stretches.sort_by_key(|stretch| (stretch.top, usize::MAX - stretch.bottom));
    stretches.dedup_by(|next, own| {
        let overlaps = next.top <= own.bottom;
        if overlaps {
            own.is_table |= next.is_table && next.bottom - next.top >= (own.bottom - own.top) / 2;
            own.bottom = own.bottom.max(next.bottom);
        }
        overlaps
    });

    let mut bands: Vec<Band> = Vec::new();
    for (at, line) in lines.into_iter().enumerate() {
        let own = stretches.iter().find(|it| !it.is_table && (it.top..=it.bottom).contains(&at));
        match (own, bands.last_mut()) {
            (Some(own), Some(band)) if own.top < at => band.lines.push(line),
            _ => bands.push(Band { lines: vec![line], gutter: own.map(|own| own.gutter) }),
        }
    }
    bands
}

struct Stretch {
    top: usize,
    bottom: usize,
    gutter: Gutter,
    /// It is a table that was drawn column by column, so each line is a row after all.
    is_table: bool,
}

fn side_by_side(
    lines: &[Vec<Fragment>],
    (before, after): (&[Placed], &[Placed]),
) -> Option<Stretch> {
    let &(bottom, from) = before.last()?;
    let &(top, to) = after.first()?;
    let is_right_first = to.right <= from.left;
    if top >= bottom || !is_right_first && to.left < from.right {
        return None;
    }
    // Mirrored, a step to the left is like one to the right.
    let span = |own: &Fragment| {
        if is_right_first { [-own.right, -own.left] } else { [own.left, own.right] }
    };
    let beside = before
        .iter()
        .rev()
        .take_while(|(at, it)| (top..=bottom).contains(at) && span(it)[1] <= span(to)[0]);
    let x = beside.clone().map(|(_, it)| span(it)[1]).fold(f64::MIN, f64::max) + 0.5;
    let is_clear =
        |at: &usize| lines[*at].iter().all(|it| span(it)[1] <= x || span(it)[0] >= x - 1.0);
    if !(top..=bottom).all(|at| is_clear(&at)) {
        return None;
    }
    // The second side may go on below the first, as long as it leaves no wide gap.
    let mut second = vec![after[0]];
    for &(at, next) in &after[1..] {
        let (last_at, last) = second[second.len() - 1];
        let is_near = at <= bottom || next.baseline - last.baseline < 2.6 * next.size;
        let is_alone = at <= bottom || lines[at].iter().all(|it| span(it)[0] >= x - 1.0);
        if at < last_at || span(next)[0] < x - 1.0 || !is_near || !is_alone {
            break;
        }
        second.push((at, next));
    }
    let first: Vec<_> = beside.collect();
    // A form's values are drawn after all else, and the first may be up and to the left.
    if is_right_first && first.iter().all(|(at, _)| *at == bottom) {
        return None;
    }
    let is_paired = |(at, _): &&Placed| first.iter().any(|(other, _)| other == at);
    let is_stack = second.windows(2).all(|pair| pair[0].0 < pair[1].0);
    let values = second.iter().filter(is_paired).filter(|(_, own)| own.is_number()).count();
    let labels = first.iter().filter(|(_, own)| own.text.ends_with(':')).count();
    let is_table = is_stack
        && (values >= 2 && values * 10 >= second.len() * 6 || labels >= 2 && labels == first.len());
    Some(Stretch {
        top,
        bottom: bottom.max(second[second.len() - 1].0),
        gutter: Gutter { x: if is_right_first { -x } else { x }, is_right_first },
        is_table,
    })
}
