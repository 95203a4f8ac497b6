//! Turning the times of doors' schedules into maintenance that is owed.

use std::sync::Arc;

use rusqlite::Connection;

use super::run::turn_lock;
use crate::catalog::Doors;
use crate::clock::{self, Calendar};
use crate::locks::NamedLocks;
use crate::store::maintenance::{self, Progress};
use crate::store::{SqlResult, Store, StoreError};

/// A clock that is set back by up to this many seconds repeats no run. Beyond that it is likelier
/// to have been ahead, and waiting for it could stop all maintenance for years.
const MOST_SET_BACK: i64 = 24 * 3600;

/// One door's schedule at one moment.
struct Reading {
    door: String,
    schedule: String,
    now: i64,
    /// The last of its times that has come.
    latest: i64,
}

/// What there is to store about a schedule.
#[derive(Debug, PartialEq, Eq)]
struct Step {
    to: Progress,
    is_due: bool,
}

/// Owes a run to each door whose time has come, however many of its times have.
pub async fn note_due(
    store: &Store,
    locks: &NamedLocks,
    doors: &Doors,
    calendar: &Calendar,
) -> Result<(), StoreError> {
    let now = clock::now();
    // The end of a run settles the debt, so a time that comes during it is noted afterwards.
    let doors = doors.only(|door| !locks.is_held(&turn_lock(&door.info.name)));
    let readings = doors.iter().filter_map(|door| {
        let schedule = door.schedule()?;
        Some(Reading {
            door: door.info.name.to_string(),
            schedule: schedule.to_string(),
            now: now.timestamp(),
            latest: schedule.latest(calendar, now)?.timestamp(),
        })
    });
    let readings: Arc<[Reading]> = readings.collect();
    let asked = readings.clone();
    let has_news = store.read(move |db| {
        (asked.iter()).try_fold(false, |any, reading| Ok(any || reading.step(db)?.is_some()))
    });
    if !has_news.await? {
        return Ok(());
    }
    // Each is worked out again, since another process may have stored it meanwhile.
    let follow = move |db: &Connection| readings.iter().try_for_each(|it| it.follow(db));
    store.write(follow).await
}

impl Reading {
    fn step(&self, db: &Connection) -> SqlResult<Option<Step>> {
        let progress = maintenance::progress(db, &self.door, &self.schedule)?;
        Ok(step(progress, self.now, self.latest))
    }

    fn follow(&self, db: &Connection) -> SqlResult<()> {
        let Some(Step { to, is_due }) = self.step(db)? else {
            return Ok(());
        };
        if is_due {
            maintenance::owe(db, &self.door)?;
            // No sooner, since cron may have a new schedule while the daemon has the old one.
            maintenance::forget_schedules(db, &self.door)?;
        }
        maintenance::set_progress(db, &self.door, &self.schedule, to)
    }
}

fn step(progress: Option<Progress>, now: i64, latest: i64) -> Option<Step> {
    let step = |counted, restarted, is_due| {
        let to = Progress { counted, restarted };
        Some(Step { to, is_due })
    };
    let Some(Progress { counted, restarted }) = progress else {
        return step(now, None, false);
    };
    // A clock that was behind for a while, and has come back, has missed nothing.
    let since = restarted.filter(|_| now < counted).unwrap_or(counted);
    if now < since.saturating_sub(MOST_SET_BACK) {
        step(counted, Some(now), false)
    } else if latest > since {
        step(latest, None, true)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of these readings of the clock, in hours, those at which a run at each midnight falls due.
    fn due_at(hours: &[i64]) -> Vec<i64> {
        let mut progress = None;
        let is_due = |hour: &i64| {
            let step = step(progress, hour * 3600, hour / 24 * 24 * 3600);
            progress = step.as_ref().map(|step| step.to).or(progress);
            step.is_some_and(|step| step.is_due)
        };
        hours.iter().copied().filter(is_due).collect()
    }

    #[test]
    fn a_new_schedule_waits_for_its_first_time() {
        assert_eq!(due_at(&[12, 23, 24, 25, 48]), [24, 48]);
    }

    #[test]
    fn many_missed_runs_are_made_up_once() {
        assert_eq!(due_at(&[12, 250, 251, 264]), [250, 264]);
    }

    #[test]
    fn a_clock_that_is_set_back_a_little_repeats_no_run() {
        assert_eq!(due_at(&[12, 49, 47, 48, 25, 50, 72]), [49, 72]);
    }

    #[test]
    fn a_clock_that_was_far_ahead_does_not_stop_the_runs() {
        assert_eq!(due_at(&[12, 9000, 13, 23, 24, 48]), [9000, 24, 48]);
    }

    #[test]
    fn a_clock_that_is_far_behind_for_a_while_repeats_no_run() {
        assert_eq!(due_at(&[950, 961, 1, 2, 962, 984]), [961, 984]);
    }
}
