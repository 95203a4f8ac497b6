//! The wall clock, and the board's calendar.

use chrono::{DateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use kit::{Moment, Week};

/// The time now.
pub fn now() -> DateTime<Utc> {
    #[cfg(feature = "test-hooks")]
    if let Some(now) = test_time() {
        return now;
    }
    Utc::now()
}

/// The time written in the file that `DOORSRV_TEST_CLOCK` names, if there is one.
#[cfg(feature = "test-hooks")]
fn test_time() -> Option<DateTime<Utc>> {
    let written = std::fs::read_to_string(std::env::var_os("DOORSRV_TEST_CLOCK")?).ok()?;
    written.parse().ok()
}

/// The board's time zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar(pub Tz);

impl Calendar {
    /// The machine's own zone. `TZ` is ignored, since cron and the daemon have to agree.
    pub fn system() -> Self {
        let name = iana_time_zone::get_timezone().unwrap_or_default();
        Self(name.parse().unwrap_or(Tz::UTC))
    }

    pub fn now(self) -> Moment {
        self.at(now())
    }

    pub fn at(self, time: DateTime<Utc>) -> Moment {
        time.with_timezone(&self.0).fixed_offset()
    }

    /// A time from the database.
    pub fn at_second(self, unix: i64) -> Moment {
        self.at(DateTime::from_timestamp(unix, 0).unwrap_or_default())
    }

    pub fn week(self) -> Week {
        Week::at(self.now())
    }

    /// The first moment of `week`. That is later than 00:00 where the clocks skip midnight.
    pub fn start_of(self, week: Week) -> Moment {
        let midnight = week.monday().and_time(NaiveTime::MIN);
        let mut quarters = (0..=96).map(|quarter| midnight + TimeDelta::minutes(15 * quarter));
        let start = quarters.find_map(|local| self.0.from_local_datetime(&local).earliest());
        start.map_or(midnight.and_utc().fixed_offset(), |start| {
            start.fixed_offset()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn week_at(zone: Tz, time: &str) -> Week {
        Week::at(Calendar(zone).at(time.parse().unwrap()))
    }

    #[test]
    fn a_week_turns_at_the_boards_midnight_on_both_sides_of_daylight_saving() {
        let cases = [
            ("2027-03-08T04:59:59Z", "2027-03-01"),
            ("2027-03-08T05:00:00Z", "2027-03-08"),
            ("2027-03-15T03:59:59Z", "2027-03-08"),
            ("2027-03-15T04:00:00Z", "2027-03-15"),
            ("2027-11-08T04:59:59Z", "2027-11-01"),
            ("2027-11-08T05:00:00Z", "2027-11-08"),
        ];
        for (time, monday) in cases {
            assert_eq!(
                week_at(Tz::America__New_York, time).to_string(),
                monday,
                "{time}"
            );
        }
    }

    #[test]
    fn new_year_does_not_split_a_week() {
        assert_eq!(
            week_at(Tz::UTC, "2027-01-03T23:59:59Z").to_string(),
            "2026-12-28"
        );
    }

    #[test]
    fn a_monday_with_no_midnight_starts_when_the_day_does() {
        let week = Week::of("2021-03-22".parse().unwrap());
        let start = Calendar(Tz::Asia__Tehran).start_of(week);
        assert_eq!(start.to_rfc3339(), "2021-03-22T01:00:00+04:30");
    }
}
