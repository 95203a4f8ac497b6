//! A board in a temporary home.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rusqlite::Connection;
use tempfile::TempDir;
use tokio::process::Command;
use toml::Table;

use crate::process::Server;
use crate::seed;

/// Every caller comes from one address, and many log in at once.
const CONFIG: &str = r#"
[board]
timezone = "UTC"
[limits]
nodes = 50000
per_address = 50000
wrong_passwords = 1000
idle_minutes = 60
"#;

/// The web port treats the callers' address as a proxy's, from which many may connect at once.
const OTHER_PORTS: &str = r#"
[ssh]
listen = "127.0.0.1:0"
[web]
listen = "127.0.0.1:0"
proxies = ["127.0.0.1"]
"#;

pub struct Board<'a> {
    binary: &'a Path,
    home: TempDir,
}

impl<'a> Board<'a> {
    /// A board with this many accounts, numbered from 0.
    pub async fn new(binary: &'a Path, accounts: usize) -> Result<Self> {
        let home = tempfile::tempdir()?;
        fs::create_dir(home.path().join("config"))?;
        fs::write(home.path().join("config/doorsrv.toml"), CONFIG)?;
        let board = Self { binary, home };
        // The daemon makes the database.
        drop(board.serve().await?);
        seed::accounts(&mut board.database()?, accounts)?;
        Ok(board)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.binary);
        command.env("DOORSRV_HOME", self.home.path());
        command.env("NO_COLOR", "1").kill_on_drop(true);
        command
    }

    /// Starts the daemon, which logs to a file as it would in service.
    pub async fn serve(&self) -> Result<Server> {
        self.serve_ports(1).await
    }

    /// The same with SSH and the web.
    pub async fn serve_every_transport(&self) -> Result<Server> {
        let config = self.home.path().join("config/doorsrv.toml");
        fs::write(config, format!("{CONFIG}{OTHER_PORTS}"))?;
        self.serve_ports(3).await
    }

    async fn serve_ports(&self, count: usize) -> Result<Server> {
        let log = self.home.path().join("log");
        let mut command = self.command();
        command.args(["serve", "--listen", "127.0.0.1:0"]);
        let server = Server::start_with_ports(command.stderr(File::create(&log)?), count).await;
        server.with_context(|| {
            let log = fs::read_to_string(log).unwrap_or_default();
            format!("{} did not start. {log}", self.binary.display())
        })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn database(&self) -> Result<Connection> {
        Ok(Connection::open(self.home.path().join("doorsrv.db"))?)
    }

    /// Puts a story on the fiction door's menu, after the built-in one.
    pub fn add_story(&self, file: &Path) -> Result<()> {
        let folder = self.home.path().join("doors/fiction");
        fs::create_dir_all(&folder)?;
        fs::copy(file, folder.join(file.file_name().unwrap_or_default()))?;
        Ok(())
    }

    /// Puts a copy of an external door on the lobby's key 1.
    pub fn add_door(&self, folder: &Path, section: &Table) -> Result<()> {
        copy_folder(folder, &self.home.path().join("doors/measured"))
            .with_context(|| format!("cannot copy {}", folder.display()))?;
        let door = Table::from_iter([("measured".into(), section.clone().into())]);
        let doors = Table::from_iter([("external".into(), door.into())]);
        let config = self.home.path().join("config/doorsrv.toml");
        Ok(fs::write(config, format!("{CONFIG}{doors}"))?)
    }

    /// Times one of the sysop's commands, which has to print `expected`.
    pub async fn time(&self, args: &[&str], expected: &str) -> Result<Duration> {
        let began = Instant::now();
        let mut command = self.command();
        let output = command.args(args).stderr(Stdio::inherit()).output().await?;
        let said = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success() && said.contains(expected),
            "doorsrv {} said: {said}",
            args.join(" ")
        );
        Ok(began.elapsed())
    }

    /// Times a ban of 192.0.2.`number`, from which nobody calls.
    pub async fn time_ban(&self, number: usize) -> Result<Duration> {
        let address = format!("192.0.2.{number}");
        self.time(&["ban", &address], "is banned").await
    }

    /// Makes the Monday event due, and times it as cron runs it.
    pub async fn time_event(&self) -> Result<Duration> {
        let db = self.database()?;
        // It may wait for the daemon's writes, and the callers on this thread must not.
        tokio::task::spawn_blocking(move || seed::make_event_due(&db)).await??;
        self.time(&["event"], "Rolled").await
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
