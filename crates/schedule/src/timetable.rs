//! The times of a cron expression in one time zone, as milliseconds since 1970.

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule},
};
use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};
use reins_host::{Result, bail};

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;
/// A time that is older than this has been missed.
const GRACE: i64 = 5 * MINUTE;
const MAX_CRON_BYTES: usize = 200;

#[derive(Clone)]
pub struct Timetable {
    cron: Cron,
    zone: TimeZone,
}

/// The times that have come and have no record yet.
#[derive(Debug, Default, PartialEq)]
pub struct Due {
    /// The first and the last of each stretch that is not to be run.
    pub missed: Vec<[i64; 2]>,
    pub run: Option<i64>,
}

/// Absent if the system's zone has no name.
pub fn system_zone() -> Option<String> {
    TimeZone::system().iana_name().map(Into::into)
}

impl Timetable {
    pub fn new(cron: &str, zone: Option<&str>) -> Result<Self> {
        if cron.len() > MAX_CRON_BYTES {
            bail!("A cron expression has at most {MAX_CRON_BYTES} characters.");
        }
        let fields: Vec<&str> = cron.split_whitespace().collect();
        let hours = fields.get(if fields.len() > 5 { 2 } else { 1 });
        // Times that name their hours follow the wall clock, so a change of it drops and doubles none.
        let rule = match hours {
            None | Some(&"*") => FixedTimeRule::NoWildcard,
            Some(_) => FixedTimeRule::All,
        };
        let parsed = CronParser::builder().fixed_time_rule(rule).build().parse(&fields.join(" "));
        let cron = parsed.map_err(|error| {
            let cause = error.to_string();
            format!(
                "“{cron}” is not a cron expression. {}. Give the minute, hour, day, month and weekday, such as “0 9 * * MON-FRI”.",
                cause.trim_end_matches('.')
            )
        })?;
        let zone = zone.map_or(Ok(TimeZone::system()), |name| {
            TimeZone::get(name).map_err(|_| format!("This computer knows no time zone “{name}”."))
        })?;
        Ok(Self { cron, zone })
    }

    /// Refuses times that cannot be kept.
    pub fn check(&self, now: i64) -> Result<()> {
        let next: Vec<i64> = self.times_after(now).take(3).collect();
        let cron = self.cron.as_str();
        if next.is_empty() {
            bail!("The time “{cron}” never comes.");
        } else if next.windows(2).any(|pair| pair[1] - pair[0] < MINUTE) {
            bail!(
                "“{cron}” is more often than once a minute, which is the most that a schedule runs."
            );
        }
        Ok(())
    }

    pub fn words(&self) -> String {
        let words = self.cron.describe();
        let fields: Vec<&str> = self.cron.as_str().split_whitespace().collect();
        let is_daily = matches!(fields[..], [_, hours, "*", "*", "*"] if !hours.contains('*'));
        format!("{}{}", words.trim_end_matches('.'), if is_daily { ", every day" } else { "" })
    }

    /// On the wall clock, to the whole second.
    pub fn local(&self, time: i64) -> ZonedDateTime {
        let time = Timestamp::from_second(time.div_euclid(SECOND)).unwrap_or_default();
        time.to_zoned_datetime(self.zone.clone())
    }

    pub fn after(&self, time: i64) -> Option<i64> {
        let next = self.cron.find_next_occurrence(&self.local(time), false).ok()?;
        Some(next.timestamp().as_millisecond())
    }

    pub fn up_to(&self, time: i64) -> Option<i64> {
        let last = self.cron.find_previous_occurrence(&self.local(time), true).ok()?;
        Some(last.timestamp().as_millisecond())
    }

    pub fn times_after(&self, time: i64) -> impl Iterator<Item = i64> {
        std::iter::successors(self.after(time), |time| self.after(*time))
    }

    /// Whether a time that has come is still to be run.
    pub fn is_in_time(&self, time: i64, now: i64, catches_up: bool) -> bool {
        (catches_up || now - time <= GRACE) && self.after(time).is_none_or(|next| next > now)
    }

