//! Players, and the logins that lead to them.

use std::sync::Arc;

use kit::DoorInfo;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Row, ToSql, params};

use super::{
    SqlResult, door_names, greetings, happenings, moderation, ratings, rows, run, scores, talk,
    value, values,
};
use crate::clock;
use crate::ids::{Origin, Person, Player, PlayerId};

impl ToSql for PlayerId {
    fn to_sql(&self) -> SqlResult<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl ToSql for Origin {
    fn to_sql(&self) -> SqlResult<ToSqlOutput<'_>> {
        Ok(self.to_string().into())
    }
}

impl FromSql for Origin {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value
            .as_str()?
            .parse()
            .map_err(|_| FromSqlError::InvalidType)
    }
}

impl Player {
    /// From the first three columns: id, name and origin.
    pub(super) fn from_row(row: &Row) -> SqlResult<Self> {
        Ok(Self {
            id: PlayerId(row.get(0)?),
            name: row.get(1)?,
            origin: row.get(2)?,
        })
    }
}

/// The player that a name from an origin leads to, and its password hash if it has one.
pub fn login(
    db: &Connection,
    origin: &Origin,
    name: &str,
) -> SqlResult<Option<(Player, Option<String>)>> {
    let sql = "SELECT id, name, players.origin, password FROM logins JOIN players ON id = player
               WHERE folded = ? AND logins.origin = ?";
    let read = |row: &Row| Ok((Player::from_row(row)?, row.get(3)?));
    Ok(rows(db, sql, params![text::fold(name), origin], read)?.pop())
}

/// The players that a name leads to, from any origin.
pub fn named(db: &Connection, name: &str) -> SqlResult<Vec<Player>> {
    let sql = "SELECT DISTINCT id, name, players.origin FROM logins JOIN players ON id = player
               WHERE folded = ? ORDER BY id";
    rows(db, sql, [text::fold(name)], Player::from_row)
}

/// The handles of the accounts that lead to the player.
pub fn handles(db: &Connection, id: PlayerId) -> SqlResult<Vec<String>> {
    let sql = "SELECT folded FROM logins WHERE player = ? AND origin = ?";
    rows(db, sql, params![id, Origin::Account], |row| row.get(0))
}

pub fn by_id(db: &Connection, id: PlayerId) -> SqlResult<Option<Player>> {
    Ok(rows(
        db,
        "SELECT id, name, origin FROM players WHERE id = ?",
        [id],
        Player::from_row,
    )?
    .pop())
}

pub fn person(db: &Connection, id: PlayerId) -> SqlResult<Option<Person>> {
    let has_bbs = board_has_bbs(db)?;
    Ok(by_id(db, id)?.map(|Player { id, name, origin }| Person {
        id,
        name,
        tag: origin.tag(has_bbs),
    }))
}

/// The same for several, leaving out those who are gone.
pub fn people(db: &Connection, ids: impl IntoIterator<Item = PlayerId>) -> SqlResult<Vec<Person>> {
    ids.into_iter()
        .filter_map(|id| person(db, id).transpose())
        .collect()
}

/// The first `most` players whose names begin with `start`.
pub fn beginning_with(db: &Connection, start: &str, most: u32) -> SqlResult<Vec<Person>> {
    let sql = "SELECT DISTINCT player FROM logins WHERE folded >= ?1 AND folded < ?1 || char(0x10ffff) LIMIT ?2";
    people(
        db,
        rows(db, sql, params![text::fold(start), most], |row| {
            row.get(0).map(PlayerId)
        })?,
    )
}

/// Whether the player with this id had joined by that Unix time.
pub fn existed_at(db: &Connection, id: PlayerId, time: i64) -> SqlResult<bool> {
    let sql = "SELECT 1 FROM players WHERE id = ? AND created <= ?";
    Ok(value::<i64>(db, sql, params![id, time])?.is_some())
}

/// Whether any player came through a drop file.
pub fn board_has_bbs(db: &Connection) -> SqlResult<bool> {
    Ok(value::<i64>(
        db,
        "SELECT 1 FROM players WHERE origin = ? LIMIT 1",
        [Origin::Bbs],
    )?
    .is_some())
}

/// The player whom `origin` vouches for, made on the first call.
pub fn find_or_add(db: &Connection, origin: &Origin, name: &str) -> SqlResult<Player> {
    login(db, origin, name)?.map_or_else(|| add(db, origin, name, None), |(player, _)| Ok(player))
}

/// Whether an account or one of the BBS's callers has this name.
pub fn handle_is_taken(db: &Connection, handle: &str) -> SqlResult<bool> {
    Ok(
        login(db, &Origin::Account, handle)?.is_some()
            || login(db, &Origin::Bbs, handle)?.is_some(),
    )
}

