//! A seccomp filter for the ways to another's files that Landlock leaves open.
//!
//! Before Linux 7.1 Landlock lets a door connect to any Unix socket, such as the daemon's console,
//! and before 6.2 empty any file. No version guards a file's mode or owner.
//!
//! The filter is written out here because many doors are 32-bit, and the crates that build filters
//! know one set of system calls at a time.

use std::io;

use nix::errno::Errno;
use nix::libc::{self, c_ulong, sock_filter};

/// Where the kernel puts each fact about a call. An argument's low half comes first.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;
/// x32 programs use the numbers of x86-64 with this bit set.
const X32: u32 = 0x4000_0000;
/// The first argument with which `socketcall` makes a socket.
const MAKE_SOCKET: u32 = 1;

/// One processor's numbers for the calls that matter.
struct Calls {
    architectures: &'static [u32],
    socket: u32,
    /// It keeps the kind of socket in memory, which a filter cannot read.
    socketcall: Option<u32>,
    /// The forms of `chmod`, `chown`, `setxattr` and `removexattr` that take a path.
    attributes: &'static [u32],
    truncate: &'static [u32],
    /// The forms of `open`, each with the place of its flags.
    open: &'static [(u32, u32)],
}

const X86_64: Calls = Calls {
    architectures: &[0xc000_003e],
    socket: 41,
    socketcall: None,
    attributes: &[90, 92, 94, 188, 189, 197, 198, 260, 268],
    truncate: &[76],
    open: &[(2, 1), (257, 2)],
};
const X86: Calls = Calls {
    architectures: &[0x4000_0003],
    socket: 359,
    socketcall: Some(102),
    attributes: &[15, 16, 182, 198, 212, 226, 227, 235, 236, 298, 306],
    truncate: &[92, 193],
    open: &[(5, 1), (295, 2)],
};
const ARM: Calls = Calls {
    architectures: &[0x4000_0028],
    socket: 281,
    socketcall: None,
    attributes: &[15, 16, 182, 198, 212, 226, 227, 235, 236, 325, 333],
    truncate: &[92, 193],
    open: &[(5, 1), (322, 2)],
};
const ARM64_AND_RISCV64: Calls = Calls {
    architectures: &[0xc000_00b7, 0xc000_00f3],
    socket: 198,
    socketcall: None,
    attributes: &[5, 6, 14, 15, 53, 54],
    truncate: &[45],
    open: &[(56, 2)],
};
/// Calls that do the same things by other means, and that programs can do without: `io_uring_setup`,
/// `fchmodat2`, `setxattrat`, `removexattrat` and `file_setattr`. All processors number them alike.
const NEWER_CALLS: [u32; 5] = [425, 452, 463, 466, 469];
/// It keeps its flags in memory.
const OPENAT2: u32 = 437;

/// Why this system cannot run the filter, and the fix.
#[allow(unsafe_code)]
pub(super) fn obstacle() -> Option<String> {
    let processor = std::env::consts::ARCH;
    let is_known = ["x86_64", "x86", "arm", "aarch64", "riscv64"].contains(&processor);
    if !is_known || cfg!(target_endian = "big") {
        return Some(format!("no door can be confined on {processor}"));
    }
    let (mode, none): (c_ulong, c_ulong) = (libc::SECCOMP_MODE_FILTER.into(), 0);
    // SAFETY: the kernel installs nothing from a null pointer. It faults only if it takes filters.
    let tried = Errno::result(unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, none) });
    (tried != Err(Errno::EFAULT))
        .then(|| "this kernel has no seccomp filters; use one that is built with them".into())
}

/// A program for the kernel to run on each system call.
pub(super) struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new(guards_truncation: bool) -> Self {
        let mut program = vec![load(ARCHITECTURE)];
        for calls in [X86_64, X86, ARM, ARM64_AND_RISCV64] {
            for &architecture in calls.architectures {
                program.extend(when(architecture, &calls.rules(guards_truncation)));
            }
        }
        program.push(fail(libc::ENOSYS));
        Self(program)
    }

    /// Puts it on this thread for good. The thread must have given up new privileges.
    #[allow(unsafe_code)]
    pub fn install(&self) -> io::Result<()> {
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_ptr().cast_mut(),
        };
        let mode = c_ulong::from(libc::SECCOMP_MODE_FILTER);
        // SAFETY: the kernel only copies the program, which outlives the call.
        Errno::result(unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) })?;
        Ok(())
    }
}

