//! The names by which external doors know players.
//!
//! Such a door keeps a character under the name alone. So no two players may share one, and a
//! player's may never change.

use rusqlite::{Connection, params};

use super::players;
use super::{SqlResult, rows, run};
use crate::ids::{Player, PlayerId};

/// The user number of guests. Players come after, and many doors take 1 for the sysop.
pub const GUEST_NUMBER: u32 = 2;

/// The player's name and user number for external doors, chosen on the first visit to any.
pub fn find_or_add(db: &Connection, player: &Player) -> SqlResult<(String, u32)> {
    let (name, id) = match find(db, player.id)? {
        Some(found) => found,
        None => (add(db, player)?, player.id.0),
    };
    Ok((name, GUEST_NUMBER + id as u32))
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
