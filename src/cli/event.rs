//! `doorsrv event`: the Monday event, from cron.

use anyhow::{Result, ensure};

use super::output;
use crate::bulletins;
use crate::event::{self, Crowned, IfInUse, WeekOpening};
use crate::home::Home;
use crate::services::Services;
use crate::settings::{CurrentSettings, Settings};
use crate::store::Store;

pub async fn run(home: &Home) -> Result<()> {
    Store::require(home)?;
    let current = CurrentSettings::new(Settings::load(home)?);
    let Services {
        store,
        unsaved,
        locks,
        ..
    } = Services::open(home, &current)?;
    // A score that a local door had to put aside may be the winner.
    unsaved.take_in().await;
    unsaved.catch_up().await?;
    let settings = current.get();
    let (doors, calendar) = (&settings.catalog.open, &settings.config.calendar);
    let week = calendar.week();
    let roll = event::open_week(&store, doors, week).await?;
    // Even when nothing was due, so that a run after a failed one finishes its work.
    let bulletins = bulletins::write_all(home, &settings);
    let failures = event::maintain(&store, &locks, doors, calendar, IfInUse::Wait).await;

    let next = format!(
        "Monday, {} ({})",
        output::time(calendar.start_of(week.next())),
        calendar.name()
    );
    if let WeekOpening::Opened(crowned) = roll {
        for Crowned { week, door, winner } in crowned {
            let (who, points) = (winner.who(80), door.scoring.show(winner.points));
            let on = |kind| format!(" ({kind}: {})", winner.leaderboard);
            let (title, on) = (
                &door.title,
                door.scoring.leaderboard.map_or(String::new(), on),
            );
            output::say(format!(
                "Week of {week}: {who} wins {title} with {points}{on}."
            ))?;
        }
        output::warn(&settings.warnings());
        output::say(format!(
            "Rolled to the week of {week}, with new puzzles. The next event is due on {next}."
        ))?;
    } else {
        output::say(format!("Nothing to roll. The next event is due on {next}."))?;
    }
    bulletins?;
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}
