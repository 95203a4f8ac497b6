//! The names by which external doors know players.
//!
//! Such a door keeps a character under the name alone. So no two players may share one, and a
//! player's may never change.

use rusqlite::{Connection, params};

use super::players;
use super::{SqlResult, run, value};
use crate::ids::Player;

/// The player's name for external doors, chosen on the first visit to any.
///
/// The BBS's own callers keep theirs as it is, since its doors may know them already.
/// A tag goes in front, because some drop files cut names short.
pub fn find_or_add(db: &Connection, player: &Player) -> SqlResult<String> {
    if let Some(name) = value(
        db,
        "SELECT name FROM door_names WHERE player = ?",
        [player.id],
    )? {
        return Ok(name);
    }
    let wanted = match player.origin.tag(players::board_has_bbs(db)?) {
        Some(tag) => format!("[{tag}]{}", player.name),
        None => player.name.clone(),
    };
    let add = |name: &str| {
        let sql = "INSERT OR IGNORE INTO door_names (folded, name, player) VALUES (?, ?, ?)";
        run(db, sql, params![text::fold(name), name, player.id])
    };
    // Only the names that are made up here, and those of guests, hold a `#`.
    if !wanted.contains('#') && add(&wanted)? {
        return Ok(wanted);
    }
    let numbered = format!("#{} {}", player.id.0, player.name);
    add(&numbered).map(|_| numbered)
}
