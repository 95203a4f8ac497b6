//! The home folder, and files that the daemon, cron and a BBS share through one group.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::ops::Deref;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::unistd::{AccessFlags, User, access, getuid};

use crate::{crash_test, temporary};

/// Holds each [node's folder](Home::node_folder).
pub const NODE_FOLDERS: &str = "run/doors";
/// Where the system package keeps its state.
const SYSTEM_HOME: &str = "/var/lib/doorsrv";
/// Group-writable, and new files take the folder's group.
const FOLDER_MODE: u32 = 0o2775;
/// The shortest limit on a socket's path among the Unixes.
const MAX_SOCKET_PATH: usize = 103;

/// Who may read a new file. Its owner and its group may write it.
#[derive(Clone, Copy)]
pub enum Readers {
    Group = 0o660,
    Everyone = 0o664,
}

/// An absolute path, so nothing depends on the working directory.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// The given folder, else the system package's, else the user's data folder.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let path = match given {
            Some(path) => path.to_owned(),
            None if access(SYSTEM_HOME, AccessFlags::W_OK).is_ok() => SYSTEM_HOME.into(),
            None => user_data()
                .context("cannot find this user's home folder; name one with --home")?
                .join("doorsrv"),
        };
        let absolute = std::path::absolute(&path);
        Ok(Self(absolute.with_context(|| {
            format!("cannot use {path:?} as the home")
        })?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A path under the home. An absolute one stays as it is.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    pub fn config_file(&self) -> PathBuf {
        any_case(&self.join("config"), "doorsrv.toml")
    }

    pub fn nodes_folder(&self) -> PathBuf {
        self.join("config/nodes")
    }

    pub fn database(&self) -> PathBuf {
        self.join("doorsrv.db")
    }

    pub fn door_folder(&self, door: &str) -> PathBuf {
        self.join("doors").join(door)
    }

    /// Makes a folder under the home, and each one on the way to it, open to the group.
    pub fn create(&self, folder: &str) -> Result<PathBuf> {
        let mut path = self.0.clone();
        for part in std::iter::once("").chain(folder.split('/')) {
            path.push(part);
            create_folder(&path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(path)
    }

    /// Where a hosted door finds its drop file and leaves its score.
    pub fn node_folder(&self, node: u32) -> PathBuf {
        self.join(NODE_FOLDERS).join(node.to_string())
    }

    /// A path to a socket in one of the home's folders that is short enough to bind or connect to.
    pub fn socket(&self, folder: &str, name: &str) -> io::Result<SocketPath> {
        let path = self.join(folder).join(name);
        if path.as_os_str().len() <= MAX_SOCKET_PATH {
            return Ok(SocketPath {
                path,
                _folder: None,
            });
        }
        let folder = File::open(self.join(folder))?;
        Ok(SocketPath {
            path: format!("/proc/self/fd/{}/{name}", folder.as_raw_fd()).into(),
            _folder: Some(folder),
        })
    }

    /// Opens a file in the run folder, making it if need be. Nothing in that folder matters
    /// once every process has ended in good order.
    pub fn run_file(&self, name: &str) -> Result<File> {
        let path = self.create("run")?.join(name);
        open_shared(&path).with_context(|| format!("cannot open {}", path.display()))
    }
}

/// A path that may lead through an open folder, and so holds only as long as this does.
pub struct SocketPath {
    path: PathBuf,
    _folder: Option<File>,
}

impl Deref for SocketPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

fn user_data() -> Option<PathBuf> {
    let variable = |name| {
        std::env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    variable("XDG_DATA_HOME").or_else(|| {
        let home = variable("HOME").or_else(|| Some(User::from_uid(getuid()).ok()??.dir))?;
        Some(home.join(".local/share"))
    })
}

/// The file in `folder` that is called `name` in any letter case, or else that very name.
pub fn any_case(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let matching = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    matching.map(|entry| entry.path()).min().unwrap_or(exact)
}

/// Reads an ordinary file of at most `limit` bytes.
pub fn read_bounded(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    text::read_bounded(File::open(path)?, limit)
}

/// Makes a folder that is open to the group, and ordinary ones above it.
pub fn create_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(path)?;
    let folder = File::open(path)?;
    take_folders_owner(&folder, path);
    // Some file systems have no modes, and another user may have just made the folder.
    folder
        .set_permissions(Permissions::from_mode(FOLDER_MODE))
        .ok();
    Ok(())
}

/// Opens a file for reading and writing. A new one is open to the group and to nobody else.
pub fn open_shared(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).mode(Readers::Group as u32);
    match options.clone().create_new(true).open(path) {
        Ok(file) => {
            share(&file, path);
            Ok(file)
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => options.open(path),
        Err(error) => Err(error),
    }
}

/// Opens a file that we have made, for `path`, to the group and to nobody else.
pub fn share(file: &File, path: &Path) {
    file.set_permissions(Permissions::from_mode(Readers::Group as u32))
        .ok();
    take_folders_owner(file, path);
}

/// The same for a socket, which cannot be opened. It has its folder's group already.
pub fn share_socket(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(Readers::Group as u32))
}

/// Replaces a file so that a reader sees all of the old one or all of the new. A file that
/// exists keeps its mode.
pub fn write_atomically(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<()> {
    // Through a link, it is the file at the far end that is meant.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    create_folder(folder)?;
    let mut file = temporary::create_in(folder)?;
    let mode = fs::metadata(path).map_or(readers as u32, |old| old.mode());
    file.as_file()
        .set_permissions(Permissions::from_mode(mode))
        .ok();
    take_folders_owner(file.as_file(), path);
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    crash_test::point("before renaming");
    file.persist(path)?;
    // Not every file system can sync a folder.
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// What we make must not lock out those whose folder it is: its owner, if we are root as under
/// sudo, and its group, if that may write there.
fn take_folders_owner(file: &File, path: &Path) {
    if let Some(Ok(folder)) = path.parent().map(fs::metadata) {
        let is_root = getuid().is_root();
        let group = (is_root || folder.mode() & 0o020 != 0).then_some(folder.gid());
        std::os::unix::fs::fchown(file, is_root.then_some(folder.uid()), group).ok();
    }
}
