//! Each week's draw from a door's deck, which is the same for everyone.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use kit::{Deck, Week};
use rand::seq::SliceRandom;
use rusqlite::{Connection, params};

use super::{SqlResult, rows, run, value};

/// All of a week's cards.
pub fn all(db: &Connection, door: &str, week: Week) -> SqlResult<Vec<String>> {
    let sql = "SELECT card FROM cards WHERE door = ? AND week = ? ORDER BY slot";
    rows(db, sql, params![door, week.monday()], |row| row.get(0))
}

/// The slots that need a card: empty ones, and those whose card the sysop has taken out of
/// the deck before anyone saw it.
pub fn vacancies(db: &Connection, door: &str, week: Week, deck: &Deck) -> SqlResult<Vec<u32>> {
    let sql = "SELECT slot, card, played FROM cards WHERE door = ? AND week = ?";
    let dealt: Vec<(u32, String, bool)> =
        rows(db, sql, params![door, week.monday()], |row| row.try_into())?;
    let in_deck: HashSet<&String> = deck.cards.iter().collect();
    let mut slots: Vec<u32> = (0..deck.per_week.max(dealt.len()) as u32).collect();
    slots.retain(|&slot| {
        let good = |(at, card, played): &(u32, String, bool)| {
            *at == slot && (*played || in_deck.contains(card))
        };
        !dealt.iter().any(good)
    });
    Ok(slots)
}

/// Fills the vacancies with cards never used, then with those used longest ago.
pub fn deal(db: &Connection, door: &str, week: Week, deck: &Deck) -> SqlResult<()> {
    let slots = vacancies(db, door, week, deck)?;
    if slots.is_empty() {
        return Ok(());
    }
    let sql = "SELECT card, max(week), sum(week = ?2) FROM cards WHERE door = ?1 GROUP BY card";
    let read = |row: &rusqlite::Row| Ok((row.get(0)?, (row.get(2)?, row.get(1)?)));
    // For each card, how often it is in this week and when it was last used.
    let mut uses: HashMap<String, (u32, NaiveDate)> =
        rows(db, sql, params![door, week.monday()], read)?
            .into_iter()
            .collect();
    let mut cards: Vec<&String> = deck.cards.iter().collect();
    for slot in slots {
        cards.shuffle(&mut rand::rng());
        let Some(&card) = cards.iter().min_by_key(|card| uses.get(card.as_str())) else {
            break;
        };
        let times = uses.get(card).map_or(0, |(times, _)| *times);
        uses.insert(card.clone(), (times + 1, week.monday()));
        let sql = "INSERT OR REPLACE INTO cards (door, week, slot, card) VALUES (?, ?, ?, ?)";
        run(db, sql, params![door, week.monday(), slot, card])?;
    }
    Ok(())
}

/// The card in a slot, drawn now if need be. From here on it stays, whatever the deck becomes.
pub fn play(
    db: &Connection,
    door: &str,
    week: Week,
    slot: usize,
    deck: &Deck,
) -> SqlResult<Option<String>> {
    let deck = Deck {
        per_week: deck.per_week.max(slot + 1),
        ..deck.clone()
    };
    deal(db, door, week, &deck)?;
    let sql = "UPDATE cards SET played = 1 WHERE door = ? AND week = ? AND slot = ? RETURNING card";
    value(db, sql, params![door, week.monday(), slot as u32])
}
