//! Which paths a confined door may use, and how.

use std::fs;
use std::path::{Path, PathBuf};

use super::off_limits::{Resolved, real};
use crate::Program;

/// Programs, libraries and their data. `/opt` is left out, since BBSes keep their users there.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store";
/// What libraries read of the machine. The rest of `/etc` may hold secrets, and the rest of
/// `/proc` shows other doors' arguments.
const SYSTEM_SETTINGS: &str = "\
    /etc/ld.so.cache /etc/ld.so.preload /etc/ld.so.conf /etc/ld.so.conf.d \
    /etc/localtime /etc/timezone /etc/locale.alias /etc/os-release /etc/mime.types \
    /etc/passwd /etc/group /etc/nsswitch.conf /etc/terminfo /etc/termcap /etc/inputrc \
    /etc/hosts /etc/host.conf /etc/resolv.conf /etc/gai.conf /etc/services /etc/protocols \
    /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/fonts \
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/uptime /proc/loadavg /sys/devices/system/cpu";
/// Languages keep a part of themselves in `/etc`, under names that begin with these.
const LANGUAGES: [&str; 5] = ["python", "perl", "php", "java", "mono"];
const DEVICES: &str = "/dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty";
/// A door that is only run from one of these does not make it private.
const COMMON_FOLDERS: &str = "/usr/bin /usr/games /usr/lib /usr/share /usr/local/bin";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Right {
    /// Reading, listing and running.
    Read,
    /// The same, and making, changing and removing.
    Write,
    /// Reading, writing and controlling a device.
    Device,
}

/// A right over a file, or over all that is in a folder.
#[derive(Debug)]
pub(super) struct Grant {
    /// It holds no link.
    pub path: PathBuf,
    pub right: Right,
}

impl Grant {
    pub fn new(path: &Path, right: Right) -> Self {
        let path = real(path);
        Self { path, right }
    }
}

/// All that a door gets in every run, and the settings that ask for too much.
#[derive(Default)]
pub(super) struct Reach {
    pub grants: Vec<Grant>,
    pub problems: Vec<(&'static str, String)>,
}

impl Reach {
    pub fn of(program: &Program) -> Self {
        let limits = Limits::of(program);
        let mut reach = Self::default();
        for path in system_paths().map(|path| real(&path)) {
            if !limits.board.is_private(&path) {
                reach.read_around(path, &limits.hidden);
            }
        }
        let devices = paths(DEVICES).map(|path| Grant::new(path, Right::Device));
        reach.grants.extend(devices);

        let folder = Grant::new(&program.folder, Right::Write);
        reach.add("folder", folder, &limits);
        for (key, listed, right) in program.confinement.lists() {
            for path in listed {
                if path.exists() {
                    reach.add(key, Grant::new(path, right), &limits);
                } else {
                    let fault = format!("{} does not exist; make it, or remove it", path.display());
                    reach.problems.push((key, fault));
                }
            }
        }
        reach
    }

    /// `path` holds no link.
    pub fn covers(&self, path: &Path) -> bool {
        let mut grants = self.grants.iter();
        grants.any(|grant| path.starts_with(&grant.path))
    }

    fn add(&mut self, key: &'static str, grant: Grant, limits: &Limits) {
        let fault = match grant.right {
            Right::Read => limits.board.fault_in_reading(&grant.path),
            _ => limits.fault_in_writing(&grant.path),
        };
        match (fault, grant.right) {
            (Some(fault), _) => self.problems.push((key, fault)),
            (None, Right::Read) => self.read_around(grant.path, &limits.hidden),
            (None, _) => self.grants.push(grant),
        }
    }

    /// Grants `path`, less whatever is `hidden` in it. Landlock can only allow, so a folder that
    /// has something to hide is granted entry by entry.
    fn read_around(&mut self, path: PathBuf, hidden: &[PathBuf]) {
        if !hidden.iter().any(|it| is_inside(it, &path)) {
            let right = Right::Read;
            return self.grants.push(Grant { path, right });
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            // What a link leads to is judged where it really is.
            let is_link = entry.file_type().map_or(true, |kind| kind.is_symlink());
            if !is_link && !hidden.contains(&entry.path()) {
                self.read_around(entry.path(), hidden);
            }
        }
    }
}

/// What one door is kept from. No path holds a link.
struct Limits {
    board: Resolved,
    other_doors: Vec<PathBuf>,
    /// All that is left out of a readable folder.
    hidden: Vec<PathBuf>,
}

impl Limits {
    fn of(program: &Program) -> Self {
        let confinement = &program.confinement;
        let board = confinement.off_limits.resolve();
        let writable = [&program.folder].into_iter().chain(&confinement.writable);
        let writable: Vec<_> = writable.map(|path| real(path)).collect();
        let is_common = |folder: &Path| paths(COMMON_FOLDERS).any(|it| it.starts_with(folder));
        let other_doors: Vec<_> = (confinement.off_limits.door_folders.iter())
            .map(|folder| real(folder))
            .filter(|folder| !writable.contains(folder) && !is_common(folder))
            .collect();
        let hidden = board.home.iter().chain(&board.private).chain(&other_doors);
        Self {
            hidden: hidden.cloned().collect(),
            board,
            other_doors,
        }
    }

    fn fault_in_writing(&self, path: &Path) -> Option<String> {
        self.board.fault_in_writing(path).or_else(|| {
            let other = self.other_doors.iter().find(|it| is_inside(it, path))?;
            Some(format!(
                "{} contains another door's folder, {}; move that, or list it in writable",
                path.display(),
                other.display()
            ))
        })
    }
}

/// Whether `path` is in one of the places that the door is given, leaving aside what they hide.
pub(super) fn is_offered(program: &Program, path: &Path) -> bool {
    let (path, confinement) = (real(path), &program.confinement);
    let listed = confinement.readable.iter().chain(&confinement.writable);
    let own = listed.chain([&program.folder]).map(PathBuf::as_path);
    (paths(SYSTEM).chain(own)).any(|place| path.starts_with(real(place)))
}

fn system_paths() -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    let languages = entries.filter(|entry| {
        let name = entry.file_name();
        (LANGUAGES.iter()).any(|language| name.to_string_lossy().starts_with(language))
    });
    let listed = paths(SYSTEM).chain(paths(SYSTEM_SETTINGS));
    (listed.map(Path::to_owned)).chain(languages.map(|entry| entry.path()))
}

fn paths(list: &str) -> impl Iterator<Item = &Path> {
    list.split(' ').map(Path::new)
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::OffLimits;

    #[test]
    fn a_home_or_another_door_in_a_system_folder_is_left_out_of_it() {
        let mut program = Program::new("cave", Vec::new(), "/srv/cave".into());
        program.confinement.off_limits = Arc::new(OffLimits {
            home: Some("/usr/local".into()),
            door_folders: vec!["/usr/share/doc".into(), "/usr/bin".into()],
            ..OffLimits::default()
        });
        let reach = Reach::of(&program);
        let covers = |path| reach.covers(Path::new(path));
        assert!(covers("/usr/bin/env") && covers("/usr/lib/any"));
        assert!(!covers("/usr/local/doorsrv.db") && !covers("/usr/share/doc/any"));
        assert!(!covers("/etc/shadow") && !covers("/tmp/any") && !covers("/proc/1/cmdline"));
    }
}
