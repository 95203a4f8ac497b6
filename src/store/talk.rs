//! Who hears whom, the messages that wait for a player's next call, and the chat room's lines.

use rusqlite::{Connection, params};

use super::{SqlResult, players, rows, run, value};
use crate::clock;
use crate::ids::{NodeId, Player, PlayerId, Speaker};

/// How many messages may wait for one player, and how many of them one sender may leave.
const MOST_WAITING: u32 = 30;
const MOST_FROM_ONE: u32 = 5;
/// The room keeps so many lines, for so many seconds.
const ROOM_LINES: i64 = 50;
const ROOM_MEMORY: i64 = 24 * 60 * 60;

/// A message, or a line of the chat room.
#[derive(Clone, Debug)]
pub struct StoredLine {
    pub id: i64,
    pub by: Speaker,
    /// Unix seconds.
    pub at: i64,
    pub text: String,
}

/// What became of a message for a player who is not on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    Kept,
    Refused,
    TooMany,
}

pub fn refuses(db: &Connection, player: PlayerId) -> SqlResult<bool> {
    Ok(value::<i64>(db, "SELECT 1 FROM refusals WHERE player = ?", [player])?.is_some())
}

pub fn set_refuses(db: &Connection, player: PlayerId, refuses: bool) -> SqlResult<()> {
    let sql = match refuses {
        true => "INSERT OR IGNORE INTO refusals (player) VALUES (?)",
        false => "DELETE FROM refusals WHERE player = ?",
    };
    run(db, sql, [player]).map(drop)
}

/// Those whom the player ignores, by name.
pub fn ignored(db: &Connection, player: PlayerId) -> SqlResult<Vec<Player>> {
    let sql = "SELECT id, name, origin FROM ignores JOIN players ON id = other
               WHERE player = ? ORDER BY name COLLATE NOCASE, id";
    rows(db, sql, [player], Player::from_row)
}

pub fn set_ignores(
    db: &Connection,
    player: PlayerId,
    other: PlayerId,
    ignores: bool,
) -> SqlResult<()> {
    let sql = match ignores {
        true => "INSERT OR IGNORE INTO ignores (player, other) VALUES (?, ?)",
        false => "DELETE FROM ignores WHERE player = ? AND other = ?",
    };
    run(db, sql, [player, other])?;
    if ignores {
        run(
            db,
            "DELETE FROM messages WHERE player = ? AND sender = ?",
            [player, other],
        )?;
    }
    Ok(())
}

/// Leaves word, within the limits. A sender who is ignored is not told so.
pub fn leave(db: &Connection, player: PlayerId, sender: PlayerId, text: &str) -> SqlResult<Left> {
    if refuses(db, player)? {
        return Ok(Left::Refused);
    }
    let is_kept = keep(db, player, sender, clock::now().timestamp(), text)?;
    Ok(if is_kept { Left::Kept } else { Left::TooMany })
}

/// Keeps a message for the player's next call, unless its sender is ignored. Says whether there
/// was room.
pub fn keep(
    db: &Connection,
    player: PlayerId,
    sender: PlayerId,
    at: i64,
    text: &str,
) -> SqlResult<bool> {
    let sql = "SELECT count(*) FROM messages WHERE player = ?";
    let from_sender = format!("{sql} AND sender = ?");
    if value(db, sql, [player])?.unwrap_or(0) >= MOST_WAITING
        || value(db, &from_sender, [player, sender])?.unwrap_or(0) >= MOST_FROM_ONE
    {
        return Ok(false);
    }
    let sql = "INSERT INTO messages (player, sender, at, text) SELECT ?1, ?2, ?3, ?4
               WHERE NOT EXISTS (SELECT 1 FROM ignores WHERE player = ?1 AND other = ?2)";
    run(db, sql, params![player, sender, at, text]).map(|_| true)
}

/// The oldest first.
pub fn waiting(db: &Connection, player: PlayerId) -> SqlResult<Vec<StoredLine>> {
    let sql = "SELECT players.id, name, origin, messages.id, at, text
               FROM messages JOIN players ON players.id = sender
               WHERE player = ? ORDER BY messages.id LIMIT ?";
    rows(db, sql, params![player, MOST_WAITING], |row| {
        Ok(StoredLine {
            id: row.get(3)?,
            by: Speaker::Player(Player::from_row(row)?),
            at: row.get(4)?,
            text: row.get(5)?,
        })
    })
}

pub fn remove_message(db: &Connection, id: i64) -> SqlResult<()> {
    run(db, "DELETE FROM messages WHERE id = ?", [id]).map(drop)
}

/// Returns the line's id.
pub fn add_to_room(db: &Connection, by: &Speaker, text: &str) -> SqlResult<i64> {
    let (node, serial) = match by {
        Speaker::Guest { node, serial } => (Some(node.get()), Some(serial)),
        Speaker::Player(_) | Speaker::Sysop => (None, None),
    };
    let now = clock::now().timestamp();
    let sql = "INSERT INTO chat_lines (player, node, serial, at, text) VALUES (?, ?, ?, ?, ?)";
    run(db, sql, params![by.player(), node, serial, now, text])?;
    let id = db.last_insert_rowid();
    let sql = "DELETE FROM chat_lines WHERE id <= ? OR at <= ?";
    run(db, sql, [id - ROOM_LINES, now - ROOM_MEMORY]).map(|_| id)
}

/// The oldest first.
pub fn room(db: &Connection) -> SqlResult<Vec<StoredLine>> {
    let sql = "SELECT id, player, node, serial, at, text FROM chat_lines WHERE at > ? ORDER BY id";
    let since = clock::now().timestamp() - ROOM_MEMORY;
    let mut lines = Vec::new();
    for row in rows(db, sql, [since], |row| row.try_into())? {
        let (id, player, node, serial, at, text): (_, Option<i64>, Option<u16>, _, _, _) = row;
        let by = match (player, node.and_then(NodeId::new).zip(serial)) {
            (Some(player), _) => players::by_id(db, PlayerId(player))?.map(Speaker::Player),
            (None, Some((node, serial))) => Some(Speaker::Guest { node, serial }),
            (None, None) => Some(Speaker::Sysop),
        };
        lines.extend(by.map(|by| StoredLine { id, by, at, text }));
    }
    Ok(lines)
}

/// Returns how many lines there were.
pub fn clear_room(db: &Connection) -> SqlResult<usize> {
    db.execute("DELETE FROM chat_lines", [])
}

/// In a merge, whoever ignored either player ignores the one that remains.
pub(super) fn pass_on(db: &Connection, from: PlayerId, into: PlayerId) -> SqlResult<()> {
    for (table, column) in [
        ("refusals", "player"),
        ("ignores", "player"),
        ("ignores", "other"),
        ("messages", "player"),
        ("messages", "sender"),
        ("chat_lines", "player"),
    ] {
        let sql = format!("UPDATE OR IGNORE {table} SET {column} = ?2 WHERE {column} = ?1");
        db.execute(&sql, [from, into])?;
    }
    db.execute_batch(
        "DELETE FROM ignores WHERE player = other;
         DELETE FROM messages WHERE player = sender
             OR (player, sender) IN (SELECT player, other FROM ignores);",
    )
}
