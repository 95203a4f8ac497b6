//! Locks that hold across processes and vanish with a crashed one.
//!
//! Each lock is one byte of a file, locked with `fcntl`. The kernel counts those for a whole
//! process and drops them all when any descriptor of the file is closed, so each file is
//! opened once, and callers within the process are kept apart in memory.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::hash::Hasher;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, fcntl};
use nix::libc;
use term::{Ended, Signal, Signals};

use crate::home::Home;
use crate::inbox::{self, Order};

/// Long enough for an external door to save, or for a locked database to be given up on.
const HANDOVER_TIME: Duration = Duration::from_secs(45);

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
    home: Home,
    file: LockFile,
    /// The bytes that this process holds.
    held: Mutex<HashMap<u64, Option<Holder>>>,
}

/// A call that gives its lock up to a newer one.
#[derive(Debug)]
struct Holder {
    /// Two names may share a byte, and then neither may end the other's call.
    name: String,
    call: Signals,
}

/// Released when dropped.
#[derive(Debug)]
pub struct NamedLock(Arc<NamedLocks>, u64);

impl NamedLocks {
    /// Open them once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            home: home.clone(),
            file: LockFile(home.run_file("players.lock")?),
            held: Mutex::default(),
        }))
    }

    fn held(&self) -> MutexGuard<'_, HashMap<u64, Option<Holder>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The lowest free one of a door's `count` places, and its number from 1.
    pub fn take_place(self: &Arc<Self>, door: &str, count: u32) -> Option<(u32, NamedLock)> {
        let take = |place| self.try_lock(&format!("external/{door}/{place}")).ok()?;
        (0..count).find_map(|place| Some((place + 1, take(place)?)))
    }

    /// `None` if any call in any process has it.
    pub fn try_lock(self: &Arc<Self>, name: &str) -> io::Result<Option<NamedLock>> {
        self.try_lock_for(name, None)
    }

    /// Takes the lock for `call`. Another call that has it is told to save and end, and is waited
    /// for. `None` if it does not let go.
    pub async fn take_over(
        self: &Arc<Self>,
        name: &str,
        call: &Signals,
    ) -> io::Result<Option<NamedLock>> {
        let attempt = || self.try_lock_for(name, Some(call)).transpose();
        if let Some(lock) = attempt() {
            return lock.map(Some);
        }
        match self.holder(name) {
            Some(holder) if holder.is_same_call(call) => return Ok(None),
            Some(holder) => drop(holder.send(Signal::End(Ended::Replaced))),
            None => inbox::post(&self.home, &Order::Release(name.to_owned())),
        }
        await_handover(attempt).await.transpose()
    }

    /// The call of this process that has the lock, if any has.
    pub fn holder(&self, name: &str) -> Option<Signals> {
        let held = self.held();
        let holder = held.get(&byte_of(name))?.as_ref()?;
        (holder.name == name).then(|| holder.call.clone())
    }

    fn try_lock_for(
        self: &Arc<Self>,
        name: &str,
        call: Option<&Signals>,
    ) -> io::Result<Option<NamedLock>> {
        let (byte, mut held) = (byte_of(name), self.held());
        if held.contains_key(&byte) || !self.file.try_lock(byte)? {
            return Ok(None);
        }
        let name = name.to_owned();
        held.insert(byte, call.cloned().map(|call| Holder { name, call }));
        Ok(Some(NamedLock(self.clone(), byte)))
    }
}

/// Every build must choose alike, since they may run side by side, and on 32-bit systems an
/// offset has only 31 bits.
fn byte_of(name: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() % i32::MAX as u64
}

impl Drop for NamedLock {
    fn drop(&mut self) {
        let mut held = self.0.held();
        self.0.file.unlock(self.1);
        held.remove(&self.1);
    }
}

/// Tries again and again to take what an older call has been told to give up.
pub async fn await_handover<T>(mut take: impl FnMut() -> Option<T>) -> Option<T> {
    let trying = async {
        loop {
            match take() {
                Some(taken) => return taken,
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    tokio::time::timeout(HANDOVER_TIME, trying).await.ok()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_lock_ends_at_an_offset_that_a_32_bit_system_can_name() {
        let bytes = (0..1000).map(|player| byte_of(&format!("player/{player}/wheel/round")));
        let bytes: std::collections::HashSet<u64> = bytes.collect();
        assert_eq!(bytes.len(), 1000);
        assert!(bytes.iter().all(|byte| i32::try_from(byte + 1).is_ok()));
    }
}
