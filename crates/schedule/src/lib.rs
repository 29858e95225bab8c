//! When a schedule is due. Nothing here reads the time of day, so a test can give any.

mod arrivals;
pub mod dates;
mod timetable;

pub use arrivals::{Arrival, Arrivals, files_in};
pub use timetable::{Due, Timetable, system_zone};

/// Panics if what must hold for any text does not.
#[doc(hidden)]
pub fn fuzz(bytes: &[u8]) {
    const NOW: i64 = 1_800_000_000_000;
    let text = String::from_utf8_lossy(bytes);
    let _ =
        dates::fill(&text, &jiff::Timestamp::UNIX_EPOCH.to_zoned_datetime(jiff::tz::TimeZone::UTC));
    if let Ok(timetable) = Timetable::new(&text, Some("Europe/Berlin")) {
        timetable.words();
        if timetable.check(NOW).is_ok() {
            assert!(timetable.after(NOW).is_some_and(|next| next > NOW), "{text:?}");
        }
    }
}
