//! The Monday event. Whatever opens a week first runs it: the daemon, cron or a local door.
//!
//! Scores already carry their week, so nothing is moved or deleted, and a late event loses nothing.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use external::Program;
use kit::{Deck, DoorInfo, Standing, Week};
use rusqlite::Connection;

use crate::catalog::Doors;
use crate::clock::Calendar;
use crate::locks::{NamedLock, NamedLocks};
use crate::store::{SqlResult, Store, StoreError, cards, standings, weeks};

/// How often maintenance looks whether a door's callers have left.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// A winner of a week that has just been closed.
#[derive(Debug)]
pub struct Crowned {
    pub week: Week,
    pub door: Arc<DoorInfo>,
    pub winner: Standing,
}

/// What opening a week came to.
#[derive(Debug)]
pub enum WeekOpening {
    /// The week was open already.
    NotDue,
    /// The week is new, and these won the weeks before it. A new board has none to close.
    Opened(Vec<Crowned>),
}

/// What maintenance does about the callers in a door that cannot share its files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfInUse {
    /// Keeps new ones out, and waits for as long as the maintenance itself may take.
    Wait,
    /// Stays owed.
    Skip,
}

type Decks = Vec<(Arc<DoorInfo>, Option<Deck>)>;

/// Opens `week` if nobody has, and sees that it has its puzzles.
pub async fn open_week(
    store: &Store,
    doors: &Doors,
    week: Week,
) -> Result<WeekOpening, StoreError> {
    let ranked = doors.ranked();
    let decks: Decks = ranked
        .iter()
        .map(|door| (door.info.clone(), door.deck()))
        .collect();
    let asked = decks.clone();
    if store.read(move |db| is_ready(db, week, &asked)).await? {
        return Ok(WeekOpening::NotDue);
    }
    let to_maintain = doors.only(|door| door.maintenance().is_some()).infos();
    let opening = store.write(move |db| open(db, week, &decks, &to_maintain));
    let opening = opening.await?;
    if matches!(opening, WeekOpening::Opened(_)) {
        tracing::info!("opened the week of {week}");
    }
    Ok(opening)
}

fn is_ready(db: &Connection, week: Week, decks: &Decks) -> SqlResult<bool> {
    for (door, deck) in decks {
        if let Some(deck) = deck
            && !cards::vacancies(db, &door.name, week, deck)?.is_empty()
        {
            return Ok(false);
        }
    }
    Ok(weeks::latest_up_to(db, week)? == Some(week) && !weeks::is_ahead_of_clock(db, week)?)
}

fn open(
    db: &Connection,
    week: Week,
    decks: &Decks,
    to_maintain: &[Arc<DoorInfo>],
) -> SqlResult<WeekOpening> {
    weeks::follow_clock(db, week)?;
    let latest = weeks::latest_up_to(db, week)?;
    weeks::open(db, week)?;
    for (door, deck) in decks {
        deck.iter()
            .try_for_each(|deck| cards::deal(db, &door.name, week, deck))?;
    }
    let Some(mut closed) = latest else {
        return Ok(WeekOpening::Opened(Vec::new()));
    };
    if closed == week {
        return Ok(WeekOpening::NotDue);
    }
    for door in to_maintain {
        weeks::owe_maintenance(db, &door.name)?;
    }
    let mut crowned = Vec::new();
    while closed < week {
        for (door, _) in decks {
            let winners = standings::winners(db, door, closed)?.into_iter();
            crowned.extend(winners.map(|winner| Crowned {
                week: closed,
                door: door.clone(),
                winner,
            }));
        }
        closed = closed.next();
    }
    Ok(WeekOpening::Opened(crowned))
}

/// Runs the maintenance that external doors are owed, and returns what failed. A run that is cut
/// short stays owed. Local doors leave this to the daemon or cron: a caller would have to wait.
pub async fn maintain(
    store: &Store,
    locks: &Arc<NamedLocks>,
    doors: &Doors,
    calendar: &Calendar,
    in_use: IfInUse,
) -> Vec<String> {
    let mut failures = Vec::new();
    for program in doors.iter().filter_map(|door| door.maintenance()) {
        if let Err(failure) = maintain_one(store, locks, program, calendar, in_use).await {
            let failure = format!("the maintenance of {} failed: {failure:#}", program.name);
            tracing::error!("{failure}");
            failures.push(failure);
        }
    }
    failures
}

async fn maintain_one(
    store: &Store,
    locks: &Arc<NamedLocks>,
    program: &Program,
    calendar: &Calendar,
    in_use: IfInUse,
) -> anyhow::Result<()> {
    let Some(turn) = locks.try_lock(&format!("maintenance/{}", program.name))? else {
        return Ok(());
    };
    let asked = program.name.clone();
    let is_owed = store.read(move |db| weeks::owes_maintenance(db, &asked));
    if !is_owed.await? {
        return Ok(());
    }
    let patience = match in_use {
        IfInUse::Wait => program.maintenance_limit,
        IfInUse::Skip => Duration::ZERO,
    };
    let Ok(_slots) = tokio::time::timeout(patience, empty(locks, program)).await else {
        ensure!(
            in_use == IfInUse::Skip,
            "callers stayed in the door; it will be tried again"
        );
        return Ok(());
    };
    // It must not run if that cannot be recorded, or it would run again and again. Clearing the
    // debt and owing it anew shows that the database can be written.
    let name = program.name.clone();
    let rewrite =
        move |db: &Connection| weeks::maintained(db, &name).and(weeks::owe_maintenance(db, &name));
    store.write(rewrite).await?;
    let outcome = external::maintain(program, calendar.now().naive_local()).await;
    if let Err(error) = record(store, &program.name).await {
        let (store, name) = (store.clone(), program.name.clone());
        tokio::spawn(async move {
            while record(&store, &name).await.is_err() {
                tokio::time::sleep(RETRY_EVERY).await;
            }
            drop(turn);
        });
        return Err(anyhow::Error::from(error).context("it ran, but that is not yet recorded"));
    }
    Ok(outcome?)
}

async fn record(store: &Store, door: &str) -> Result<(), StoreError> {
    let door = door.to_owned();
    store.write(move |db| weeks::maintained(db, &door)).await
}

/// Takes each slot in a door that counts its callers, as it comes free. Such a door cannot share
/// its files with its own maintenance.
async fn empty(locks: &Arc<NamedLocks>, program: &Program) -> Vec<NamedLock> {
    let (count, mut slots) = (program.slots().unwrap_or(0), Vec::new());
    while slots.len() < count as usize {
        match locks.take_slot(&program.name, count) {
            Some((_, slot)) => slots.push(slot),
            None => tokio::time::sleep(LOOK_EVERY).await,
        }
    }
    slots
}
