//! Keeping a hosted door's score when doorsrv dies before the door has ended.
//!
//! While a player is in a ranked door, the node's file in `run/claims` is locked, and holds the
//! entry that the score would make. One that is neither locked nor empty was left by a doorsrv
//! that died, and its score is still in the node's folder. All of this blocks.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use external::Program;
use kit::{Change, Score};

use super::{Entry, folder};
use crate::catalog::{Doors, Runner};
use crate::home::{self, Home};
use crate::ids::Player;

const FOLDER: &str = "run/claims";
/// Another process holds a node's file only for as long as it takes to put one score aside.
const LOCK_TIME: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Says whose the score in a node's folder is, until it is dropped.
pub struct Claim(NodeFile);

impl Claim {
    /// Readies `node` for `program`, whose start empties the node's folder. If the visit is
    /// ranked, its claim is returned, for a score that lacks only its points.
    pub fn stake(
        home: &Home,
        doors: &Doors,
        program: &Program,
        node: u32,
        ranked: Option<(Player, Score)>,
    ) -> Result<Option<Self>> {
        if program.remote.is_some() || (ranked.is_none() && !is_claimed(home, node)) {
            return Ok(None);
        }
        let (mut file, deadline) = (NodeFile::open(home, node)?, Instant::now() + LOCK_TIME);
        while !file.try_lock()? {
            ensure!(Instant::now() < deadline, "node {node} is still in use");
            std::thread::sleep(LOOK_EVERY);
        }
        program.await_orphans(node)?;
        file.rescue(home, doors)?;
        let Some((player, score)) = ranked else {
            return Ok(None);
        };
        // A score that an earlier caller left must not pass for this player's.
        match fs::remove_dir_all(home.node_folder(node)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            outcome => outcome.context("cannot empty the node's folder")?,
        }
        let entry = Entry::new(&player, &program.name, Change::default().score(score));
        // A full disk need not close the door, since a claim matters only if doorsrv dies.
        file.file.write_all(&serde_json::to_vec(&entry)?).ok();
        Ok(Some(Self(file)))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.file.set_len(0).ok();
    }
}

/// Puts aside the score of each visit whose doorsrv has died, once its door has ended too.
pub(super) fn rescue_all(home: &Home, doors: &Doors) {
    let files = fs::read_dir(home.join(FOLDER)).into_iter().flatten();
    let nodes = files.filter_map(|file| file.ok()?.file_name().to_str()?.parse().ok());
    for node in nodes.filter(|&node| is_claimed(home, node)) {
        let rescue = || {
            let file = NodeFile::open(home, node)?;
            if file.try_lock()? && !external::has_orphan(&home.join("run"), node) {
                file.rescue(home, doors)?;
            }
            anyhow::Ok(())
        };
        if let Err(error) = rescue() {
            tracing::warn!("cannot keep the score left on node {node}: {error:#}");
        }
    }
}

fn path(home: &Home, node: u32) -> PathBuf {
    home.join(FOLDER).join(node.to_string())
}

fn is_claimed(home: &Home, node: u32) -> bool {
    fs::metadata(path(home, node)).is_ok_and(|file| file.len() > 0)
}

/// It is emptied and never removed, so that every process locks the same file.
struct NodeFile {
    file: File,
    node: u32,
}

impl NodeFile {
    fn open(home: &Home, node: u32) -> Result<Self> {
        home.create(FOLDER)?;
        let path = path(home, node);
        let file = home::open_shared(&path);
        let file = file.with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { file, node })
    }

    fn try_lock(&self) -> io::Result<bool> {
        match self.file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Settles the claim that it holds, if any. It must be locked, and the door must have ended.
    fn rescue(&self, home: &Home, doors: &Doors) -> io::Result<()> {
        let claimed = serde_json::from_slice::<Entry>(&fs::read(path(home, self.node))?);
        if let Ok(mut entry) = claimed
            && let Ok(door) = doors.find(&entry.door)
            && let Runner::External(program) = door.runner()
            && let Some(score) = &mut entry.score
            && let Some(points) = program.read_score(&home.node_folder(self.node))
        {
            score.points = points;
            // If we die after this it is put aside again, and its token has it count once.
            folder::write(home, &[entry])?;
        }
        self.file.set_len(0)
    }
}

impl Drop for NodeFile {
    /// Closing is not enough while a child that is being started has a copy of the descriptor.
    fn drop(&mut self) {
        self.file.unlock().ok();
    }
}
