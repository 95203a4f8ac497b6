//! `doorsrv event`: the Monday event and the doors' maintenance, from cron.

use anyhow::{Result, ensure};
use kit::{Crown, Week};

use super::{logging, output};
use crate::bulletins;
use crate::clock;
use crate::event::{self, Crowned, WeekOpening};
use crate::home::Home;
use crate::maintenance::Maintenance;
use crate::services::Services;
use crate::settings::{CurrentSettings, Settings};
use crate::store::Store;

pub async fn run(home: &Home) -> Result<()> {
    Store::require(home)?;
    let current = CurrentSettings::new(Settings::load(home)?);
    // Cron would mail all that the doors print.
    let _log = logging::to_file(home);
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
    // Output that cannot be written must not keep maintenance from running.
    let mut said = report_week(roll, week, &settings);

    let maintenance = Maintenance::new(home.clone(), store, locks);
    let (jobs, mut failures) = (maintenance.due(doors, calendar).await?, Vec::new());
    let runs = maintenance.run_all(&jobs, |job, outcome| match outcome {
        Ok(()) if said.is_ok() => {
            said = output::say(format!("Ran the maintenance of {}.", job.door()))
        }
        Ok(()) => {}
        Err(failure) => failures.push(format!("{failure:#}")),
    });
    runs.await;
    let said = said.and_then(|()| report_next_maintenance(&settings));
    bulletins?;
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    said
}

fn report_week(roll: WeekOpening, week: Week, settings: &Settings) -> Result<()> {
    let calendar = &settings.config.calendar;
    let next = format!(
        "Monday, {} ({})",
        output::time(calendar.start_of(week.next())),
        calendar.name()
    );
    if let WeekOpening::Opened(crowned) = roll {
        for Crowned { week, door, winner } in crowned {
            let (who, points) = (
                winner.who(80),
                door.scoring.show_result(winner.points, &winner.details),
            );
            let on = |kind| match door.scoring.crown {
                Crown::MostDays => " (the most days won)".to_owned(),
                _ => format!(" ({kind}: {})", winner.leaderboard),
            };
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
    Ok(())
}

/// Says nothing if all maintenance is the Monday event's.
fn report_next_maintenance(settings: &Settings) -> Result<()> {
    let (calendar, now) = (&settings.config.calendar, clock::now());
    let doors = settings.catalog.open.iter();
    let times = doors.filter_map(|door| door.schedule()?.next(calendar, now));
    times.min().map_or(Ok(()), |time| {
        let time = output::time(calendar.at(time));
        output::say(format!("The next maintenance is due on {time}."))
    })
}