impl Calls {
    fn rules(&self, guards_truncation: bool) -> Vec<sock_filter> {
        let (denied, absent) = ([fail(libc::EACCES)], [fail(libc::ENOSYS)]);
        // Programs that copy a file also copy its mode, and give up if that fails.
        let ignored = [fail(0)];
        let mut rules = vec![load(NUMBER), keep_bits(!X32)];
        let mut add = |numbers: &[u32], action: &[sock_filter]| {
            rules.extend(numbers.iter().flat_map(|&number| when(number, action)));
        };
        add(&[self.socket], &deny_if(0, !0, &[libc::AF_UNIX as u32]));
        add(self.socketcall.as_slice(), &deny_if(0, !0, &[MAKE_SOCKET]));
        add(self.attributes, &ignored);
        add(&NEWER_CALLS, &absent);
        if guards_truncation {
            add(self.truncate, &denied);
            add(&[OPENAT2], &absent);
            // Landlock sees these two modes as no more than reading, yet both empty the file.
            let (truncate, mode) = (libc::O_TRUNC as u32, (libc::O_WRONLY | libc::O_RDWR) as u32);
            for &(number, flags) in self.open {
                let values = [truncate, truncate | mode];
                add(&[number], &deny_if(flags, truncate | mode, &values));
            }
        }
        rules.push(allow());
        rules
    }
}

/// Denies the call if these bits of an argument have one of `values`, and otherwise allows it.
fn deny_if(argument: u32, bits: u32, values: &[u32]) -> Vec<sock_filter> {
    let mut steps = vec![load(ARGUMENTS + 8 * argument), keep_bits(bits)];
    let denied = [fail(libc::EACCES)];
    steps.extend(values.iter().flat_map(|&value| when(value, &denied)));
    steps.push(allow());
    steps
}

/// Runs `steps`, which end in a verdict, if what was last loaded is `value`.
fn when(value: u32, steps: &[sock_filter]) -> Vec<sock_filter> {
    let test = sock_filter {
        jf: u8::try_from(steps.len()).expect("a processor has fewer than 256 steps"),
        ..step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value)
    };
    [&[test], steps].concat()
}

fn load(offset: u32) -> sock_filter {
    step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn keep_bits(bits: u32) -> sock_filter {
    step(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, bits)
}

fn allow() -> sock_filter {
    step(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ALLOW)
}

/// The call is not made. With 0 for the error, it seems to have worked.
fn fail(error: i32) -> sock_filter {
    let verdict = libc::SECCOMP_RET_ERRNO | error.cast_unsigned();
    step(libc::BPF_RET | libc::BPF_K, verdict)
}

fn step(code: u32, k: u32) -> sock_filter {
    let (code, jt, jf) = (code as u16, 0, 0);
    sock_filter { code, jt, jf, k }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File, Permissions};
    use std::io::ErrorKind::PermissionDenied;
    use std::net::TcpListener;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    use std::os::unix::net::{UnixListener, UnixStream};
    use std::path::Path;

    use super::*;

    /// Runs `test` on a thread of its own, under the filter alone, with a file that holds "kept".
    fn filtered(guards_truncation: bool, test: fn(&Path)) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        fs::write(&file, "kept").unwrap();
        let thread = std::thread::spawn(move || {
            nix::sys::prctl::set_no_new_privs().unwrap();
            Filter::new(guards_truncation).install().unwrap();
            test(&file);
        });
        thread.join().unwrap();
    }

    #[test]
    fn only_unix_sockets_with_an_address_are_refused() {
        filtered(false, |file| {
            let refused = UnixListener::bind(file.with_extension("socket"));
            assert_eq!(refused.unwrap_err().kind(), PermissionDenied);
            UnixStream::pair().unwrap();
            TcpListener::bind("127.0.0.1:0").unwrap();
        });
    }

    #[test]
    fn a_mode_is_changed_only_through_an_open_file() {
        filtered(false, |file| {
            let mode = || file.metadata().unwrap().permissions().mode() & 0o777;
            let opened = File::open(file).unwrap();
            (opened.set_permissions(Permissions::from_mode(0o600))).unwrap();
            fs::set_permissions(file, Permissions::from_mode(0o777)).unwrap();
            assert_eq!(mode(), 0o600);
        });
    }

    #[test]
    fn for_an_old_landlock_a_file_is_emptied_only_by_opening_it_to_write() {
        filtered(true, |file| {
            assert_eq!(nix::unistd::truncate(file, 0), Err(Errno::EACCES));
            let mut reading = File::options();
            let opened = reading.read(true).custom_flags(libc::O_TRUNC).open(file);
            assert_eq!(opened.unwrap_err().kind(), PermissionDenied);
            assert_eq!(fs::read_to_string(file).unwrap(), "kept");
            File::create(file).unwrap();
            assert_eq!(fs::read_to_string(file).unwrap(), "");
        });
    }
}
