//! `doorsrv event`: the Monday event, from cron.

use anyhow::{Result, ensure};

use super::{existing_server, output};
use crate::bulletins::Bulletins;
use crate::event::{self, Crowned, Outcome};
use crate::home::Home;

pub async fn run(home: Home) -> Result<()> {
    let server = existing_server(home)?;
    let settings = server.settings();
    let calendar = settings.config.calendar;
    let week = calendar.week();
    let outcome = event::open_week(&server, week).await?;
    // Even when nothing was due, so that a run after a failed one finishes its work.
    server.bulletins.mark_all();
    let bulletins = Bulletins::write_stale(&server).await;
    let failures = event::maintain(&server).await;

    let next = format!(
        "Monday, {} ({})",
        output::time(calendar.start_of(week.next())),
        calendar.0
    );
    if let Outcome::Rolled(crowned) = &outcome {
        for Crowned { week, door, winner } in crowned {
            let (who, points) = (winner.who(80), door.scoring.show(winner.points));
            let board = door
                .scoring
                .board
                .map_or(String::new(), |kind| format!(" ({kind}: {})", winner.board));
            output::say(format!(
                "Week of {week}: {who} wins {} with {points}{board}.",
                door.title
            ))?;
        }
    }
    if matches!(outcome, Outcome::NotDue) {
        output::say(format!("Nothing to roll. The next event is due on {next}."))?;
    } else {
        settings
            .warnings
            .iter()
            .for_each(|warning| output::complain("warning", &warning.to_string()));
        output::say(format!(
            "Rolled to the week of {week}, with new puzzles. The next event is due on {next}."
        ))?;
    }
    bulletins?;
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}