    /// `recorded` are the times after `settled_to` that have a record already, in order.
    pub fn due(&self, settled_to: i64, now: i64, recorded: &[i64], catches_up: bool) -> Due {
        let recorded = recorded.iter().copied().filter(|time| *time <= now);
        let starts = [settled_to].into_iter().chain(recorded.clone());
        let ends = recorded.map(|time| time - 1).chain([now]);
        let stretch = |(start, end)| {
            let first = self.after(start).filter(|first| *first <= end)?;
            Some([first, self.up_to(end)?.max(first)])
        };
        let mut missed: Vec<[i64; 2]> = starts.zip(ends).filter_map(stretch).collect();
        let latest = missed.pop_if(|[_, last]| self.is_in_time(*last, now, catches_up));
        missed.extend(latest.and_then(|[first, last]| stretch((first - 1, last - 1))));
        Due { missed, run: latest.map(|[_, last]| last) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const HOUR: i64 = 60 * MINUTE;

    fn at(time: &str) -> i64 {
        time.parse::<Timestamp>().unwrap().as_millisecond()
    }

    fn in_berlin(cron: &str) -> Timetable {
        Timetable::new(cron, Some("Europe/Berlin")).unwrap()
    }

    #[test]
    fn a_change_of_daylight_saving_drops_and_doubles_no_time() {
        let (spring, autumn) = ("2027-03-27T23:30Z", "2027-10-30T22:30Z");
        for (cron, from, times) in [
            ("30 2 * * *", spring, ["28 03:00+02", "29 02:30+02", "30 02:30+02"]),
            ("30 2 * * *", autumn, ["31 02:30+02", "01 02:30+01", "02 02:30+01"]),
            ("0 2,14 * * *", spring, ["28 03:00+02", "28 14:00+02", "29 02:00+02"]),
            ("*/30 2 * * *", spring, ["28 03:00+02", "29 02:00+02", "29 02:30+02"]),
            ("*/30 2 * * *", autumn, ["31 02:00+02", "31 02:30+02", "01 02:00+01"]),
            ("0 * * * *", spring, ["28 01:00+01", "28 03:00+02", "28 04:00+02"]),
            ("0 * * * *", autumn, ["31 01:00+02", "31 02:00+02", "31 02:00+01"]),
        ] {
            let timetable = in_berlin(cron);
            let shown = |time| timetable.local(time).strftime("%d %H:%M%:::z").to_string();
            let next: Vec<String> = timetable.times_after(at(from)).take(3).map(shown).collect();
            assert_eq!(next, times, "{cron} from {from}");
        }
    }

    #[test]
    fn times_that_cannot_be_kept_are_refused() {
        for (cron, cause) in [
            ("0 9 30 2 *", "never comes"),
            ("0 0 9 1 1 * 2020", "never comes"),
            ("*/30 * * * * *", "more often than once a minute"),
            ("0,59 0 9 * * *", "more often than once a minute"),
            ("61 * * * *", "is not a cron expression"),
            ("every day", "is not a cron expression"),
            ("", "is not a cron expression"),
        ] {
            let checked = Timetable::new(cron, Some("UTC"))
                .and_then(|it| it.check(at("2027-01-04T09:00:30Z")));
            let error = checked.unwrap_err().to_string();
            assert!(error.contains(cause), "{cron}: {error}");
        }
    }

    #[test]
    fn after_missed_times_the_last_is_run_or_skipped_as_chosen() {
        let timetable = in_berlin("0 9 * * *");
        let [first, second, third] = [4, 5, 6].map(|day| at(&format!("2027-01-0{day}T08:00Z")));
        let due = |now, catches_up| timetable.due(first - HOUR, now, &[], catches_up);
        let ran_once = Due { missed: vec![[first, second]], run: Some(third) };
        assert_eq!(due(third + HOUR, true), ran_once);
        assert_eq!(due(third + MINUTE, false), ran_once);
        assert_eq!(due(third + HOUR, false), Due { missed: vec![[first, third]], run: None });
        assert_eq!(due(first - 1, true), Due::default());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn each_time_has_one_record_however_the_clock_moves(
            cron in select(&["30 2 * * *", "*/20 * * * *", "*/30 1-3 * * *", "0 */2 * * *", "15 0 2,3 * * *"][..]),
            zone in select(&["Europe/Berlin", "Europe/London", "America/Nuuk"][..]),
            start in select(&["2027-03-27T20:00Z", "2027-10-30T20:00Z"][..]),
            moves in prop::collection::vec(-3 * HOUR..5 * HOUR, 1..14),
            catches_up: bool,
        ) {
            let timetable = Timetable::new(cron, Some(zone)).unwrap();
            let (mut now, mut earliest) = (at(start), at(start));
            // Whether each time was run.
            let mut records = BTreeMap::new();
            for step in moves {
                let settled_to = now.min(now + step);
                now += step;
                earliest = earliest.min(now);
                records.retain(|time, was_run| *was_run || *time <= now);
                let recorded: Vec<i64> = records.range(settled_to + 1..).map(|(time, _)| *time).collect();
                let Due { missed, run } = timetable.due(settled_to, now, &recorded, catches_up);
                for [first, last] in missed {
                    for time in timetable.times_after(first - 1).take_while(|time| *time <= last) {
                        prop_assert_eq!(records.insert(time, false), None);
                    }
                }
                prop_assert!(run.is_none_or(|time| records.insert(time, true).is_none()));
                let all: Vec<i64> = timetable.times_after(earliest).take_while(|time| *time <= now).collect();
                prop_assert_eq!(records.range(..=now).map(|(time, _)| *time).collect::<Vec<_>>(), all);
            }
        }
    }
}
