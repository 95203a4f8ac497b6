//! A player's streak, and who has passed them since they were last told.

use std::cmp::Reverse;

use chrono::NaiveDate;
use kit::{Crown, DoorInfo, Period, Query, Scoring, Tally, Week};
use rusqlite::{Connection, params};

use super::{SqlResult, players, rows, run, standings, value};
use crate::ids::{Person, PlayerId};

/// Only so many of the nearest lines above a player are searched for changes.
const MOST_LINES: u32 = 1000;
/// Of those that have changed, only so many of the nearest are looked at.
const MOST_RIVALS: u32 = 20;

/// The days in a row on which a player has called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    /// The latest of them.
    pub day: NaiveDate,
    pub days: u32,
    /// The longest that there has been.
    pub best: u32,
}

impl Streak {
    /// What a call on `today` makes of the streak so far. A clock that is set back breaks none.
    pub fn after_call(before: Option<Self>, today: NaiveDate) -> Self {
        let days = match before.map(|before| ((today - before.day).num_days(), before)) {
            Some((-1..=0, before)) => return before,
            Some((1, before)) => before.days + 1,
            Some((..=-2, before)) => before.days,
            _ => 1,
        };
        let best = days.max(before.map_or(0, |before| before.best));
        Self {
            day: today,
            days,
            best,
        }
    }

    /// Its length, unless a day has been missed.
    pub fn running(self, today: NaiveDate) -> u32 {
        if (today - self.day).num_days() > 1 {
            0
        } else {
            self.days
        }
    }
}

pub fn streak(db: &Connection, player: PlayerId) -> SqlResult<Option<Streak>> {
    let found = rows(
        db,
        "SELECT day, days, best FROM streaks WHERE player = ?",
        [player],
        |row| {
            let (day, days, best) = row.try_into()?;
            Ok(Streak { day, days, best })
        },
    );
    Ok(found?.pop())
}

pub fn set_streak(db: &Connection, player: PlayerId, streak: Streak) -> SqlResult<()> {
    let sql = "INSERT OR REPLACE INTO streaks (player, day, days, best) VALUES (?, ?, ?, ?)";
    run(
        db,
        sql,
        params![player, streak.day, streak.days, streak.best],
    )
    .map(drop)
}

/// In a merge, the later or longer streak goes on, and the best of both is remembered.
pub(super) fn pass_on(db: &Connection, from: PlayerId, into: PlayerId) -> SqlResult<()> {
    let both = Vec::from_iter(streak(db, from)?.into_iter().chain(streak(db, into)?));
    let best = both.iter().map(|streak| streak.best).max().unwrap_or(0);
    let going_on = both
        .into_iter()
        .max_by_key(|streak| (streak.day, streak.days));
    going_on.map_or(Ok(()), |streak| {
        set_streak(db, into, Streak { best, ..streak })
    })
}

/// How far a player has been told what happened in a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Told {
    pub week: Week,
    /// The id of anyone's latest game at the time.
    pub game: i64,
}

impl Told {
    /// What a player knows who is told everything now.
    pub fn now(db: &Connection, week: Week) -> SqlResult<Self> {
        let game = value(db, "SELECT id FROM scores ORDER BY id DESC LIMIT 1", [])?;
        Ok(Self {
            week,
            game: game.unwrap_or(0),
        })
    }

    pub fn read(db: &Connection, player: PlayerId, door: &str) -> SqlResult<Option<Self>> {
        let sql = "SELECT week, game FROM greetings WHERE player = ? AND door = ?";
        let read = |row: &rusqlite::Row| {
            Ok(Self {
                week: Week::of(row.get(0)?),
                game: row.get(1)?,
            })
        };
        Ok(rows(db, sql, params![player, door], read)?.pop())
    }

    pub fn store(self, db: &Connection, player: PlayerId, door: &str) -> SqlResult<()> {
        let sql = "INSERT OR REPLACE INTO greetings (player, door, week, game) VALUES (?, ?, ?, ?)";
        run(
            db,
            sql,
            params![player, door, self.week.monday(), self.game],
        )
        .map(drop)
    }
}

/// The doors in which a player has a score this week or had one the week before.
pub fn doors_played(db: &Connection, player: PlayerId, week: Week) -> SqlResult<Vec<String>> {
    let sql = "SELECT DISTINCT door FROM standings WHERE player = ? AND period IN (?, ?)";
    rows(
        db,
        sql,
        params![player, week.monday(), week.previous().monday()],
        |row| row.get(0),
    )
}

/// Some who were behind a player on a leaderboard and are now ahead.
#[derive(Clone, Debug)]
pub struct Overtaken {
    /// The nearest first.
    pub by: Vec<Person>,
    /// Unless the door ranks all its leaderboards together.
    pub leaderboard: Option<String>,
    /// The player's, now.
    pub rank: usize,
}

/// What ranks a line of a table. The least comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    merit: Reverse<i64>,
    tiebreak: i64,
    game: i64,
}

