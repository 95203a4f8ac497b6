//! A temporary home, and the sysop's commands on it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::Daemon;

/// The only ranked puzzle on a [`Board::with_puzzle`].
pub const PUZZLE: &str = "BULLETIN BOARD SYSTEM";

/// Its clock stands at noon UTC on Wednesday, 6 January 2027, until a test moves it.
pub struct Board {
    folder: TempDir,
    variables: Vec<(String, String)>,
}

impl Board {
    /// A home that does not exist yet.
    pub fn new() -> Self {
        let board = Self {
            folder: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        board.set_time("2027-01-06T12:00:00Z");
        board
    }

    /// A board with this `doorsrv.toml` and one known puzzle.
    pub fn with_puzzle(config: &str) -> Self {
        let board = Self::new();
        board.write("config/doorsrv.toml", config);
        board.write("doors/wheel/puzzles.txt", format!("{PUZZLE};Thing\n"));
        board
    }

    /// Sets a variable for every process that starts from now on.
    pub fn set_env(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    /// Moves the clock of every process, running ones too.
    pub fn set_time(&self, time: &str) {
        let next = self.folder.path().join("clock.next");
        fs::write(&next, time).unwrap();
        fs::rename(next, self.folder.path().join("clock")).unwrap();
    }

    /// Has every process die, as by `kill -9`, when it comes to this point. `""` is none.
    pub fn crash_at(&self, point: &str) {
        fs::write(self.folder.path().join("crash"), point).unwrap();
    }

    /// A path under the home.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join("home").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A file under the home; empty if it is missing.
    pub fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(path)).unwrap_or_default()).into_owned()
    }

    /// Any program, in an environment that points at this home.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| name == "PATH"));
        command
            .env("DOORSRV_HOME", self.path(""))
            .env("DOORSRV_TEST_CRASH", self.folder.path().join("crash"))
            .env("DOORSRV_TEST_CLOCK", self.folder.path().join("clock"));
        command
            .env("TERM", "xterm")
            .env("LANG", "C.UTF-8")
            .envs(self.variables.iter().cloned());
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_doorsrv"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(
            output.status.success(),
            "{args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The complaint of a command that must fail.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{args:?}: {output:?}"
        );
        String::from_utf8(output.stderr).unwrap()
    }

    /// What `check` says of the external doors.
    pub fn door_problems(&self) -> String {
        let report = String::from_utf8(self.run(&["check"]).stdout).unwrap();
        let lines = report.split_inclusive('\n');
        lines.filter(|line| line.contains(": external.")).collect()
    }

    /// Runs a command with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    /// This week's table of a door, as names and scores.
    #[track_caller]
    pub fn scores(&self, door: &str) -> Vec<(String, i64)> {
        let row = |row: &Value| {
            (
                row["name"].as_str().unwrap().to_owned(),
                row["score"].as_i64().unwrap(),
            )
        };
        self.json(&["scores", door])
            .as_array()
            .unwrap()
            .iter()
            .map(row)
            .collect()
    }

    /// Starts the daemon with telnet on a free port. Other ports should be configured as port 0.
    pub fn start(&self) -> Daemon {
        Daemon::start(self.command(&["serve", "--listen", "127.0.0.1:0"]))
    }
}

/// A 52-line DOOR.SYS. `graphics` is `GR` or `NG`.
pub fn door_sys(name: &str, minutes: u32, graphics: &str) -> String {
    let seconds = (minutes * 60).to_string();
    let lines = [
        "COM1:",
        "38400",
        "8",
        "2",
        "38400",
        "Y",
        "N",
        "N",
        "N",
        name,
        "Nowhere",
        "555-0100",
        "555-0100",
        "bbs-password",
        "50",
        "7",
        "01/05/27",
        &seconds,
        &minutes.to_string(),
        graphics,
        "24",
        "N",
        "",
        "0",
        "12/31/99",
        "12",
        "Z",
        "0",
        "0",
        "0",
        "9999",
        "01/01/70",
        "",
        "",
        "Sysop",
        "",
        "00:00",
        "Y",
        "N",
        "Y",
        "7",
        "0",
        "01/05/27",
        "12:00",
        "12:00",
        "99",
        "0",
        "0",
        "0",
        "",
        "0",
        "0",
        "",
    ];
    lines.join("\r\n")
}
