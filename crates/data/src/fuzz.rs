//! What must hold for any input, for the fuzzer.

use reins_formats::sheet;

use crate::json;

pub fn table(bytes: &[u8]) {
    let _ = json::records(bytes, None);
    let Ok(table) = sheet::read_delimited(bytes, &Default::default()) else { return };
    let rows = csv::ReaderBuilder::new().delimiter(table.separator).from_reader(&table.text[..]);
    let widths: Vec<usize> =
        rows.into_byte_records().map(|row| row.expect("the table is rectangular").len()).collect();
    assert_eq!(widths, vec![table.columns.len(); table.rows as usize]);
}
