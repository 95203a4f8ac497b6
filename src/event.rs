//! The Monday event. Whatever opens a week first runs it: the daemon, cron or a local door.
//!
//! Scores already carry their week, so nothing is moved or deleted, and a late event loses nothing.

use std::sync::Arc;

use kit::{Deck, DoorInfo, Standing, Week};
use rusqlite::Connection;

use crate::catalog::Doors;
use crate::store::{SqlResult, Store, StoreError, cards, maintenance, standings, weeks};

/// A winner of a week that has just been closed.
#[derive(Debug)]
pub struct Crowned {
    pub week: Week,
    /// A door, or one of its modes.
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
    let on_mondays = doors.only(|door| door.maintenance().is_some() && door.schedule().is_none());
    let to_maintain = on_mondays.infos();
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
        maintenance::owe(db, &door.name)?;
    }
    let mut crowned = Vec::new();
    while closed < week {
        for door in decks.iter().flat_map(|(door, _)| door.tables()) {
            let winners = standings::winners(db, door, closed)?.into_iter();
            crowned.extend(winners.map(|winner| Crowned {
                week: closed,
                door: Arc::new(door.clone()),
                winner,
            }));
        }
        closed = closed.next();
    }
    Ok(WeekOpening::Opened(crowned))
}
