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

/// Debian keeps games here, and a service's `PATH` leaves them out.
const GAME_FOLDERS: &str = ":/usr/local/games:/usr/games";

/// How a door reaches its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A pseudo-terminal on standard input and output.
    Pty,
    /// Pipes on standard input and output.
    Pipes,
    /// An inherited TCP socket, as DOOR32.SYS describes it.
    Socket,
    /// COM1 under DOSBox. The commands are DOS commands, and the folder is drive C.
    Dosbox,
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
    /// The character set that it reads and writes.
    pub charset: Charset,
    /// Whether its last screen stays until the caller presses a key.
    pub pause: bool,
    /// The weekly command; empty if there is none.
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
            charset: Charset::Cp437,
            pause: false,
            maintenance: Vec::new(),
            maintenance_limit: Duration::from_secs(600),
        }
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
        path
    }
}
