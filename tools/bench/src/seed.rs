//! Accounts and past scores, written straight into the database.

use anyhow::Result;
use argon2::password_hash::PasswordHasher;
use argon2::{Argon2, Params};
use rusqlite::Connection;

pub const PASSWORD: &str = "benchmark";
pub const WEEKS_A_YEAR: usize = 52;

/// Each game goes to a player and a door in turn, with points from a simple hash.
/// The parameters are the players, the games of a week, and the weeks up to and including this.
const GAMES: &str = "
    WITH RECURSIVE games (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM games WHERE n + 1 < ?2 * ?3),
    dated AS (
        SELECT n, n / 7 % 4 AS door,
               date('now', '-6 days', 'weekday 1', (7 * (n / ?2 + 1 - ?3)) || ' days') AS week
        FROM games)
    INSERT INTO scores (door, board, week, player, points, details, began)
    SELECT json_array('tt', 'wheel', 'letters', 'fiction') ->> door,
           json_array(n % 3 || '', '', '', 'Story ' || (n % 3)) ->> door,
           week, 1 + n * 7919 % ?1, 1 + n * 2654435761 % 4999, '[40,12]', unixepoch(week)
    FROM dated";

const BANS: &str = "
    WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < ?1)
    INSERT INTO bans (network, reason)
    SELECT format('10.%d.%d.%d/32', n >> 16, n >> 8 & 255, n & 255), '' FROM numbers";

/// Wheel and fiction add a player's games up. The other doors count the best.
const STANDINGS: &str = "
    INSERT INTO standings (player, door, period, board, points, score)
    SELECT player, door, period, board, iif(door IN ('wheel', 'fiction'), total, best), id
    FROM (SELECT player, door, period, board, sum(points) AS total, max(points) AS best, id
          FROM (SELECT *, week AS period FROM scores UNION ALL SELECT *, 'all' FROM scores)
          GROUP BY player, door, period, board);
    INSERT OR IGNORE INTO weeks (week, opened) SELECT DISTINCT week, began FROM scores;";

const EVENT_DUE: &str = "
    BEGIN IMMEDIATE;
    DELETE FROM weeks WHERE week = date('now', '-6 days', 'weekday 1');
    DELETE FROM cards WHERE week = date('now', '-6 days', 'weekday 1');
    COMMIT;";

pub fn handle(number: usize) -> String {
    format!("caller{number}")
}

/// The hash is the cheapest that Argon2 allows: at its real cost, logging in would take minutes.
pub fn accounts(db: &mut Connection, count: usize) -> Result<()> {
    let cheapest = Argon2::from(Params::new(Params::MIN_M_COST, 1, 1, None)?);
    let hash = cheapest.hash_password(PASSWORD.as_bytes())?.to_string();
    let db = db.transaction()?;
    for number in 0..count {
        let sql = "INSERT INTO players (name, origin, created) VALUES (?, 'account', unixepoch())";
        db.prepare_cached(sql)?.execute([handle(number)])?;
    }
    let sql = "INSERT INTO logins (folded, origin, player, password)
               SELECT name, origin, id, ? FROM players";
    db.execute(sql, [hash])?;
    Ok(db.commit()?)
}

/// Gives the accounts from number `first` on a hash of the cost that the board itself uses.
pub fn real_hashes(db: &Connection, first: usize) -> Result<()> {
    let hash = Argon2::default().hash_password(PASSWORD.as_bytes())?;
    let sql = "UPDATE logins SET password = ? WHERE player > ?";
    db.execute(sql, (hash.to_string(), first as i64))?;
    Ok(())
}

/// Gives a new board a past, in which each week had a game for every fifth player.
/// Returns the number of games.
pub fn history(db: &mut Connection, players: usize, weeks: usize) -> Result<usize> {
    db.execute_batch("PRAGMA cache_size = -262144")?;
    let db = db.transaction()?;
    let games = db.execute(GAMES, [players, players / 5, weeks].map(|n| n as i64))?;
    db.execute_batch(STANDINGS)?;
    db.commit()?;
    Ok(games)
}

/// Bans this many addresses, from none of which anybody calls.
pub fn bans(db: &Connection, count: usize) -> Result<()> {
    db.execute(BANS, [count as i64])?;
    Ok(())
}

/// Turns MORE prompts off for everyone, so that a story that prints goes on computing.
pub fn no_more_prompts(db: &Connection) -> Result<()> {
    let sql = "INSERT INTO shelves (player, door, key, saved, value)
               SELECT id, 'fiction', 'options', created, ? FROM players";
    db.execute(sql, [br#"{"more":false}"#])?;
    Ok(())
}

/// Forgets that this week was opened.
pub fn make_event_due(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(EVENT_DUE)?)
}
