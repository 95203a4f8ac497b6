//! What the sysop says about an external door, and the surroundings that it runs in.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use dropfile::Format;
use nix::unistd::{AccessFlags, access};
use term::Charset;

use crate::failure::about;
use crate::{Confinement, Remote, placeholders};

/// Debian keeps games here, and a service's `PATH` leaves them out.
const GAME_FOLDERS: &str = ":/usr/local/games:/usr/games";
/// DOS doors keep a node's number in a byte.
const MOST_DOS_NODES: u32 = 255;
/// How long the DOS machine may take to report on a door that it has stopped.
const MACHINE_TIME: Duration = Duration::from_secs(2);

/// How a door reaches its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A pseudo-terminal on standard input and output.
    Pty,
    /// Pipes on standard input and output.
    Pipes,
    /// An inherited TCP socket, as DOOR32.SYS describes it.
    Socket,
    /// COM1 on the built-in DOS machine.
    Dos,
    /// COM1 under DOSBox.
    Dosbox,
    /// A call to another server, by RLogin.
    Rlogin,
    /// The same by telnet.
    Telnet,
}

impl Channel {
    /// Whether the commands are DOS commands, and the folder is drive C.
    pub fn is_dos(self) -> bool {
        matches!(self, Self::Dos | Self::Dosbox)
    }

    /// Whether the door is on another server, so that nothing is run here.
    pub fn is_remote(self) -> bool {
        matches!(self, Self::Rlogin | Self::Telnet)
    }

    /// How long a door has to save after a hang-up, unless the sysop says otherwise.
    /// A DOS door may be in the middle of its daily maintenance.
    pub fn usual_hangup_time(self) -> Duration {
        Duration::from_secs(if self == Self::Dos { 30 } else { 3 })
    }
}

/// One external door.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The word that picks this door.
    pub name: String,
    /// Its name in the lobby.
    pub title: String,
    /// How many callers it takes at once. The host enforces this.
    pub max_callers: Option<u32>,
    /// The program, then its arguments, which may hold placeholders such as `{drop}`.
    pub command: Vec<String>,
    /// Where it runs and keeps its data, as an absolute path.
    pub folder: PathBuf,
    /// Whether a missing folder is made, rather than reported.
    pub makes_folder: bool,
    /// Where every doorsrv of one board records the doors that it is running.
    pub run_folder: PathBuf,
    /// Variables beyond the few that every door gets. Values may hold placeholders.
    pub environment: BTreeMap<String, String>,
    /// The drop file to write.
    pub drop_file: Option<Format>,
    /// How it reaches the caller.
    pub channel: Channel,
    /// Its server, if the channel is a remote one.
    pub remote: Option<Remote>,
    /// Whether it is kept from all files but its own, its node's and the system's.
    pub confine: bool,
    /// What else it may reach, if so.
    pub confinement: Confinement,
    /// The character set that it reads and writes.
    pub charset: Charset,
    /// Whether its score file is read after each visit.
    pub is_scored: bool,
    /// Whether its last screen stays until the caller presses a key.
    pub pause: bool,
    /// How long it is left alone after its line has closed.
    pub hangup_time: Duration,
    /// The DOS command to run after each visit; empty if there is none.
    pub cleanup: Vec<String>,
    /// DOS paths that also mean its folder.
    pub old_paths: Vec<String>,
    /// The housekeeping command; empty if there is none.
    pub maintenance: Vec<String>,
    /// How long that command may take.
    pub maintenance_limit: Duration,
}

impl Program {
    /// A CP437 door on a pty, with no drop file and no limit on callers.
    pub fn new(name: &str, command: Vec<String>, folder: PathBuf) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            max_callers: None,
            command,
            run_folder: folder.join("run"),
            folder,
            makes_folder: false,
            environment: BTreeMap::new(),
            drop_file: None,
            channel: Channel::Pty,
            remote: None,
            confine: false,
            confinement: Confinement::default(),
            charset: Charset::Cp437,
            is_scored: false,
            pause: false,
            hangup_time: Channel::Pty.usual_hangup_time(),
            cleanup: Vec::new(),
            old_paths: Vec::new(),
            maintenance: Vec::new(),
            maintenance_limit: Duration::from_secs(600),
        }
    }

    /// How many slots the host has for its callers, if it has to count them. A DOS door allows
    /// few node numbers, so the slot's number is its node.
    pub fn slots(&self) -> Option<u32> {
        let most = (self.channel == Channel::Dos).then_some(MOST_DOS_NODES);
        self.max_callers.into_iter().chain(most).min()
    }

    /// How long its processes are left alone after its line has closed. One that does not expect
    /// a hang-up signal, as DOSBox does not, would die of it unsaved. A pty sends that by itself.
    pub(crate) fn closing_time(&self) -> Option<Duration> {
        match self.channel {
            Channel::Pty => None,
            // The machine keeps the time itself, for the door and then for its clean-up.
            Channel::Dos if self.cleanup.is_empty() => Some(self.hangup_time + MACHINE_TIME),
            Channel::Dos => Some(2 * self.hangup_time + MACHINE_TIME),
            _ => Some(self.hangup_time),
        }
    }

    /// The variables for its process. On the built-in machine they are DOS's instead.
    pub(crate) fn process_environment(&self) -> impl Iterator<Item = (&String, &String)> {
        self.environment
            .iter()
            .filter(|_| self.channel != Channel::Dos)
    }

    /// The variables that have a value when nobody is calling.
    pub(crate) fn environment_without_caller(&self) -> impl Iterator<Item = (String, String)> {
        let variables = self.environment.clone().into_iter();
        variables.filter(|(_, value)| !placeholders::any_in(value))
    }

    pub(crate) fn make_folder(&self) -> io::Result<()> {
        std::fs::create_dir_all(&self.folder).map_err(about(self.folder.display()))
    }

    /// The executable file that `word` names: a path from the door's folder if it has a
    /// slash, and otherwise a name on the search path.
    pub(crate) fn locate(&self, word: &str) -> Option<PathBuf> {
        let runs = |path: &PathBuf| {
            path.is_absolute() && path.is_file() && access(path, AccessFlags::X_OK).is_ok()
        };
        if word.contains('/') {
            return Some(self.folder.join(word)).filter(runs);
        }
        std::env::split_paths(&self.search_path())
            .map(|folder| folder.join(word))
            .find(runs)
    }

    /// A command for `word` that inherits next to nothing of our own environment.
    pub(crate) fn command_for(&self, word: &str) -> Command {
        let language = match self.charset {
            Charset::Utf8 => "C.UTF-8",
            Charset::Cp437 | Charset::Ascii => "C",
        };
        let mut command = Command::new(self.locate(word).unwrap_or_else(|| word.into()));
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", self.search_path())
            .env("HOME", &self.folder)
            .env("LANG", language)
            .envs(std::env::var_os("TZ").map(|zone| ("TZ", zone)));
        command
    }

    fn search_path(&self) -> OsString {
        if let Some(path) = self.environment.get("PATH") {
            return path.into();
        }
        let mut path = std::env::var_os("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin".into());
        path.push(GAME_FOLDERS);
        let folders = std::env::split_paths(&path).filter(|folder| self.may_search(folder));
        std::env::join_paths(folders).unwrap_or(path)
    }
}
