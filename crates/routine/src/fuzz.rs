//! What must hold for any input, for the fuzzer.

use crate::Routine;

pub fn routine(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let Ok(routine) = Routine::parse(&text) else { return };
    routine.sites();
    let saved = routine.to_text();
    assert_eq!(Routine::parse(&saved).map(|again| again.to_text()), Ok(saved));
}
