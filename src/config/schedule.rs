//! `maintenance_at`: the times at which a door's maintenance runs.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveTime, TimeDelta, Utc, Weekday};

use super::{DoorConfig, DoorKind, Section};
use crate::clock::Calendar;

const KEY: &str = "maintenance_at";
const FORMS: &str = r#""daily", "weekly", a time such as "03:30" or a day such as "Thu 04:00""#;

/// Times of the week on the board's clock. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule(Vec<Time>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Time {
    /// `None` is every day.
    day: Option<Weekday>,
    time: NaiveTime,
}

impl Schedule {
    /// The schedule in a door's section, if it has one. `command` is its maintenance.
    pub(super) fn read(section: &mut Section, command: &[String]) -> Option<Self> {
        let times = section.each(KEY, FORMS, Time::parse)?;
        if command.is_empty() {
            section.report(
                KEY,
                "has nothing to run; give the door a maintenance command",
            );
        }
        Self::new(times)
    }

    fn new(mut times: Vec<Time>) -> Option<Self> {
        times.sort_by_key(|Time { day, time }| (day.map(|day| day.number_from_monday()), *time));
        times.dedup();
        (!times.is_empty()).then_some(Self(times))
    }

    /// The last of its times that is not after `now`.
    pub fn latest(&self, calendar: &Calendar, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.around(calendar, now).filter(|&time| time <= now).max()
    }

    /// The first of its times after `now`.
    pub fn next(&self, calendar: &Calendar, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.around(calendar, now).filter(|&time| time > now).min()
    }

    /// Its times for over a week on both sides of `now`.
    fn around(
        &self,
        calendar: &Calendar,
        now: DateTime<Utc>,
    ) -> impl Iterator<Item = DateTime<Utc>> {
        let today = calendar.at(now).date_naive();
        let dates =
            (-8..=8).filter_map(move |days| today.checked_add_signed(TimeDelta::days(days)));
        dates.flat_map(move |date| {
            let times = self.0.iter();
            let times = times.filter(move |time| time.day.is_none_or(|day| day == date.weekday()));
            times.filter_map(move |time| calendar.first_reaches(date.and_time(time.time)))
        })
    }
}

/// The same for every way of writing one list of times. The database keeps this.
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let times = self.0.iter().map(|Time { day, time }| {
            let day = day.map_or("daily".to_owned(), |day| day.to_string());
            format!("{day} {}", time.format("%H:%M"))
        });
        f.write_str(&Vec::from_iter(times).join(", "))
    }
}

impl Time {
    /// A day, a time of day, or both. The error says what is wrong with it.
    fn parse(text: &str) -> Result<Self, String> {
        let is_time = |word: &str| word.starts_with(|ch: char| ch.is_ascii_digit());
        let (day, time) = match Vec::from_iter(text.split_whitespace())[..] {
            [time] if is_time(time) => ("daily", time),
            [day] => (day, "00:00"),
            [day, time] if !is_time(day) => (day, time),
            _ => return Err(format!("use {FORMS}, and a list for more than one")),
        };
        let day = match &*day.to_ascii_lowercase() {
            "daily" => None,
            "weekly" => Some(Weekday::Mon),
            day => Some(day.parse().map_err(|_| format!("use {FORMS}"))?),
        };
        // chrono would take 3:3 for three minutes past.
        let has_minutes = time.split_once(':').is_some_and(|(_, end)| end.len() == 2);
        let time = NaiveTime::parse_from_str(time, "%H:%M").ok();
        let time = time.filter(|_| has_minutes);
        let time = time.ok_or("a time of day is from 00:00 to 23:59")?;
        Ok(Self { day, time })
    }
}

impl DoorConfig {
    /// When its maintenance runs. With `None` that is in the Monday event.
    pub fn schedule(&self) -> Option<&Schedule> {
        match &self.kind {
            DoorKind::External(door) => door.schedule.as_ref(),
            DoorKind::BuiltIn(..) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn schedule(times: &str) -> Schedule {
        let times = times.split(',').map(|time| Time::parse(time).unwrap());
        Schedule::new(times.collect()).unwrap()
    }

    /// The first three times after `start`, on the zone's clock.
    fn runs(zone: &str, times: &str, start: &str) -> [String; 3] {
        let (calendar, schedule) = (Calendar::named(zone).unwrap(), schedule(times));
        let mut now = start.parse().unwrap();
        [(); 3].map(|()| {
            let before = schedule.latest(&calendar, now);
            now = schedule.next(&calendar, now).unwrap();
            let just_before = now - TimeDelta::seconds(1);
            assert_eq!(schedule.latest(&calendar, just_before), before);
            assert_eq!(schedule.latest(&calendar, now), Some(now));
            calendar.at(now).format("%d %H:%M%z").to_string()
        })
    }

    #[test]
    fn every_spelling_of_a_schedule_comes_to_the_same() {
        for (written, meant) in [
            ("Daily", "daily 00:00"),
            ("WEEKLY", "Mon 00:00"),
            ("weekly 4:00", "Mon 04:00"),
            (" 3:30 ,daily 03:30", "daily 03:30"),
            ("thursday  23:59,mon", "Mon 00:00, Thu 23:59"),
        ] {
            assert_eq!(schedule(written).to_string(), meant);
        }
    }

    #[test]
    fn a_time_that_the_clocks_skip_comes_as_they_jump() {
        assert_eq!(
            runs("America/New_York", "02:15,02:30", "2027-03-13T07:20:00Z"),
            ["13 02:30-0500", "14 03:00-0400", "15 02:15-0400"]
        );
        assert_eq!(
            runs("Asia/Tehran", "daily", "2021-03-20T12:00:00Z"),
            ["21 00:00+0330", "22 01:00+0430", "23 00:00+0430"]
        );
    }

    #[test]
    fn a_time_that_the_clocks_repeat_comes_once() {
        assert_eq!(
            runs("America/New_York", "01:30", "2027-11-06T00:00:00Z"),
            ["06 01:30-0400", "07 01:30-0400", "08 01:30-0500"]
        );
    }

    #[test]
    fn a_day_is_the_boards_own() {
        assert_eq!(
            runs("Asia/Tokyo", "Thu 04:00,Mon 04:00", "2027-01-06T12:00:00Z"),
            ["07 04:00+0900", "11 04:00+0900", "14 04:00+0900"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_accepted_reads_back_the_same(
            text in "(daily|Sun|\\PC{0,3})? ?([0-9]{1,2}:[0-9]{1,2}|\\PC{0,5})",
        ) {
            if let Ok(time) = Time::parse(&text) {
                prop_assert_eq!(Time::parse(&Schedule(vec![time]).to_string()), Ok(time));
            }
        }
    }
}
