//! Other paths for the root of a drive, and the directories that seem to lead down to them.

use super::{Drive, Name, Path};

#[derive(Default)]
pub struct Aliases(Vec<(Path, Drive)>);

impl Aliases {
    pub fn add(&mut self, path: Path, drive: Drive) {
        self.0.push((path, drive));
    }

    /// The drive that a path really leads to, and the names that follow that drive's root.
    pub fn resolve<'a>(&self, path: &'a Path) -> (Drive, &'a [Name]) {
        self.on(path.drive)
            .filter_map(|(alias, drive)| Some((*drive, path.names.strip_prefix(&*alias.names)?)))
            .min_by_key(|(_, rest)| rest.len())
            .unwrap_or((path.drive, &path.names))
    }

    /// The drive for which the first alias on `drive` stands.
    pub fn target(&self, drive: Drive) -> Option<Drive> {
        self.on(drive).next().map(|(_, target)| *target)
    }

    /// The names in a directory that lead towards an alias.
    pub fn children(&self, directory: &Path) -> impl Iterator<Item = Name> {
        self.on(directory.drive).filter_map(|(alias, _)| {
            alias
                .names
                .strip_prefix(&*directory.names)?
                .first()
                .copied()
        })
    }

    /// Whether an alias lies somewhere below this directory.
    pub fn is_parent(&self, directory: &Path) -> bool {
        self.children(directory).next().is_some()
    }

    fn on(&self, drive: Drive) -> impl Iterator<Item = &(Path, Drive)> {
        self.0.iter().filter(move |(alias, _)| alias.drive == drive)
    }
}
