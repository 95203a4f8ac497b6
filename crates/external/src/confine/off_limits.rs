//! The board's own files and the doors' folders, wherever links have put them.

use std::fs;
use std::path::{Path, PathBuf};

/// SQLite keeps these beside the database itself, and not beside a link to it.
const DATABASE_ENDINGS: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// What a board keeps from its confined doors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OffLimits {
    /// A door may be given some folders in the home, but never all of it.
    pub home: Option<PathBuf>,
    /// The board's SQLite file.
    pub database: Option<PathBuf>,
    /// Files and folders that no setting can open to a door.
    pub private: Vec<PathBuf>,
    /// Every door's folder. One is open to another door only if the sysop names it.
    pub door_folders: Vec<PathBuf>,
}

/// The same with every link followed, and the database among the private files.
pub(super) struct Resolved {
    pub home: Option<PathBuf>,
    pub private: Vec<PathBuf>,
}

impl OffLimits {
    pub(super) fn resolve(&self) -> Resolved {
        let mut private = Vec::new();
        for path in &self.private {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            let links = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink()));
            private.extend(links.map(|link| real(&link.path())));
            private.push(real(path));
        }
        if let Some(database) = self.database.as_deref().map(real) {
            private.extend(DATABASE_ENDINGS.map(|ending| {
                let mut name = database.clone().into_os_string();
                name.push(ending);
                PathBuf::from(name)
            }));
        }
        Resolved {
            home: self.home.as_deref().map(real),
            private,
        }
    }
}

impl Resolved {
    pub fn is_private(&self, path: &Path) -> bool {
        self.private.iter().any(|private| path.starts_with(private))
    }

    /// Why no door may read `path`, which holds no link.
    pub fn fault_in_reading(&self, path: &Path) -> Option<String> {
        let why = if self.is_private(path) {
            "is one of the board's own files, which no confined door may reach"
        } else if self.home.as_deref() == Some(path) {
            "is the home, with the database and the config in it"
        } else {
            return None;
        };
        Some(format!("{} {why}; name another", path.display()))
    }

    /// Why no door may write there. What is inside a writable folder cannot be left out of it.
    pub fn fault_in_writing(&self, path: &Path) -> Option<String> {
        self.fault_in_reading(path).or_else(|| {
            let what = match &self.home {
                Some(home) if home.starts_with(path) => format!("the home, {}", home.display()),
                _ => {
                    let inside = self.private.iter().find(|it| it.starts_with(path))?;
                    format!("the board's own {}", inside.display())
                }
            };
            Some(format!(
                "{} contains {what}, which no confined door may reach; name a folder that does not",
                path.display()
            ))
        })
    }
}

/// `path` with no link in it, as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => real(parent).join(name),
            _ => path.to_owned(),
        })
}
