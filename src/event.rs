//! The Monday event. Whatever opens a week first runs it: the daemon, cron or a local door.
//!
//! Scores already carry their week, so nothing is moved or deleted, and a late event loses nothing.

use std::sync::Arc;
use std::time::Duration;

use kit::{Deck, DoorInfo, Standing, Week};
use rusqlite::Connection;

use crate::server::Server;
use crate::store::{SqlResult, StoreError, cards, standings, weeks};

/// The wall clock can jump, so the timer never sleeps for long.
const LOOK_EVERY: Duration = Duration::from_secs(20);
const LOOK_AT_MOST_EVERY: Duration = Duration::from_millis(500);

/// A winner of a week that has just been closed.
#[derive(Debug)]
pub struct Crowned {
    pub week: Week,
    pub door: &'static DoorInfo,
    pub winner: Standing,
}

#[derive(Debug)]
pub enum Outcome {
    /// The week was open already.
    NotDue,
    /// A new board's first week, with none before it to close.
    Began,
    Rolled(Vec<Crowned>),
}

type Decks = Vec<(&'static DoorInfo, Option<Deck>)>;

/// Opens `week` if nobody has, and sees that it has its puzzles.
pub async fn open_week(server: &Server, week: Week) -> Result<Outcome, StoreError> {
    let settings = server.settings();
    let decks: Decks = settings
        .doors
        .iter()
        .map(|door| (door.info, door.door.deck()))
        .collect();
    let (decks, ready) = server
        .store
        .read(move |db| is_ready(db, week, &decks).map(|ready| (decks, ready)))
        .await?;
    if ready {
        return Ok(Outcome::NotDue);
    }
    let outcome = server.store.write(move |db| roll(db, week, &decks)).await?;
    if !matches!(outcome, Outcome::NotDue) {
        tracing::info!("opened the week of {week}");
        server.bulletins.mark_all();
    }
    Ok(outcome)
}

fn is_ready(db: &Connection, week: Week, decks: &Decks) -> SqlResult<bool> {
    for (door, deck) in decks {
        if let Some(deck) = deck
            && !cards::vacancies(db, door.name, week, deck)?.is_empty()
        {
            return Ok(false);
        }
    }
    Ok(weeks::latest_up_to(db, week)? == Some(week))
}

fn roll(db: &Connection, week: Week, decks: &Decks) -> SqlResult<Outcome> {
    let latest = weeks::latest_up_to(db, week)?;
    weeks::open(db, week)?;
    for (door, deck) in decks {
        deck.iter()
            .try_for_each(|deck| cards::deal(db, door.name, week, deck))?;
    }
    let Some(mut closed) = latest else {
        return Ok(Outcome::Began);
    };
    if closed == week {
        return Ok(Outcome::NotDue);
    }
    let mut crowned = Vec::new();
    while closed < week {
        for &(door, _) in decks {
            let winners = standings::winners(db, door, closed)?.into_iter();
            crowned.extend(winners.map(|winner| Crowned {
                week: closed,
                door,
                winner,
            }));
        }
        closed = closed.next();
    }
    Ok(Outcome::Rolled(crowned))
}

/// After a roll, runs the external doors' maintenance commands. Returns what failed.
pub async fn maintain(server: &Server, outcome: &Outcome) -> Vec<String> {
    let mut failures = Vec::new();
    if matches!(outcome, Outcome::Rolled(_)) {
        for door in &server.settings().config.external {
            if let Err(failure) = external::maintain(&door.program).await {
                let failure = format!("the maintenance of {} failed: {failure}", door.program.name);
                tracing::error!("{failure}");
                failures.push(failure);
            }
        }
    }
    failures
}

/// The daemon's timer. `outcome` is that of the week's opening at start-up.
pub async fn keep_weeks(server: Arc<Server>, mut outcome: Option<Outcome>) {
    let mut open = None;
    loop {
        if let Some(outcome) = outcome.take() {
            maintain(&server, &outcome).await;
        }
        let calendar = server.settings().config.calendar;
        let left = calendar.start_of(calendar.week().next()) - calendar.now();
        tokio::time::sleep(
            left.to_std()
                .unwrap_or_default()
                .clamp(LOOK_AT_MOST_EVERY, LOOK_EVERY),
        )
        .await;
        let week = calendar.week();
        if open != Some(week) {
            outcome = open_week(&server, week).await.ok();
            open = outcome.is_some().then_some(week);
            // Another process may have rolled the week and been unable to write them.
            server.bulletins.mark_all();
        }
    }
}
