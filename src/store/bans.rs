//! Banned addresses.

use ipnet::IpNet;
use rusqlite::{Connection, params};

use super::{SqlResult, rows, run};
use crate::clock;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub network: IpNet,
    /// Unix seconds; `None` is for good.
    pub until: Option<i64>,
    pub reason: String,
}

/// The bans in force.
pub fn list(db: &Connection) -> SqlResult<Vec<Ban>> {
    let sql = "SELECT network, until, reason FROM bans WHERE until IS NULL OR until > ?";
    let stored: Vec<(String, _, _)> =
        rows(db, sql, [clock::now().timestamp()], |row| row.try_into())?;
    let bans = stored.into_iter().filter_map(|(network, until, reason)| {
        let network = network.parse().ok()?;
        Some(Ban {
            network,
            until,
            reason,
        })
    });
    Ok(bans.collect())
}

/// Replaces any ban on the same network.
pub fn add(db: &Connection, ban: &Ban) -> SqlResult<()> {
    let sql = "INSERT OR REPLACE INTO bans (network, until, reason) VALUES (?, ?, ?)";
    insert(db, sql, ban)
}

/// Leaves any ban that is in force on the same network as it is.
pub fn add_unless_banned(db: &Connection, ban: &Ban) -> SqlResult<()> {
    let sql = "INSERT OR IGNORE INTO bans (network, until, reason) VALUES (?, ?, ?)";
    insert(db, sql, ban)
}

fn insert(db: &Connection, sql: &str, ban: &Ban) -> SqlResult<()> {
    run(
        db,
        "DELETE FROM bans WHERE until <= ?",
        [clock::now().timestamp()],
    )?;
    run(
        db,
        sql,
        params![ban.network.to_string(), ban.until, ban.reason],
    )
    .map(drop)
}

pub fn remove(db: &Connection, network: IpNet) -> SqlResult<bool> {
    run(
        db,
        "DELETE FROM bans WHERE network = ?",
        [network.to_string()],
    )
}
