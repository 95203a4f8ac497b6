//! The names by which external doors know players.
//!
//! Such a door keeps a character under the name alone. So no two players may share one, and a
//! player's may never change.

use rusqlite::{Connection, params};

use super::players;
use super::{SqlResult, rows, run};
use crate::ids::{Player, PlayerId};

/// Players' user numbers come after this. Many doors take 1 for the sysop.
const BEFORE_PLAYERS: u32 = 2;
/// Guests' user numbers count down from the highest that a DOS door takes, and then start again.
const HIGHEST_NUMBER: u32 = 32_767;
const GUEST_NUMBERS: i64 = 16_000;

/// A name that nobody has had, and a user number that no recent guest has.
pub fn for_new_guest(db: &Connection) -> SqlResult<(String, u32)> {
    run(db, "INSERT INTO guests DEFAULT VALUES", [])?;
    let guest = db.last_insert_rowid();
    run(db, "DELETE FROM guests", [])?;
    // Doors may still have characters called `Guest #7`, by the node. No node begins with 0.
    let name = format!("Guest #0{guest}");
    Ok((name, HIGHEST_NUMBER - (guest % GUEST_NUMBERS) as u32))
}

/// The player's name and user number for external doors, chosen on the first visit to any.
pub fn find_or_add(db: &Connection, player: &Player) -> SqlResult<(String, u32)> {
    let (name, id) = match find(db, player.id)? {
        Some(found) => found,
        None => (add(db, player)?, player.id.0),
    };
    Ok((name, BEFORE_PLAYERS + id as u32))
}

/// In a merge, `into` takes over the name of `from` if it has none. Otherwise that is returned.
pub(super) fn pass_on(
    db: &Connection,
    from: PlayerId,
    into: PlayerId,
) -> SqlResult<Option<String>> {
    let sql =
        "UPDATE OR IGNORE door_names SET player = ?2, first_player = coalesce(first_player, ?1)
               WHERE player = ?1";
    run(db, sql, [from, into])?;
    Ok(find(db, from)?.map(|(name, _)| name))
}

fn find(db: &Connection, player: PlayerId) -> SqlResult<Option<(String, i64)>> {
    let sql = "SELECT name, coalesce(first_player, player) FROM door_names WHERE player = ?";
    Ok(rows(db, sql, [player], |row| row.try_into())?.pop())
}

/// The BBS's own callers keep their names as they are, since its doors may know them already.
/// A tag goes in front, because some drop files cut names short.
fn add(db: &Connection, player: &Player) -> SqlResult<String> {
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
