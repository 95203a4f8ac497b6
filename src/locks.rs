//! Locks that hold across processes and vanish with a crashed one.
//!
//! Each lock is one byte of a file, locked with `fcntl`. The kernel counts those for a whole
//! process and drops them all when any descriptor of the file is closed, so each file is
//! opened once, and callers within the process are kept apart in memory.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::hash::Hasher;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;

use crate::home::Home;

/// A file whose bytes are locks.
#[derive(Debug)]
pub struct LockFile(pub File);

impl LockFile {
    /// Says whether this process now has the lock.
    pub fn try_lock(&self, byte: u64) -> io::Result<bool> {
        match fcntl(
            &self.0,
            FcntlArg::F_SETLK(&request(libc::F_WRLCK as _, byte..byte + 1)),
        ) {
            Ok(_) => Ok(true),
            Err(Errno::EAGAIN | Errno::EACCES) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    pub fn unlock(&self, byte: u64) {
        fcntl(
            &self.0,
            FcntlArg::F_SETLK(&request(libc::F_UNLCK as _, byte..byte + 1)),
        )
        .ok();
    }

    /// The bytes in `range` that other processes have locked.
    pub fn held_by_others(&self, range: Range<u64>) -> Vec<u64> {
        let mut held = Vec::new();
        let mut unsearched = vec![range];
        while let Some(range) = unsearched.pop() {
            let mut lock = request(libc::F_WRLCK as _, range.clone());
            let asked = !range.is_empty() && fcntl(&self.0, FcntlArg::F_GETLK(&mut lock)).is_ok();
            if asked && lock.l_type != libc::F_UNLCK as libc::c_short && lock.l_len > 0 {
                let start = (lock.l_start as u64).max(range.start);
                let end = ((lock.l_start + lock.l_len) as u64).clamp(start + 1, range.end);
                held.extend(start..end);
                unsearched.extend([range.start..start, end..range.end]);
            }
        }
        held
    }
}

#[allow(unsafe_code)]
fn request(kind: libc::c_short, bytes: Range<u64>) -> libc::flock {
    // SAFETY: `flock` holds only integers. Its fields differ between systems.
    let mut lock: libc::flock = unsafe { std::mem::zeroed() };
    lock.l_type = kind;
    lock.l_whence = libc::SEEK_SET as _;
    lock.l_start = bytes.start as _;
    lock.l_len = (bytes.end - bytes.start) as _;
    lock
}

/// Locks by name, such as one player's Wheel round.
#[derive(Debug)]
pub struct NamedLocks {
    file: LockFile,
    /// The bytes that this process holds.
    held: Mutex<HashSet<u64>>,
}

/// Released when dropped.
#[derive(Debug)]
pub struct NamedLock(Arc<NamedLocks>, u64);

impl NamedLocks {
    /// Open them once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            file: LockFile(home.run_file("players.lock")?),
            held: Mutex::default(),
        }))
    }

    /// One of the `count` places in a door that limits its callers, if any is free.
    pub fn take_place(self: &Arc<Self>, door: &str, count: u32) -> Option<NamedLock> {
        (0..count).find_map(|place| self.try_lock(&format!("external/{door}/{place}")).ok()?)
    }

    /// `None` if any call in any process has it.
    pub fn try_lock(self: &Arc<Self>, name: &str) -> io::Result<Option<NamedLock>> {
        // Every release must hash alike, since they may run side by side.
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(name.as_bytes());
        let byte = hasher.finish() >> 2;
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = !held.contains(&byte) && self.file.try_lock(byte)? && held.insert(byte);
        Ok(taken.then(|| NamedLock(self.clone(), byte)))
    }
}

impl Drop for NamedLock {
    fn drop(&mut self) {
        let mut held = self.0.held.lock().unwrap_or_else(PoisonError::into_inner);
        self.0.file.unlock(self.1);
        held.remove(&self.1);
    }
}

/// Waits up to a minute for a lock on a whole file, such as [`File::try_lock`].
pub fn wait_for(try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    for _ in 0..6000 {
        match try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            outcome => return Ok(outcome?),
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}
