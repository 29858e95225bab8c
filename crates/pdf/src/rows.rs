//! Which of a table's lines make one row.

use super::{bands::Span, fragments::Fragment, prose};

/// A band's fragments from the top, each with its column.
pub(super) type Placed<'a> = Vec<(usize, &'a Fragment)>;

/// `ruled` says for each band but the first whether a rule runs above it.
pub(super) fn of(bands: &[Placed], ruled: &[bool], columns: &[Span]) -> Vec<Vec<String>> {
    let of_numbers = |column: usize| {
        let own = bands.iter().flatten().filter(|(at, _)| *at == column);
        own.clone().filter(|(_, it)| it.is_number()).count() * 2 > own.count()
    };
    let of_numbers: Vec<bool> = (0..columns.len()).map(of_numbers).collect();
    // Figures do not wrap, so a row has one in each such column.
    let figures = |band: &Placed| -> Vec<usize> {
        band.iter().filter(|(at, it)| of_numbers[*at] && it.is_number()).map(|it| it.0).collect()
    };
    let step = |[above, below]: &[Placed; 2]| {
        (below[0].1.baseline - above[above.len() - 1].1.baseline) / below[0].1.size
    };
    let steps: Vec<f64> = bands.array_windows().map(step).collect();
    let is_full = |band: &&Placed| width_of(band) * 2 > columns.len();
    let into_full = bands[1..].iter().zip(&steps).filter(|(band, _)| is_full(band));
    let mut pitches: Vec<f64> = into_full.map(|(_, step)| *step).collect();
    pitches.sort_by(f64::total_cmp);
    let pitch = pitches.get(pitches.len() / 2).copied().unwrap_or(0.0);
    let rules = ruled.iter().filter(|is_ruled| **is_ruled).count();
    let is_ruled_throughout = rules >= 3 && rules * 10 >= pitches.len() * 6;

    let mut rows = vec![bands[0].clone()];
    for ((band, is_ruled), step) in bands[1..].iter().zip(ruled).zip(steps) {
        let last = rows.len() - 1;
        let row = &mut rows[last];
        let [own, above] = [band, &*row].map(figures);
        let wraps = |(column, next): &(usize, &Fragment)| {
            let line = row.iter().rev().find(|(at, _)| at == column);
            line.is_some_and(|(_, line)| {
                let is_new = next.text.starts_with(char::is_uppercase)
                    && line.right - line.left < 14.0 * line.size;
                !is_new && prose::is_full(line, next, columns[*column][1])
            })
        };
        let is_sparse = own.is_empty() && !is_full(&band);
        let is_indented = band[0].0 > row.iter().map(|it| it.0).min().unwrap_or(0);
        let goes_on = !is_ruled
            && !row.iter().any(|(column, _)| own.contains(column))
            && (step < 0.85
                || is_ruled_throughout
                || step < pitch * 0.88 && (own.is_empty() || above.is_empty() && !is_full(&&*row))
                || is_sparse
                    && step < 1.6
                    && (is_indented && !above.is_empty() || band.iter().all(wraps)));
        match goes_on {
            true => row.extend(band),
            false => rows.push(band.clone()),
        }
    }
    rows.iter().map(|row| cells_of(row, columns.len())).collect()
}

pub(super) fn width_of(band: &[(usize, &Fragment)]) -> usize {
    band.iter().map(|it| it.0).collect::<std::collections::BTreeSet<_>>().len()
}

pub(super) fn cells_of(row: &[(usize, &Fragment)], columns: usize) -> Vec<String> {
    let mut cells = vec![String::new(); columns];
    for (column, fragment) in row {
        let cell = &mut cells[*column];
        // In a narrow cell a hyphen at the end of a line is nearly always the word's own.
        if !cell.is_empty()
            && !cell.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphanumeric))
        {
            cell.push(' ');
        }
        *cell += &fragment.text;
    }
    cells
}
