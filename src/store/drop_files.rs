//! The drop files that have already let a caller in.

use chrono::{DateTime, Utc};
use dropfile::DropFile;
use rusqlite::{Connection, params};

use super::{SqlResult, run, value};

/// Twice the longest that a drop file can count as fresh.
const KEPT_NANOSECONDS: i64 = 2 * 86_400 * 1_000_000_000;

/// A drop file as the BBS wrote it for one call. The caller's name tells two versions apart
/// where file times are coarse.
#[derive(Clone, Debug)]
pub struct DropFileVersion {
    path: String,
    modified: i64,
    name: String,
}

impl DropFileVersion {
    /// Touches the disk.
    pub fn of(file: &DropFile) -> Self {
        let path = std::fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        Self {
            path: path.to_string_lossy().into_owned(),
            modified: DateTime::<Utc>::from(file.modified)
                .timestamp_nanos_opt()
                .unwrap_or(0),
            name: text::fold(file.caller.player_name()),
        }
    }

    pub fn is_used(&self, db: &Connection) -> SqlResult<bool> {
        let sql = "SELECT 1 FROM used_drop_files WHERE path = ? AND modified = ? AND name = ?";
        Ok(value::<i64>(db, sql, params![self.path, self.modified, self.name])?.is_some())
    }

    /// Says whether this was its first use.
    pub fn use_up(&self, db: &Connection) -> SqlResult<bool> {
        let sql = "DELETE FROM used_drop_files WHERE path = ? AND modified < ?";
        run(
            db,
            sql,
            params![self.path, self.modified.saturating_sub(KEPT_NANOSECONDS)],
        )?;
        let sql = "INSERT OR IGNORE INTO used_drop_files (path, modified, name) VALUES (?, ?, ?)";
        run(db, sql, params![self.path, self.modified, self.name])
    }
}
