//! The recordings of games, and the seeds of daily challenges.

use chrono::NaiveDate;
use kit::replay::{Figures, Replay};
use kit::{Crown, DoorInfo, Moment, Week, split_table_name};
use rusqlite::{Connection, params};

use super::{SqlResult, details, players, rows, run, value};
use crate::ids::Player;

/// A table keeps so many of its latest recordings, whatever they scored.
const LATEST: i64 = 500;
const PRUNE_EVERY: i64 = 100;
/// The longest all-time table that is ever shown.
const ALL_TIME_LINES: i64 = 100;

/// A game, and its recording if it has one.
#[derive(Clone, Debug)]
pub struct StoredGame {
    pub door: String,
    mode: Option<String>,
    name: String,
    tag: Option<String>,
    leaderboard: String,
    figures: Figures,
    began: i64,
    recording: Option<Vec<u8>>,
}

impl StoredGame {
    /// `None` if it has no recording, or is not a game that `door` can play again.
    pub fn replay(self, door: &DoorInfo, at_second: impl Fn(i64) -> Moment) -> Option<Replay> {
        Some(Replay {
            open: (door.opener(self.mode.as_deref())).filter(|_| door.name == self.door)?,
            table: door.table(self.mode.as_deref())?.clone(),
            name: self.name,
            tag: self.tag,
            began: at_second(self.began),
            leaderboard: self.leaderboard,
            figures: self.figures,
            recording: self.recording?,
        })
    }
}

pub fn game(db: &Connection, id: i64) -> SqlResult<Option<StoredGame>> {
    let has_bbs = players::board_has_bbs(db)?;
    let sql = "SELECT player, name, origin, label, scores.door, board, points, details, began, recording
               FROM scores JOIN players ON players.id = player LEFT JOIN replays ON score = scores.id
               WHERE scores.id = ?";
    let mut found = rows(db, sql, [id], |row| {
        let (player, table) = (Player::from_row(row)?, row.get::<_, String>(4)?);
        let (door, mode) = split_table_name(&table);
        Ok(StoredGame {
            door: door.to_owned(),
            mode: mode.map(str::to_owned),
            tag: player.origin.tag(has_bbs),
            name: row.get::<_, Option<String>>(3)?.unwrap_or(player.name),
            leaderboard: row.get(5)?,
            figures: Figures {
                points: row.get(6)?,
                details: details(row, 7)?,
            },
            began: row.get(8)?,
            recording: row.get(9)?,
        })
    })?;
    Ok(found.pop())
}

/// Any one of a table's latest games that scored, and has its recording.
pub fn any_recent(db: &Connection, table: &str) -> SqlResult<Option<StoredGame>> {
    let sql = "SELECT score FROM (
                   SELECT score FROM replays CROSS JOIN scores ON id = score
                   WHERE replays.door = ? AND points > 0 ORDER BY number DESC LIMIT 30
               ) ORDER BY random() LIMIT 1";
    value(db, sql, [table])?.map_or(Ok(None), |id| game(db, id))
}

/// Gives the game with this token, which began in `week`, its recording.
pub fn add(
    db: &Connection,
    table: &DoorInfo,
    token: i64,
    week: Week,
    recording: &[u8],
) -> SqlResult<()> {
    let sql = "SELECT coalesce(max(number), 0) + 1 FROM replays WHERE door = ?";
    let number = value(db, sql, [&table.name])?.unwrap_or(1);
    let sql = "INSERT INTO replays (score, door, number, recording)
               SELECT id, door, ?, ? FROM scores WHERE token = ?";
    run(db, sql, params![number, recording, token])?;
    if number % PRUNE_EVERY == 0 {
        // Most old recordings are there to stay, so they are looked at less and less often: each
        // time that they have aged by a quarter.
        let older = |age: &i64| Some(age + (age / 4).max(1));
        let ages = std::iter::successors(Some(LATEST / PRUNE_EVERY), older);
        let lasts = ages.map(|age| number - age * PRUNE_EVERY);
        for last in lasts.take_while(|&last| last > 0) {
            prune(db, table, last, week)?;
        }
    }
    Ok(())
}

/// Of the batch of recordings that ends at `last`, keeps only those on the tables of `week` and the week
/// before, those that head a leaderboard in any week, and those on an all-time table.
fn prune(db: &Connection, table: &DoorInfo, last: i64, week: Week) -> SqlResult<()> {
    let top = "SELECT score FROM standings WHERE door = ?1 AND period = own.period";
    let (same, order) = (
        "AND board = own.board",
        "ORDER BY points DESC, tiebreak, score",
    );
    // Days are without number, so they share one all-time table.
    let all_time = match table.scoring.crown {
        Crown::MostDays => "",
        _ => same,
    };
    let sql = format!(
        "DELETE FROM replays WHERE door = ?1 AND number > ?2 - {PRUNE_EVERY} AND number <= ?2 AND NOT EXISTS (
             SELECT 1 FROM scores CROSS JOIN standings own USING (player, door, board)
             WHERE id = replays.score AND own.period IN (week, 'all') AND own.score = id
             AND CASE own.period
                 WHEN 'all' THEN id IN ({top} {all_time} {order} LIMIT {ALL_TIME_LINES})
                 ELSE week >= ?3 OR id = ({top} {same} {order} LIMIT 1)
             END)"
    );
    let since = week.previous().monday();
    run(db, &sql, params![table.name, last, since]).map(drop)
}

/// The seed of a door's challenge on `day`, which becomes `fresh` if it has none yet.
pub fn daily_seed(db: &Connection, door: &str, day: NaiveDate, fresh: u64) -> SqlResult<u64> {
    let sql = "INSERT INTO daily_seeds (door, day, seed) VALUES (?, ?, ?)
               ON CONFLICT DO UPDATE SET seed = seed RETURNING seed";
    let seed = value(db, sql, params![door, day, fresh.cast_signed()])?;
    Ok(seed.map_or(fresh, i64::cast_unsigned))
}
