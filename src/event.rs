//! The Monday event. Whatever opens a week first runs it: the daemon, cron or a local door.
//!
//! Scores already carry their week, so nothing is moved or deleted, and a late event loses nothing.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use kit::{Deck, DoorInfo, Standing, Week};
use rusqlite::Connection;

use crate::locks::NamedLock;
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
    let external = settings.config.external.iter().map(|door| &door.program);
    let to_maintain = external.filter(|door| !door.maintenance.is_empty());
    let to_maintain: Vec<String> = to_maintain.map(|door| door.name.clone()).collect();
    let rolling = server
        .store
        .write(move |db| roll(db, week, &decks, &to_maintain));
    let outcome = rolling.await?;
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

fn roll(db: &Connection, week: Week, decks: &Decks, to_maintain: &[String]) -> SqlResult<Outcome> {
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
    for door in to_maintain {
        weeks::owe_maintenance(db, door)?;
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

/// Runs the maintenance that external doors are owed, and returns what failed. A run that is cut
/// short stays owed. Local doors leave this to the daemon or cron: a caller would have to wait.
pub async fn maintain(server: &Server) -> Vec<String> {
    let mut failures = Vec::new();
    for door in &server.settings().config.external {
        if let Err(failure) = maintain_one(server, &door.program).await {
            let failure = format!("the maintenance of {} failed: {failure}", door.program.name);
            tracing::error!("{failure}");
            failures.push(failure);
        }
    }
    failures
}

async fn maintain_one(server: &Server, program: &external::Program) -> anyhow::Result<()> {
    let Some(_turn) = server
        .locks
        .try_lock(&format!("maintenance/{}", program.name))?
    else {
        return Ok(());
    };
    let (asked, done) = (program.name.clone(), program.name.clone());
    if !server
        .store
        .read(move |db| weeks::owes_maintenance(db, &asked))
        .await?
    {
        return Ok(());
    }
    let emptying = tokio::time::timeout(program.maintenance_limit, empty(server, program));
    let _places = emptying
        .await
        .context("callers stayed in the door; it will be tried again")?;
    let outcome = external::maintain(program).await;
    server
        .store
        .write(move |db| weeks::maintained(db, &done))
        .await?;
    Ok(outcome?)
}

/// Takes each place in a door that limits its callers, as it comes free. Such a door cannot share
/// its files, not even with its own maintenance.
async fn empty(server: &Server, program: &external::Program) -> Vec<NamedLock> {
    let mut places = Vec::new();
    while places.len() < program.max_callers.unwrap_or(0) as usize {
        match server.place_in(program) {
            Some(place) => places.push(place),
            None => tokio::time::sleep(LOOK_AT_MOST_EVERY).await,
        }
    }
    places
}

/// The daemon's timer.
pub async fn keep_weeks(server: Arc<Server>) {
    let mut open = None;
    loop {
        let calendar = server.settings().config.calendar;
        let week = calendar.week();
        if open != Some(week) && open_week(&server, week).await.is_ok() {
            open = Some(week);
            // Another process may have rolled the week and been unable to write them.
            server.bulletins.mark_all();
            maintain(&server).await;
        }
        let left = (calendar.start_of(week.next()) - calendar.now())
            .to_std()
            .unwrap_or_default();
        tokio::time::sleep(left.clamp(LOOK_AT_MOST_EVERY, LOOK_EVERY)).await;
    }
}
