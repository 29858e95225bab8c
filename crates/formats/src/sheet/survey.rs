//! The pass over every cell. Splitting the text and judging its cells take about as long as each
//! other, so they run side by side.

use std::{mem, panic, sync::mpsc, thread};

use csv::StringRecord;

use super::{
    column::Column,
    layout::{Body, Layout},
};

const BATCH_CELLS: usize = 8192;
const BATCHES_AHEAD: usize = 4;

#[derive(Default)]
struct Batch {
    cells: StringRecord,
    /// Each row's line, and how many of the cells are its own.
    rows: Vec<(u64, usize)>,
}

pub(super) fn survey(text: &str, layout: &Layout) -> Result<(Vec<Column>, Body), String> {
    let width = layout.names.len();
    let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
    thread::scope(|scope| {
        let judging = scope.spawn(move || judge(batches, width));
        let mut batch = Batch::default();
        let body = layout.each_row(text, |line, row| {
            batch.cells.extend(row.iter().take(width));
            batch.rows.push((line, row.len().min(width)));
            if batch.cells.len() >= BATCH_CELLS {
                let _ = sender.send(mem::take(&mut batch));
            }
        });
        let _ = sender.send(batch);
        drop(sender);
        Ok((judging.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), body?))
    })
}

fn judge(batches: mpsc::Receiver<Batch>, width: usize) -> Vec<Column> {
    let mut columns: Vec<Column> = (0..width).map(|_| Column::default()).collect();
    for batch in batches {
        let mut cells = batch.cells.iter();
        for &(line, count) in &batch.rows {
            for (column, cell) in columns[..count].iter_mut().zip(&mut cells) {
                column.see(cell, line);
            }
        }
    }
    columns
}
