//! One door of the catalogue, and what runs it.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use external::Program;
use kit::badge::Badge;
use kit::matches::Contest;
use kit::{BuiltIn, Contents, Deck, Setup};

use super::folder::DiskFolder;
use crate::config::{DoorConfig, DoorKind};
use crate::home::Home;
use crate::problem::Problem;

/// A built-in door that has read its files, and what it found wrong in them.
type DoorAndWarnings = (Arc<dyn kit::Door>, Vec<Problem>);

pub struct Door {
    config: DoorConfig,
    folder: PathBuf,
    /// What the door has read from that folder, with these settings or with a node's.
    contents: Contents,
    /// Filled when first needed, since most of the sysop's commands run no door.
    loaded: OnceLock<DoorAndWarnings>,
}

pub enum Runner<'a> {
    BuiltIn(&'a Arc<dyn kit::Door>),
    External(&'a Program),
}

impl Door {
    pub(super) fn new(home: &Home, config: &DoorConfig) -> Arc<Self> {
        Arc::new(Self {
            folder: home.door_folder(&config.info.name),
            config: config.clone(),
            contents: Contents::default(),
            loaded: OnceLock::new(),
        })
    }

    /// The same door with a node's settings.
    pub(super) fn with(&self, config: &DoorConfig) -> Arc<Self> {
        Arc::new(Self {
            folder: self.folder.clone(),
            config: config.clone(),
            contents: self.contents.clone(),
            loaded: OnceLock::new(),
        })
    }

    pub fn is_external(&self) -> bool {
        matches!(self.config.kind, DoorKind::External(_))
    }

    pub fn runner(&self) -> Runner<'_> {
        match &self.kind {
            DoorKind::BuiltIn(door, _) => Runner::BuiltIn(&self.load(door).0),
            DoorKind::External(door) => Runner::External(&door.program),
        }
    }

    /// The door's own settings, and its folder.
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::new(Arc::new(DiskFolder(self.folder.clone())));
        if let DoorKind::BuiltIn(_, values) = &self.kind {
            setup.values.clone_from(values);
        }
        setup
    }

    /// What the weekly event draws from, if anything.
    pub fn deck(&self) -> Option<Deck> {
        match self.runner() {
            Runner::BuiltIn(door) => door.deck(),
            Runner::External(_) => None,
        }
    }

    /// What sets up its matches, if it has any.
    pub fn contest(&self) -> Option<Arc<dyn Contest>> {
        match self.runner() {
            Runner::BuiltIn(door) => door.matches(),
            Runner::External(_) => None,
        }
    }

    /// The program, if it has maintenance to run.
    pub fn maintenance(&self) -> Option<&Program> {
        match &self.kind {
            DoorKind::External(door) if !door.program.maintenance.is_empty() => Some(&door.program),
            _ => None,
        }
    }

    pub fn badges(&self) -> &'static [Badge] {
        match &self.kind {
            DoorKind::BuiltIn(door, _) => door.badges,
            DoorKind::External(_) => &[],
        }
    }

    /// The titles and paths of the door's own files that callers may read.
    pub fn files(&self) -> &[(String, PathBuf)] {
        match &self.kind {
            DoorKind::BuiltIn(..) => &[],
            DoorKind::External(door) => &door.files,
        }
    }

    /// Reads one of them, of at most `limit` bytes.
    pub fn read_file(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match &self.kind {
            DoorKind::BuiltIn(..) => Err(io::ErrorKind::NotFound.into()),
            DoorKind::External(door) => door.program.read_file(path, limit),
        }
    }

    /// What is wrong in the door's files, which it does without.
    pub fn warnings(&self) -> &[Problem] {
        match &self.kind {
            DoorKind::BuiltIn(door, _) => &self.load(door).1,
            DoorKind::External(_) => &[],
        }
    }

    /// What would keep the door from running at all. This reads the disk.
    pub fn faults(&self) -> Vec<Problem> {
        match &self.kind {
            DoorKind::BuiltIn(..) => Vec::new(),
            DoorKind::External(door) => door.problems(),
        }
    }

    fn load(&self, door: &BuiltIn) -> &DoorAndWarnings {
        self.loaded.get_or_init(|| {
            let mut setup = self.setup();
            setup.contents = self.contents.clone();
            let door = (door.load)(&mut setup);
            let warnings = setup.warnings.into_iter().map(|warning| {
                Problem::new(
                    &self.folder.join(warning.file),
                    warning.line,
                    warning.message,
                )
            });
            (door, warnings.collect())
        })
    }
}

impl Deref for Door {
    type Target = DoorConfig;

    fn deref(&self) -> &DoorConfig {
        &self.config
    }
}
