//! The cards that each player has had, and the draw of one that they have not.

use std::collections::{HashMap, HashSet};

use chrono::{Days, NaiveDate};
use kit::{Deck, Moment, Week};
use rand::Rng;
use rusqlite::{Connection, params};

use super::{SqlResult, rows, run};
use crate::ids::PlayerId;

/// How many of a player's latest cards are kept: 45 years of six a day.
const REMEMBERED: u32 = 100_000;

/// One player's cards in one door.
#[derive(Clone, Debug)]
pub struct SeenCards {
    pub player: PlayerId,
    pub door: String,
}

/// What is known of a card that is not new. The least is drawn first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    /// It was everyone's on a day when this player did not call.
    ByOthers(NaiveDate),
    /// It was everyone's on a day when this player called. The first release recorded no more.
    Probably(NaiveDate),
    /// With the id of its row.
    Surely(i64),
}

impl SeenCards {
    /// Draws a card that is new to the player, or else the one that they had longest ago.
    pub fn draw(
        &self,
        db: &Connection,
        now: Moment,
        deck: &Deck,
        rng: &mut impl Rng,
    ) -> SqlResult<Option<String>> {
        let (own, shared) = (self.own(db, deck)?, self.shared(db, deck)?);
        // The shuffle stops at the first new card, so a long deck costs little more than a short one.
        let mut cards = Vec::from_iter(deck.cards.iter());
        let mut old = Vec::new();
        let card = loop {
            if cards.is_empty() {
                let days = self.days(db, now)?;
                let seen = |identity: &String| match (own.get(identity), shared.get(identity)) {
                    (Some(&id), _) => Some(Seen::Surely(id)),
                    (_, Some(dealt)) => dealt.iter().map(|day| seen_on(*day, &days)).max(),
                    _ => None,
                };
                let least = old.into_iter().min_by_key(|(_, identity)| seen(identity));
                break least.map(|(card, _)| card);
            }
            let card = cards.swap_remove(rng.random_range(0..cards.len()));
            let identity = (deck.identity)(card);
            if !own.contains_key(&identity) && !shared.contains_key(&identity) {
                break Some(card);
            }
            old.push((card, identity));
        };
        if let Some(card) = card {
            self.add(db, Week::at(now), card)?;
        }
        Ok(card.cloned())
    }

    /// Notes that the player has had `card`.
    pub fn add(&self, db: &Connection, week: Week, card: &str) -> SqlResult<()> {
        self.add_within(db, week, card, REMEMBERED)
    }

    pub(super) fn add_within(
        &self,
        db: &Connection,
        week: Week,
        card: &str,
        most: u32,
    ) -> SqlResult<()> {
        let Self { player, door } = self;
        let sql = "DELETE FROM seen_cards WHERE player = ? AND door = ? AND card = ?";
        run(db, sql, params![player, door, card])?;
        let sql = "INSERT INTO seen_cards (player, door, week, card) VALUES (?, ?, ?, ?)";
        run(db, sql, params![player, door, week.monday(), card])?;
        let sql = "DELETE FROM seen_cards WHERE id IN (
                       SELECT id FROM seen_cards WHERE player = ? AND door = ?
                       ORDER BY id DESC LIMIT -1 OFFSET ?)";
        run(db, sql, params![player, door, most]).map(drop)
    }

    /// The latest row of each card that the player has had, by its identity.
    fn own(&self, db: &Connection, deck: &Deck) -> SqlResult<HashMap<String, i64>> {
        let sql = "SELECT card, id FROM seen_cards WHERE player = ? AND door = ? ORDER BY id";
        let own = rows(db, sql, params![self.player, self.door], |row| {
            Ok(((deck.identity)(&row.get::<_, String>(0)?), row.get(1)?))
        })?;
        Ok(own.into_iter().collect())
    }

    /// The days on which each card was everyone's and somebody played it, by its identity.
    fn shared(&self, db: &Connection, deck: &Deck) -> SqlResult<HashMap<String, Vec<NaiveDate>>> {
        let sql = "SELECT card, week, slot % 7 FROM cards WHERE door = ? AND played";
        let played: Vec<(String, NaiveDate, u8)> =
            rows(db, sql, [&self.door], |row| row.try_into())?;
        let mut shared = HashMap::<_, Vec<_>>::new();
        for (card, monday, weekday) in played {
            let days = shared.entry((deck.identity)(&card)).or_default();
            days.extend(monday.checked_add_days(Days::new(weekday.into())));
        }
        Ok(shared)
    }

    /// The days on which the player was on the board, in the time zone of `now`.
    fn days(&self, db: &Connection, now: Moment) -> SqlResult<HashSet<NaiveDate>> {
        let sql = "SELECT DISTINCT date(began + ?3, 'unixepoch') FROM (
                       SELECT began FROM scores WHERE player = ?1 AND door = ?2
                       UNION ALL SELECT began FROM calls WHERE player = ?1
                       UNION ALL SELECT began + seconds FROM calls WHERE player = ?1
                       UNION ALL SELECT saved FROM shelves WHERE player = ?1 AND door = ?2)";
        let asked = params![self.player, self.door, now.offset().local_minus_utc()];
        let days: Vec<Option<NaiveDate>> = rows(db, sql, asked, |row| row.get(0))?;
        Ok(days.into_iter().flatten().collect())
    }
}

fn seen_on(day: NaiveDate, days_present: &HashSet<NaiveDate>) -> Seen {
    if days_present.contains(&day) {
        Seen::Probably(day)
    } else {
        Seen::ByOthers(day)
    }
}

/// The cards that any player has had in a week.
pub fn in_week(db: &Connection, door: &str, week: Week) -> SqlResult<Vec<String>> {
    let sql = "SELECT DISTINCT card FROM seen_cards WHERE door = ? AND week = ?";
    rows(db, sql, params![door, week.monday()], |row| row.get(0))
}
