//! Where a door is to go, and what the config has to say about it.

use std::path::PathBuf;

use dropfile::Format;

/// The place that a door is being installed in.
#[derive(Clone, Debug)]
pub struct Site {
    /// The word that will pick the door.
    pub name: String,
    /// The door's folder, which need not exist.
    pub folder: PathBuf,
    /// The board's name, for doors that show it.
    pub board: String,
    /// The sysop's name, likewise.
    pub sysop: String,
}

/// What runs a door.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Runtime {
    /// The built-in DOS machine.
    #[default]
    BuiltIn,
    /// DOSBox, for a program that needs protected mode.
    Dosbox,
}

/// A door's section of the config. What is empty needs no key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Door {
    pub title: String,
    pub blurb: String,
    pub runtime: Runtime,
    /// The batch file, then its arguments, which are placeholders such as `{node}`.
    pub command: Vec<String>,
    pub drop_file: Option<Format>,
    pub max_callers: Option<u32>,
    /// Whether the door's last screen should wait for a key.
    pub pause: bool,
    /// How long it may take to finish after a hang-up, if the usual time is too short.
    pub hangup_seconds: Option<u32>,
    /// Runs after each visit.
    pub cleanup: Vec<String>,
    pub maintenance: Vec<String>,
    /// When that runs: `daily`, or days such as `Thu`.
    pub maintenance_at: Vec<String>,
    /// Where the door was before, as its own settings still have it.
    pub old_paths: Vec<String>,
}
