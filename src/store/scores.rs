//! Single games, and keeping the standings in step with them.

use std::sync::Arc;

use kit::{DoorInfo, Period, Score, Tally, Week, split_table_name};
use rusqlite::{Connection, Row, params};

use super::ranks::{Place, Table};
use super::standings::period_key;
use super::{SqlResult, details, rows, run, value};
use crate::ids::{Player, PlayerId};

/// One game's score.
#[derive(Clone, Debug)]
pub struct StoredScore {
    pub id: i64,
    pub player: Player,
    pub door: String,
    pub mode: Option<String>,
    pub leaderboard: String,
    pub week: Week,
    pub points: i64,
    pub began: i64,
    pub has_replay: bool,
}

/// Whether the game with this token has been added.
pub fn has(db: &Connection, token: i64) -> SqlResult<bool> {
    Ok(value::<i64>(db, "SELECT 1 FROM scores WHERE token = ?", [token])?.is_some())
}

/// Adds a game to the door's table, or to the mode that it names. `token` is a random number that
/// tells this game from every other.
pub fn add(
    db: &Connection,
    door: &DoorInfo,
    player: PlayerId,
    score: &Score,
    token: i64,
) -> SqlResult<()> {
    let name = match &score.mode {
        Some(mode) => format!("{}/{mode}", door.door_name()),
        None => door.name.to_string(),
    };
    let week = Week::at(score.began);
    let leaderboard = text::clean(&score.leaderboard);
    let label = score
        .label
        .as_deref()
        .map(text::clean)
        .filter(|label| !label.is_empty());
    let details = serde_json::Value::from(score.details.clone()).to_string();
    run(
        db,
        "INSERT INTO scores (door, board, week, player, points, details, label, began, token)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            name,
            leaderboard,
            week.monday(),
            player,
            score.points,
            details,
            label,
            score.began.timestamp(),
            token
        ],
    )?;
    // A score that another release put aside may be of a mode that this one cannot rank.
    door.table(score.mode.as_deref()).map_or(Ok(()), |table| {
        let game = Game {
            id: db.last_insert_rowid(),
            week,
            leaderboard,
            points: score.points,
            tiebreak: table.scoring.tiebreak_of(&score.details),
        };
        count(db, table, player, &game)?;
        mark(db, table, player, &game)
    })
}

/// What the standings need to know of a stored game.
struct Game {
    id: i64,
    week: Week,
    leaderboard: String,
    points: i64,
    tiebreak: i64,
}

impl Game {
    /// Its week and all time, as the standings name them.
    fn periods(&self) -> [String; 2] {
        [Period::Week(self.week), Period::AllTime].map(period_key)
    }
}

/// Adds a game to its week's standings and to those of all time.
fn count(db: &Connection, door: &DoorInfo, player: PlayerId, game: &Game) -> SqlResult<()> {
    if game.points == 0 && !door.scoring.ranks_zero {
        return Ok(());
    }
    // A game that changes nothing must not move the player behind those who tie.
    let update = match door.scoring.tally {
        Tally::Sum => "points + excluded.points WHERE excluded.points != 0",
        Tally::Best | Tally::Least => {
            "excluded.points WHERE (excluded.points, tiebreak) > (points, excluded.tiebreak)"
        }
    };
    let sql = format!(
        "INSERT INTO standings (player, door, period, board, points, score, tiebreak)
         VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET score = excluded.score, tiebreak = excluded.tiebreak, points = {update}"
    );
    let (leaderboard, merit) = (&game.leaderboard, door.scoring.merit(game.points));
    for period in game.periods() {
        let line = (
            player,
            &door.name,
            period,
            leaderboard,
            merit,
            game.id,
            game.tiebreak,
        );
        run(db, &sql, line)?;
    }
    Ok(())
}

/// Divides any long stretch that holds the player's line on a game's leaderboard, in the game's week
/// and for all time. That is done even if the line has not moved, since an older table has no marks.
fn mark(db: &Connection, door: &DoorInfo, player: PlayerId, game: &Game) -> SqlResult<()> {
    for period in game.periods() {
        let sql = "SELECT points, tiebreak, score FROM standings
                   WHERE player = ? AND door = ? AND period = ? AND board = ?";
        let line = params![player, door.name, period, game.leaderboard];
        let place = |row: &Row| Ok(Place::new(row.get(0)?, row.get(1)?, row.get(2)?));
        let Some(place) = rows(db, sql, line, place)?.pop() else {
            continue;
        };
        for leaderboard in [None, Some(&*game.leaderboard)] {
            Table::standings(&door.name, &period, leaderboard).mark_around(db, place)?;
        }
    }
    Ok(())
}

/// Works out a player's standings in these doors and their modes again from the games.
pub(super) fn recount(db: &Connection, doors: &[Arc<DoorInfo>], player: PlayerId) -> SqlResult<()> {
    for door in doors.iter().flat_map(|door| door.tables()) {
        let sql = "DELETE FROM standings WHERE player = ? AND door = ?";
        run(db, sql, params![player, door.name])?;
        let games = |choice: &str| {
            let sql = format!(
                "SELECT id, week, board, points, details FROM scores WHERE player = ? AND door = ? {choice}"
            );
            rows(db, &sql, params![player, door.name], |row| {
                Ok(Game {
                    id: row.get(0)?,
                    week: Week::of(row.get(1)?),
                    leaderboard: row.get(2)?,
                    points: row.get(3)?,
                    tiebreak: door.scoring.tiebreak_of(&details(row, 4)?),
                })
            })
        };
        for game in games("ORDER BY id")? {
            count(db, door, player, &game)?;
        }
        // Any one game of a week and a leaderboard leads to the player's lines there.
        for game in games("GROUP BY week, board")? {
            mark(db, door, player, &game)?;
        }
    }
    Ok(())
}

/// Says whether there was such a game.
pub fn remove(db: &Connection, doors: &[Arc<DoorInfo>], game: i64) -> SqlResult<bool> {
    let player = value(
        db,
        "DELETE FROM scores WHERE id = ? RETURNING player",
        [game],
    )?;
    player.map_or(Ok(false), |player| {
        recount(db, doors, PlayerId(player)).map(|()| true)
    })
}

/// The latest games, newest first. `door` is a door with all its modes, or one mode's table.
pub fn latest(
    db: &Connection,
    door: Option<&str>,
    player: Option<PlayerId>,
    most: u32,
) -> SqlResult<Vec<StoredScore>> {
    let sql = "SELECT player, name, origin, scores.id, door, board, week, points, began,
                      EXISTS (SELECT 1 FROM replays WHERE score = scores.id)
               FROM scores JOIN players ON players.id = player
               WHERE coalesce(door = ?1 OR instr(door, ?1 || '/') = 1, 1) AND coalesce(player = ?2, 1)
               ORDER BY scores.id DESC LIMIT ?3";
    rows(db, sql, params![door, player, most], |row| {
        let table: String = row.get(4)?;
        let (door, mode) = split_table_name(&table);
        Ok(StoredScore {
            player: Player::from_row(row)?,
            id: row.get(3)?,
            door: door.to_owned(),
            mode: mode.map(str::to_owned),
            leaderboard: row.get(5)?,
            week: Week::of(row.get(6)?),
            points: row.get(7)?,
            began: row.get(8)?,
            has_replay: row.get(9)?,
        })
    })
}
