//! The keys that the lobby has chosen for doors and categories.

use rusqlite::Connection;

use super::{SqlResult, rows, run};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenKey {
    pub menu: String,
    pub entry: String,
    pub key: String,
}

pub fn all(db: &Connection) -> SqlResult<Vec<ChosenKey>> {
    rows(db, "SELECT menu, entry, key FROM lobby_keys", [], |row| {
        let (menu, entry, key) = row.try_into()?;
        Ok(ChosenKey { menu, entry, key })
    })
}

/// Forgets the entry's old key, and the key's old entry.
pub fn set(db: &Connection, ChosenKey { menu, entry, key }: &ChosenKey) -> SqlResult<()> {
    let sql = "INSERT OR REPLACE INTO lobby_keys (menu, entry, key) VALUES (?, ?, ?)";
    run(db, sql, [menu, entry, key]).map(drop)
}
