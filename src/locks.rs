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
use crate::ids::PlayerId;
use crate::inbox::{self, Order};

/// Long enough for a DOS door to save and clean up, unless the sysop has given it longer.
const HANDOVER_TIME: Duration = Duration::from_secs(75);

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
    /// The newest of this process's calls that waits for each lock.
    waiting: Mutex<HashMap<String, Signals>>,
}

/// A call that gives its lock up to a newer one.
#[derive(Debug)]
struct Holder {
    /// Two names may share a byte, and then neither may end the other's call.
    name: String,
    call: Signals,
}

/// Takes a call off the waiting list when dropped.
struct Waiter<'a>(&'a NamedLocks, &'a str, &'a Signals);

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let Self(locks, name, call) = &*self;
        let mut waiting = locks.waiting();
        if waiting
            .get(*name)
            .is_some_and(|newest| newest.is_same_call(call))
        {
            waiting.remove(*name);
        }
    }
}

/// Released when dropped.
#[derive(Debug)]
pub struct NamedLock(Arc<NamedLocks>, u64);

impl NamedLocks {
    /// Open them once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Arc<Self>> {
        Self::in_file(home, "players.lock")
    }

    fn in_file(home: &Home, file: &str) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            home: home.clone(),
            file: LockFile(home.run_file(file)?),
            held: Mutex::default(),
            waiting: Mutex::default(),
        }))
    }

    fn held(&self) -> MutexGuard<'_, HashMap<u64, Option<Holder>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<String, Signals>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The lowest free one of a door's `count` slots, and its number from 1.
    pub fn take_slot(self: &Arc<Self>, door: &str, count: u32) -> Option<(u32, NamedLock)> {
        let take = |slot| self.try_lock(&format!("external/{door}/{slot}")).ok()?;
        (0..count).find_map(|slot| Some((slot + 1, take(slot)?)))
    }

    /// `None` if any call in any process has it.
    pub fn try_lock(self: &Arc<Self>, name: &str) -> io::Result<Option<NamedLock>> {
        self.try_lock_for(name, None)
    }

    /// Whether anything in any process has it. Unlike trying it, this keeps nobody from taking it.
    pub fn is_held(&self, name: &str) -> bool {
        let byte = byte_of(name);
        self.held().contains_key(&byte) || !self.file.held_by_others(byte..byte + 1).is_empty()
    }

    /// Takes the lock for `call`. Older calls that have it or wait for it are told to save and end.
    /// `None` if one does not let go, or if `call` is itself told to end.
    pub async fn take_over(
        self: &Arc<Self>,
        name: &str,
        call: &Signals,
    ) -> io::Result<Option<NamedLock>> {
        let attempt = || self.try_lock_for(name, Some(call)).transpose();
        if call.is_ending() {
            return Ok(None);
        }
        if self
            .holder(name)
            .is_some_and(|holder| holder.is_same_call(call))
        {
            return Ok(None);
        }
        let older = self.waiting().insert(name.to_owned(), call.clone());
        let _waiter = Waiter(self, name, call);
        replace(older);
        if let Some(lock) = attempt() {
            return lock.map(Some);
        }
        replace(self.holder(name));
        inbox::post(&self.home, &Order::Release(name.to_owned()));
        await_handover(call, attempt).await.transpose()
    }

    /// Ends the calls of this process that have the lock or wait for it.
    pub fn release(&self, name: &str) {
        replace(self.waiting().remove(name));
        replace(self.holder(name));
    }

    fn holder(&self, name: &str) -> Option<Signals> {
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

/// One lock for each player, held by the process that counts the player's daily time. Thousands may
/// be held at once, and Linux walks a file's list of locks for each change, so they are spread over
/// several files.
#[derive(Clone, Debug)]
pub struct TimeLocks(Arc<[Arc<NamedLocks>]>);

impl TimeLocks {
    /// Every release must put a player in the same file, since two may run side by side.
    const FILES: u64 = 16;

    /// Open them once in a process.
    pub fn open(home: &Home) -> anyhow::Result<Self> {
        home.create("run/time")?;
        let open = |number| NamedLocks::in_file(home, &format!("time/{number}.lock"));
        Ok(Self((0..Self::FILES).map(open).collect::<Result<_, _>>()?))
    }

    /// `None` if any process has it.
    pub fn try_lock(&self, player: PlayerId) -> io::Result<Option<NamedLock>> {
        let file = player.0.unsigned_abs() % Self::FILES;
        self.0[file as usize].try_lock(&player.0.to_string())
    }
}

fn replace(older: Option<Signals>) {
    if let Some(call) = older {
        call.send(Signal::End(Ended::Replaced));
    }
}

/// Every release must choose alike, since two may run side by side.
fn byte_of(name: &str) -> u64 {
    byte_below(libc::off_t::MAX as u64, name)
}

/// On some 32-bit systems an offset has only 31 bits.
fn byte_below(end: u64, name: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    (hasher.finish() >> 2) % end
}

impl Drop for NamedLock {
    fn drop(&mut self) {
        let mut held = self.0.held();
        self.0.file.unlock(self.1);
        held.remove(&self.1);
    }
}

/// Tries again and again to take what an older call has been told to give up, unless `call` is
/// told to end meanwhile.
pub async fn await_handover<T>(call: &Signals, mut take: impl FnMut() -> Option<T>) -> Option<T> {
    let trying = async {
        while !call.is_ending() {
            match take() {
                Some(taken) => return Some(taken),
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
        None
    };
    tokio::time::timeout(HANDOVER_TIME, trying).await.ok()?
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
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn every_lock_ends_at_an_offset_that_a_32_bit_system_can_name() {
        let bytes = (0..1000)
            .map(|player| byte_below(i32::MAX as u64, &format!("player/{player}/wheel/round")));
        let bytes: std::collections::HashSet<u64> = bytes.collect();
        assert_eq!(bytes.len(), 1000);
        assert!(bytes.iter().all(|byte| i32::try_from(byte + 1).is_ok()));
    }

    #[test]
    fn a_lock_is_where_the_first_release_has_it() {
        // FNV-1a of "a", less its last two bits.
        assert_eq!(byte_below(i64::MAX as u64, "a"), 0xaf63_dc4c_8601_ec8c >> 2);
    }

    #[test]
    fn each_player_has_one_lock_and_no_file_has_more_than_its_share() {
        let folder = tempfile::tempdir().unwrap();
        let locks = TimeLocks::open(&Home::find(Some(folder.path())).unwrap()).unwrap();
        let take = |player| locks.try_lock(PlayerId(player)).unwrap();
        let held = Vec::from_iter((1..=160).map(|player| take(player).unwrap()));
        assert!(locks.0.iter().all(|file| file.held().len() == 10));
        assert!(locks.0[1].held().contains_key(&byte_of("17")));
        for (number, locks) in locks.0.iter().enumerate() {
            let path = folder.path().join(format!("run/time/{number}.lock"));
            let (named, opened) = (path.metadata().unwrap(), locks.file.0.metadata().unwrap());
            assert_eq!(named.ino(), opened.ino());
        }
        assert!((1..=160).all(|player| take(player).is_none()));
        drop(held);
        assert!((1..=160).all(|player| take(player).is_some()));
    }

    #[tokio::test(start_paused = true)]
    async fn of_three_calls_the_newest_gets_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let locks = NamedLocks::open(&Home::find(Some(folder.path())).unwrap()).unwrap();
        let sessions = [(); 3].map(|()| kit::testing::TestCaller::connect(term::Look::ANSI));
        let calls = sessions.each_ref().map(|(_, session)| session.signals());
        let held = locks.take_over("round", &calls[0]).await.unwrap();
        let (middle, newest, ()) = tokio::join!(
            biased;
            locks.take_over("round", &calls[1]),
            locks.take_over("round", &calls[2]),
            async { drop(held) },
        );
        assert!(middle.unwrap().is_none() && newest.unwrap().is_some());
        assert_eq!(calls.map(|call| call.is_ending()), [true, true, false]);
        assert!(locks.waiting().is_empty());
    }
}
