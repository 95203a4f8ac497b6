//! The built-in doors, and loading them with the sysop's settings and files.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use kit::{Door, DoorInfo, FileInfo, Folder, Setup};

use crate::config::DoorConfig;
use crate::home::{self, Home};
use crate::problem::Problem;

/// In the lobby's order. A new door is one more line here.
pub static ALL: &[&DoorInfo] = &[&wheel::DOOR, &letters::DOOR, &tt::DOOR, &fiction::DOOR];

/// The built-in door called `name`, in any letter case. The error lists them.
pub fn find(name: &str) -> Result<&'static DoorInfo, String> {
    let found = ALL.iter().find(|door| door.name.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let names: Vec<_> = ALL.iter().map(|door| door.name).collect();
        format!("the doors are {}", names.join(", "))
    })
}

/// A door that is ready for callers.
#[derive(Clone)]
pub struct LoadedDoor {
    pub info: &'static DoorInfo,
    pub door: Arc<dyn Door>,
    pub top_scores: usize,
}

impl LoadedDoor {
    /// Adds what is wrong in the door's files to `warnings`, each thing once.
    pub fn load(home: &Home, config: &DoorConfig, warnings: &mut Vec<Problem>) -> Self {
        let folder = home.door_folder(config.info.name);
        let mut setup = setup(home, config);
        let door = (config.info.load)(&mut setup);
        let known = warnings.len();
        for warning in setup.warnings {
            let problem = Problem::new(&folder.join(warning.file), warning.line, warning.message);
            if !warnings[..known].contains(&problem) {
                warnings.push(problem);
            }
        }
        Self {
            info: config.info,
            door,
            top_scores: config.top_scores,
        }
    }
}

/// A door's settings and its folder.
pub fn setup(home: &Home, config: &DoorConfig) -> Setup {
    let mut setup = Setup::new(Arc::new(DiskFolder(home.door_folder(config.info.name))));
    setup.values.clone_from(&config.values);
    setup
}

/// A door's folder under the home.
struct DiskFolder(PathBuf);

impl Folder for DiskFolder {
    fn list(&self) -> Vec<FileInfo> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let described = entries.filter_map(|entry| {
            let metadata = fs::metadata(entry.path())
                .ok()
                .filter(fs::Metadata::is_file)?;
            Some(FileInfo {
                name: entry
                    .file_name()
                    .into_string()
                    .ok()
                    .filter(|name| !name.starts_with('.'))?,
                bytes: metadata.len(),
                modified: metadata.modified().ok()?,
            })
        });
        let mut files: Vec<FileInfo> = described.collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }

    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        if name.contains('/') {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        home::read_bounded(&self.0.join(name), limit)
    }
}
