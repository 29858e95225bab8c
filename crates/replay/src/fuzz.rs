//! What must hold for any input, for the fuzzer.

use std::sync::LazyLock;

use reins_routine::Routine;

pub fn rows(bytes: &[u8]) {
    static ROUTINE: LazyLock<Routine> = LazyLock::new(|| {
        let text = r#"{"format": "reins-routine", "version": 1,
            "parameters": [{"name": "name"}, {"name": "note", "default": "x"}],
            "steps": [{"do": {"open": {"address": "https://a.example/{{name}}?{{note}}"}}}]}"#;
        Routine::parse(text).expect("the routine is valid")
    });
    // A workbook would be read by a worker, and has a target of its own.
    if !reins_documents::has_signature(bytes)
        && let Ok(table) = crate::rows::read("", bytes, &ROUTINE, &Default::default(), true)
    {
        assert!(table.rows.is_sorted_by(|above, below| above.0 < below.0));
    }
}