/// `None` if the handle is taken.
pub fn sign_up(db: &Connection, handle: &str, password_hash: &str) -> SqlResult<Option<Player>> {
    let free = !handle_is_taken(db, handle)?;
    free.then(|| add(db, &Origin::Account, handle, Some(password_hash)))
        .transpose()
}

fn add(
    db: &Connection,
    origin: &Origin,
    name: &str,
    password_hash: Option<&str>,
) -> SqlResult<Player> {
    let sql = "INSERT INTO players (name, origin, created) VALUES (?, ?, ?)";
    run(db, sql, params![name, origin, clock::now().timestamp()])?;
    let id = PlayerId(db.last_insert_rowid());
    let sql = "INSERT INTO logins (folded, origin, player, password) VALUES (?, ?, ?, ?)";
    run(
        db,
        sql,
        params![text::fold(name), origin, id, password_hash],
    )?;
    Ok(Player {
        id,
        name: name.to_owned(),
        origin: origin.clone(),
    })
}

/// Changes the password of every account that leads to the player. Says whether there is one.
pub fn set_password(db: &Connection, id: PlayerId, password_hash: &str) -> SqlResult<bool> {
    let sql = "UPDATE logins SET password = ? WHERE player = ? AND origin = ?";
    run(db, sql, params![password_hash, id, Origin::Account])
}

/// Changes the name that is shown and the one that logs in. Says whether the new one was free.
pub fn rename(db: &Connection, player: &Player, name: &str) -> SqlResult<bool> {
    let rivals = [player.origin.clone()]
        .into_iter()
        .chain((player.origin == Origin::Account).then_some(Origin::Bbs));
    for origin in rivals {
        if login(db, &origin, name)?.is_some_and(|(other, _)| other.id != player.id) {
            return Ok(false);
        }
    }
    run(
        db,
        "UPDATE players SET name = ? WHERE id = ?",
        params![name, player.id],
    )?;
    let sql = "UPDATE OR REPLACE logins SET folded = ? WHERE folded = ? AND origin = ?";
    run(
        db,
        sql,
        params![text::fold(name), text::fold(&player.name), player.origin],
    )
}

/// Gives `into` all that `from` has, and removes `from`. If external doors knew both, they go on
/// knowing `into`, and the name by which they knew `from` is returned.
pub fn merge(
    db: &Connection,
    doors: &[Arc<DoorInfo>],
    from: PlayerId,
    into: PlayerId,
) -> SqlResult<Option<String>> {
    let dropped_name = door_names::pass_on(db, from, into)?;
    values::drop_rivals(db, doors, from, into)?;
    moderation::pass_on(db, from, into)?;
    happenings::pass_on(db, from, into)?;
    greetings::pass_on(db, from, into)?;
    talk::pass_on(db, from, into)?;
    ratings::pass_on(db, from, into)?;
    for table in [
        "logins",
        "scores",
        "calls",
        "shelves",
        "seen_cards",
        "time_used",
        "door_players",
        "news_seen",
        "streaks",
        "greetings",
        "badges",
        "happenings",
        "wall",
    ] {
        run(
            db,
            &format!("UPDATE OR IGNORE {table} SET player = ?2 WHERE player = ?1"),
            [from, into],
        )?;
    }
    remove(db, from)?;
    scores::recount(db, doors, into).map(|()| dropped_name)
}

/// Removes a player with all scores, saved games and calls.
pub fn remove(db: &Connection, id: PlayerId) -> SqlResult<()> {
    run(db, "DELETE FROM players WHERE id = ?", [id]).map(drop)
}

/// A player, for the sysop's list.
#[derive(Clone, Debug)]
pub struct Listed {
    pub player: Player,
    pub games: i64,
    pub created: i64,
    pub last_call: Option<i64>,
    pub level: Option<u16>,
    pub ban: Option<moderation::PlayerBan>,
}

pub fn list(db: &Connection) -> SqlResult<Vec<Listed>> {
    let sql = "SELECT id, name, origin, created,
                      (SELECT count(*) FROM scores WHERE player = players.id),
                      (SELECT max(began) FROM calls WHERE player = players.id), level
               FROM players ORDER BY name COLLATE NOCASE, id";
    rows(db, sql, [], |row| {
        Ok(Listed {
            player: Player::from_row(row)?,
            created: row.get(3)?,
            games: row.get(4)?,
            last_call: row.get(5)?,
            level: row.get(6)?,
            ban: moderation::ban_of(db, PlayerId(row.get(0)?))?,
        })
    })
}