impl Place {
    /// Where a player stands after these games, which are in the order of their playing.
    fn after(games: Vec<Self>, scoring: &Scoring) -> Option<Self> {
        let add = |sum: Self, game: Self| match game.merit.0 {
            0 => sum,
            merit => Self {
                merit: Reverse(sum.merit.0.saturating_add(merit)),
                ..game
            },
        };
        match scoring.tally {
            Tally::Sum => games.into_iter().reduce(add),
            Tally::Best | Tally::Least => games.into_iter().min(),
        }
    }
}

/// Where the player has been passed this week, by games after the one with the id `since`.
pub fn overtaken(
    db: &Connection,
    door: &DoorInfo,
    today: NaiveDate,
    player: PlayerId,
    since: i64,
) -> SqlResult<Vec<Overtaken>> {
    let week = Week::of(today);
    let sql = "SELECT board, points, tiebreak, score FROM standings
               WHERE player = ? AND door = ? AND period = ?";
    let mut lines = rows(db, sql, params![player, door.name, week.monday()], |row| {
        let (leaderboard, merit, tiebreak, game): (String, _, _, _) = row.try_into()?;
        Ok((
            leaderboard,
            Place {
                merit: Reverse(merit),
                tiebreak,
                game,
            },
        ))
    })?;
    if door.scoring.crown == Crown::Overall {
        lines.sort_by_key(|&(_, place)| place);
        lines.truncate(1);
    }
    if let Some(day) = door.leaderboard_on(today) {
        lines.retain(|(leaderboard, ..)| *leaderboard == day);
    }
    let mut found = Vec::new();
    for (leaderboard, own) in lines {
        let leaderboard = Some(leaderboard).filter(|_| door.scoring.crown != Crown::Overall);
        let passers = passers(
            db,
            door,
            week,
            leaderboard.as_deref(),
            own,
            since.max(own.game),
        )?;
        if passers.is_empty() {
            continue;
        }
        let query = Query {
            leaderboard: leaderboard.clone(),
            ..Query::of(door, Period::Week(week), 1)
        };
        let own = standings::standings(db, door, &query, Some(player))?.own;
        found.push(Overtaken {
            by: players::people(db, passers)?,
            leaderboard,
            rank: own.map_or(0, |own| own.rank),
        });
    }
    Ok(found)
}

/// Those who are ahead of `own` now, and were not after the game with the id `since`.
fn passers(
    db: &Connection,
    door: &DoorInfo,
    week: Week,
    leaderboard: Option<&str>,
    own: Place,
    since: i64,
) -> SqlResult<Vec<PlayerId>> {
    let (scoring, monday) = (&door.scoring, week.monday());
    // Two spellings, so that one leaderboard is found by its own index.
    let only = leaderboard.map_or("?3 IS NULL", |_| "board = ?3");
    let sql = format!(
        "SELECT player FROM (
             SELECT player, points, tiebreak, score FROM standings
             WHERE door = ?1 AND period = ?2 AND {only}
               AND points >= ?4 AND (points > ?4 OR tiebreak < ?5)
             ORDER BY points, tiebreak DESC, score DESC LIMIT {MOST_LINES}
         ) WHERE score > ?6 ORDER BY points, tiebreak DESC, score DESC LIMIT ?7"
    );
    let parameters = params![
        door.name,
        monday,
        leaderboard,
        own.merit.0,
        own.tiebreak,
        since,
        MOST_RIVALS
    ];
    let mut passers = Vec::new();
    for rival in rows(db, &sql, parameters, |row| row.get(0).map(PlayerId))? {
        let sql = "SELECT points, details, id FROM scores
                   WHERE player = ? AND door = ? AND week = ? AND coalesce(board = ?, 1) AND id <= ?
                   ORDER BY id";
        let games = rows(
            db,
            sql,
            params![rival, door.name, monday, leaderboard, since],
            |row| {
                let (points, details, game): (_, String, _) = row.try_into()?;
                let details: Vec<i64> = serde_json::from_str(&details).unwrap_or_default();
                Ok(Place {
                    merit: Reverse(scoring.merit(points)),
                    tiebreak: scoring.tiebreak_of(&details),
                    game,
                })
            },
        )?;
        let was_behind = Place::after(games, scoring).is_none_or(|then| then > own);
        if was_behind && !passers.contains(&rival) {
            passers.push(rival);
        }
    }
    Ok(passers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_counts_days_in_a_row_whatever_the_clock_does() {
        let mut streak = None;
        let lengths = [4, 4, 5, 6, 5, 7, 9, 10, 1, 2].map(|day| {
            let today = NaiveDate::from_ymd_opt(2027, 1, day).unwrap();
            let now = Streak::after_call(streak, today);
            streak = Some(now);
            (now.days, now.best)
        });
        let wanted = [
            (1, 1),
            (1, 1),
            (2, 2),
            (3, 3),
            (3, 3),
            (4, 4),
            (1, 4),
            (2, 4),
            (2, 4),
            (3, 4),
        ];
        assert_eq!(lengths, wanted);
    }
}
