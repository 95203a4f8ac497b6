//! Having Linux hold a door, and all that it starts, to its grants.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, OFlag, OpenHow, ResolveFlag, openat2};
use nix::libc::{self, c_long};

use super::filter::{self, Filter};
use super::{Grant, Right};
use crate::failure::about;
use crate::placeholders;

/// The newest version of Landlock that we ask anything of. An older kernel does what it can.
const NEWEST: ABI = ABI::V9;
/// The first version that keeps a door from emptying a file that it cannot write.
const GUARDS_TRUNCATION: c_long = 3;
const ASK_VERSION: c_long = 1;

/// Why this system cannot confine a door, and the fix.
pub(super) fn obstacle() -> Option<String> {
    let why = match version() {
        Ok(_) => return filter::obstacle(),
        Err(Errno::ENOSYS) => "this kernel has no Landlock; use Linux 5.13 or later, built with it",
        Err(Errno::EOPNOTSUPP) => "Landlock is switched off; add it to the kernel's lsm= setting",
        Err(_) => "a service manager or container forbids the landlock_* system calls; allow them",
    };
    Some(why.into())
}

#[allow(unsafe_code)]
fn version() -> nix::Result<c_long> {
    let none: c_long = 0;
    // SAFETY: with this flag and no attributes, the call touches no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, none, none, ASK_VERSION) };
    Errno::result(version)
}

/// Has `command` confine itself before its program is loaded, and fail to start if it cannot.
#[allow(unsafe_code)]
pub(super) fn enforce(grants: &[Grant], command: &mut Command) -> io::Result<()> {
    let filter = Filter::new(version()? < GUARDS_TRUNCATION);
    // By then the door's socket has replaced whatever had its number.
    let rules = rustix::io::fcntl_dupfd_cloexec(ruleset(grants)?, placeholders::SOCKET + 1)?;
    let in_child = move || {
        nix::sys::prctl::set_no_new_privs()?;
        drop_capabilities()?;
        let (rules, flags): (c_long, c_long) = (rules.as_raw_fd().into(), 0);
        // SAFETY: the call takes a descriptor that we own, and touches no memory.
        Errno::result(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules, flags) })?;
        filter.install()
    };
    // SAFETY: between fork and exec the closure makes only system calls. It neither allocates nor
    // takes a lock.
    unsafe { command.pre_exec(in_child) };
    Ok(())
}

fn ruleset(grants: &[Grant]) -> io::Result<OwnedFd> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))
        .and_then(|ruleset| ruleset.scope(Scope::from_all(NEWEST)))
        .and_then(Ruleset::create)
        .map_err(io::Error::other)?;
    // The path was judged with no link in it, and must still have none.
    let how = OpenHow::new()
        .flags(OFlag::O_PATH | OFlag::O_CLOEXEC)
        .resolve(ResolveFlag::RESOLVE_NO_SYMLINKS);
    for Grant { path, right } in grants {
        let file = match openat2(AT_FDCWD, path, how) {
            Ok(file) => file,
            Err(Errno::ENOENT | Errno::EACCES | Errno::ENOTDIR | Errno::ELOOP) => continue,
            Err(error) => return Err(about(path.display())(error.into())),
        };
        let rule = PathBeneath::new(file, access(*right));
        ruleset = ruleset.add_rule(rule).map_err(io::Error::other)?;
    }
    Option::from(ruleset).ok_or_else(|| io::Error::other("Landlock is not available"))
}

fn access(right: Right) -> BitFlags<AccessFs> {
    match right {
        Right::Read => AccessFs::from_read(NEWEST),
        // A device file of its own making would give it the whole disk. With a link in place of a
        // bulletin, it could have the daemon overwrite the database.
        Right::Write => {
            let never = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSym;
            AccessFs::from_all(NEWEST) & !never
        }
        Right::Device => {
            AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev
        }
    }
}

/// Root's powers reach past any rule about files. It keeps only that of ignoring a file's mode,
/// without which `sudo doorsrv` could not use the folder of a door that another user owns.
#[allow(unsafe_code)]
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    let mut header = [VERSION_3, 0];
    // The effective, permitted and inheritable sets: their low halves, then their high ones.
    let mut sets = [0_u32; 6];
    // SAFETY: the arrays have the layout that this version of the call reads and writes.
    let got = unsafe { libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr()) };
    Errno::result(got)?;
    let kept = [sets[0] & DAC_OVERRIDE, sets[1] & DAC_OVERRIDE, 0, 0, 0, 0];
    // SAFETY: likewise.
    Errno::result(unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), kept.as_ptr()) })?;
    Ok(())
}
