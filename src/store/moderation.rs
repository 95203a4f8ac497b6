//! What the sysop has decided about a player: a level, and a ban.

use rusqlite::{Connection, params};

use super::{SqlResult, rows, run, value};
use crate::clock;
use crate::ids::PlayerId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerBan {
    /// Unix seconds; `None` is for good.
    pub until: Option<i64>,
    /// For the player to read. It may be empty.
    pub reason: String,
}

/// The level that the sysop gave, if any.
pub fn level(db: &Connection, player: PlayerId) -> SqlResult<Option<u16>> {
    Ok(value(db, "SELECT level FROM players WHERE id = ?", [player])?.flatten())
}

pub fn set_level(db: &Connection, player: PlayerId, level: Option<u16>) -> SqlResult<()> {
    let sql = "UPDATE players SET level = ? WHERE id = ?";
    run(db, sql, params![level, player]).map(drop)
}

/// The ban that is in force, if any.
pub fn ban_of(db: &Connection, player: PlayerId) -> SqlResult<Option<PlayerBan>> {
    let sql =
        "SELECT until, reason FROM player_bans WHERE player = ? AND (until IS NULL OR until > ?)";
    let found = rows(db, sql, params![player, clock::now().timestamp()], |row| {
        let (until, reason) = row.try_into()?;
        Ok(PlayerBan { until, reason })
    });
    Ok(found?.pop())
}

pub fn ban(db: &Connection, player: PlayerId, ban: &PlayerBan) -> SqlResult<()> {
    let sql = "INSERT OR REPLACE INTO player_bans (player, until, reason) VALUES (?, ?, ?)";
    run(db, sql, params![player, ban.until, ban.reason]).map(drop)
}

/// Says whether a ban was in force.
pub fn unban(db: &Connection, player: PlayerId) -> SqlResult<bool> {
    let was_banned = ban_of(db, player)?.is_some();
    run(db, "DELETE FROM player_bans WHERE player = ?", [player]).map(|_| was_banned)
}

/// In a merge the longer ban holds, and `into` takes the level of `from` if it has none.
pub(super) fn pass_on(db: &Connection, from: PlayerId, into: PlayerId) -> SqlResult<()> {
    set_level(db, into, level(db, into)?.or(level(db, from)?))?;
    let bans = ban_of(db, from)?.into_iter().chain(ban_of(db, into)?);
    let longer = bans.max_by_key(|ban| ban.until.unwrap_or(i64::MAX));
    longer.map_or(Ok(()), |longer| ban(db, into, &longer))
}
