//! Drives that are host folders, and that reach nothing outside them.
//!
//! A path is walked one name at a time from the folder's own descriptor, and no step follows
//! a symbolic link. DOS sees only plain files and directories whose names it can spell.

use std::collections::BTreeMap;
use std::os::fd::OwnedFd;
use std::{fs, io};

use chrono::TimeDelta;
use nix::dir::Dir;
use nix::errno::Errno;
use nix::fcntl::{AtFlags, OFlag, RenameFlags, openat, renameat, renameat2};
use nix::libc;
use nix::sys::stat::{FileStat, Mode as Permissions, fchmod, fstat, fstatat, mkdirat};
use nix::sys::statvfs::fstatvfs;
use nix::unistd::{UnlinkatFlags, linkat, unlinkat};

use super::aliases::Aliases;
use super::share::SharedFile;
use super::zone::Zone;
use super::{
    Access, Disposition, DosError, Drive, Entry, File, FileId, Files, Mode, Name, Path, Pattern,
};

/// A FAT directory holds no more than this.
const MOST_ENTRIES: usize = 65_535;
const CONFINED: OFlag = (OFlag::O_NOFOLLOW.union(OFlag::O_CLOEXEC))
    .union(OFlag::O_NONBLOCK)
    .union(OFlag::O_NOCTTY);

/// Host folders as drives. Names match in any letter case, and new ones are in capitals.
#[derive(Default)]
pub struct Folders {
    drives: Vec<(Drive, OwnedFd)>,
    aliases: Aliases,
    zone: Zone,
}

/// Where a name is, or would be, on the host.
struct Place {
    folder: OwnedFd,
    name: String,
    found: Option<FileStat>,
}

impl Folders {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `folder` the root of `drive`.
    pub fn mount(mut self, drive: Drive, folder: impl AsRef<std::path::Path>) -> io::Result<Self> {
        let flags = OFlag::O_DIRECTORY | OFlag::O_CLOEXEC;
        let root = nix::fcntl::open(folder.as_ref(), flags, Permissions::empty())?;
        self.drives.insert(0, (drive, root));
        Ok(self)
    }

    /// Makes `path` another name for the root of `drive`, for a door whose files still say
    /// where it once was, such as `C:\BBS\DOORS\LORD`. The directories above it seem to be
    /// there too, but hold nothing else.
    pub fn alias(mut self, path: Path, drive: Drive) -> Self {
        self.aliases.add(path, drive);
        self
    }

    /// Gives files their times on a clock that is this far ahead of UTC, and not on the host's.
    /// It should be the machine's clock, or a door may take today's file for yesterday's.
    pub fn utc_offset(mut self, offset: TimeDelta) -> Self {
        self.zone = Zone(offset);
        self
    }

    fn locate<'a>(&self, path: &'a Path) -> Result<(&OwnedFd, &'a [Name]), DosError> {
        let (drive, names) = self.aliases.resolve(path);
        let root = self.drives.iter().find(|(mounted, _)| *mounted == drive);
        Ok((&root.ok_or(DosError::PathNotFound)?.1, names))
    }

    fn place(&self, path: &Path) -> Result<Place, DosError> {
        let (root, names) = self.locate(path)?;
        let (last, parents) = names.split_last().ok_or(DosError::AccessDenied)?;
        let folder = descend(root, parents)?;
        let (name, found) = match find(&folder, *last) {
            Some((name, stat)) => (name, Some(stat)),
            None => (last.to_string(), None),
        };
        Ok(Place {
            folder,
            name,
            found,
        })
    }
}

impl Place {
    fn stat(&self) -> Result<&FileStat, DosError> {
        self.found.as_ref().ok_or(DosError::FileNotFound)
    }

    fn open(&self, flags: OFlag) -> Result<fs::File, DosError> {
        let permissions = Permissions::from_bits_truncate(0o666);
        let file = openat(&self.folder, &*self.name, flags | CONFINED, permissions);
        let file = fs::File::from(file.map_err(translate)?);
        match file.metadata() {
            Ok(metadata) if metadata.is_file() => Ok(file),
            _ => Err(DosError::AccessDenied),
        }
    }

    /// Renames, but never over a file: another node may have taken the name since it was free.
    fn move_to(&self, to: &Self, is_file: bool) -> nix::Result<()> {
        let (old, new) = (&*self.name, &*to.name);
        match renameat2(
            &self.folder,
            old,
            &to.folder,
            new,
            RenameFlags::RENAME_NOREPLACE,
        ) {
            // Some file systems, such as NFS, do not have that flag.
            Err(Errno::EINVAL | Errno::ENOSYS) if is_file => {
                linkat(&self.folder, old, &to.folder, new, AtFlags::empty())?;
                unlinkat(&self.folder, old, UnlinkatFlags::NoRemoveDir)
            }
            // A directory can replace nothing but an empty directory.
            Err(Errno::EINVAL | Errno::ENOSYS) => renameat(&self.folder, old, &to.folder, new),
            outcome => outcome,
        }
    }

    /// Keeps every other handle off the file while it is deleted or renamed.
    fn seize(&self, zone: Zone) -> Result<SharedFile, DosError> {
        let (access, deny) = (Access::NONE, Access::BOTH);
        SharedFile::claim(self.open(OFlag::O_RDONLY)?, Mode { access, deny }, zone)
    }
}

impl Files for Folders {
    fn has_drive(&self, drive: Drive) -> bool {
        self.drives.iter().any(|(mounted, _)| *mounted == drive)
            || self.aliases.target(drive).is_some()
    }

    fn entry(&self, path: &Path) -> Result<Entry, DosError> {
        let name = path.name().ok_or(DosError::FileNotFound)?;
        let stat = match self.locate(path) {
            Ok((root, [])) => fstat(root).map_err(translate),
            _ => self.place(path).and_then(|place| place.stat().copied()),
        };
        match stat {
            Ok(stat) => Ok(describe(name, &stat, self.zone)),
            Err(_) if self.aliases.is_parent(path) => Ok(Entry {
                name,
                id: None,
                directory: true,
                read_only: false,
                size: 0,
                modified: self.zone.local_time(0),
            }),
            Err(_) if self.aliases.is_parent(&path.parent()) => Err(DosError::FileNotFound),
            Err(error) => Err(error),
        }
    }

    fn list(&self, directory: &Path, pattern: &Pattern) -> Result<Vec<Entry>, DosError> {
        let folder = self
            .locate(directory)
            .and_then(|(root, names)| descend(root, names));
        let found = match folder {
            Ok(folder) => scan(&folder, |name| pattern.matches(name)),
            Err(_) if self.aliases.is_parent(directory) => BTreeMap::new(),
            Err(error) => return Err(error),
        };
        let mut entries: BTreeMap<Name, Entry> = found
            .into_iter()
            .map(|(name, (_, stat))| (name, describe(name, &stat, self.zone)))
            .collect();
        for name in self
            .aliases
            .children(directory)
            .filter(|name| pattern.matches(name))
        {
            entries.insert(name, self.entry(&directory.join(name))?);
        }
        Ok(entries.into_values().collect())
    }

    fn open(&self, path: &Path, mode: Mode, how: Disposition) -> Result<Box<dyn File>, DosError> {
        let place = self.place(path)?;
        let writes = mode.access.write || how == Disposition::Replace;
        let file = match (&place.found, how) {
            (None, Disposition::Existing) => Err(DosError::FileNotFound),
            (Some(_), Disposition::New) => Err(DosError::FileExists),
            (None, Disposition::New) => place.open(OFlag::O_RDWR | OFlag::O_CREAT | OFlag::O_EXCL),
            (None, _) => place.open(OFlag::O_RDWR | OFlag::O_CREAT),
            (Some(stat), _) if writes && is_read_only(stat) => Err(DosError::AccessDenied),
            (Some(_), _) if writes => place.open(OFlag::O_RDWR),
            // The host gives an exclusive record lock only on a file that is open for writing.
            (Some(_), _) => (place.open(OFlag::O_RDWR)).or_else(|_| place.open(OFlag::O_RDONLY)),
        };
        let mut file = SharedFile::claim(file?, mode, self.zone)?;
        // Emptying must wait until it is known that no other node denies it.
        if how == Disposition::Replace {
            file.begin_rewrite()?;
        }
        Ok(Box::new(file))
    }

    fn remove(&self, path: &Path) -> Result<(), DosError> {
        let place = self.place(path)?;
        if is_read_only(place.stat()?) {
            return Err(DosError::AccessDenied);
        }
        let _seized = place.seize(self.zone)?;
        unlinkat(&place.folder, &*place.name, UnlinkatFlags::NoRemoveDir).map_err(translate)
    }

    fn rename(&self, from: &Path, to: &Path) -> Result<(), DosError> {
        if from.drive != to.drive {
            return Err(DosError::NotSameDevice);
        }
        let (from, to) = (self.place(from)?, self.place(to)?);
        let is_file = !is_directory(from.stat()?);
        // What DOS cannot see, such as a link, must not be replaced either.
        if to.found.is_some() || look(&to.folder, &to.name).is_ok() {
            return Err(DosError::AccessDenied);
        }
        let _seized = is_file.then(|| from.seize(self.zone)).transpose()?;
        from.move_to(&to, is_file).map_err(|errno| match errno {
            Errno::EEXIST => DosError::AccessDenied,
            errno => translate(errno),
        })
    }

    fn make_directory(&self, path: &Path) -> Result<(), DosError> {
        let place = self.place(path)?;
        let permissions = Permissions::from_bits_truncate(0o777);
        mkdirat(&place.folder, &*place.name, permissions).or(Err(DosError::AccessDenied))
    }

    fn remove_directory(&self, path: &Path) -> Result<(), DosError> {
        let place = self.place(path)?;
        (place.found.filter(is_directory)).ok_or(DosError::PathNotFound)?;
        unlinkat(&place.folder, &*place.name, UnlinkatFlags::RemoveDir)
            .or(Err(DosError::AccessDenied))
    }

    fn set_read_only(&self, path: &Path, read_only: bool) -> Result<(), DosError> {
        let place = self.place(path)?;
        let stat = place.stat()?;
        if is_directory(stat) || is_read_only(stat) == read_only {
            return Ok(());
        }
        let bits = stat.st_mode & 0o777;
        let bits = if read_only {
            bits & !0o222
        } else {
            bits | 0o200
        };
        let file = place.open(OFlag::O_RDONLY)?;
        fchmod(file, Permissions::from_bits_truncate(bits)).map_err(translate)
    }

    fn free_space(&self, drive: Drive) -> Result<u64, DosError> {
        let root = |drive| self.locate(&Path::root(drive)).map(|(root, _)| root);
        let root = root(drive).or_else(|error| root(self.aliases.target(drive).ok_or(error)?))?;
        let space = fstatvfs(root).map_err(translate)?;
        let bytes = u128::from(space.blocks_available()) * u128::from(space.fragment_size());
        Ok(bytes.try_into().unwrap_or(u64::MAX))
    }
}

fn descend(root: &OwnedFd, names: &[Name]) -> Result<OwnedFd, DosError> {
    let mut folder = root.try_clone().or(Err(DosError::TooManyFiles))?;
    for name in names {
        let (name, _) = find(&folder, *name).ok_or(DosError::PathNotFound)?;
        let flags = OFlag::O_DIRECTORY | CONFINED;
        folder =
            openat(&folder, &*name, flags, Permissions::empty()).or(Err(DosError::PathNotFound))?;
    }
    Ok(folder)
}

/// The host's spelling of a name. The two usual spellings spare a reading of the folder.
fn find(folder: &OwnedFd, name: Name) -> Option<(String, FileStat)> {
    let capitals = name.to_string();
    let small = capitals.to_ascii_lowercase();
    [capitals, small]
        .into_iter()
        .find_map(|host| visible(folder, host))
        .or_else(|| scan(folder, |other| *other == name).remove(&name))
}

/// Reads a folder. Of names that differ only in case it keeps the one that `find` prefers.
fn scan(folder: &OwnedFd, wanted: impl Fn(&Name) -> bool) -> BTreeMap<Name, (String, FileStat)> {
    let mut found = BTreeMap::<Name, (String, FileStat)>::new();
    let flags = OFlag::O_DIRECTORY | CONFINED;
    let Ok(mut dir) = Dir::openat(folder, ".", flags, Permissions::empty()) else {
        return found;
    };
    let rank = |host: &str| {
        let has = |test: fn(&u8) -> bool| host.as_bytes().iter().any(test);
        let cases = (has(u8::is_ascii_lowercase), has(u8::is_ascii_uppercase));
        (cases, host.to_owned())
    };
    for entry in dir.iter().map_while(Result::ok).take(MOST_ENTRIES) {
        if let Ok(host) = entry.file_name().to_str()
            && let Some(name) = Name::from_host(host).filter(&wanted)
            && found.get(&name).is_none_or(|old| rank(host) < rank(&old.0))
            && let Some(file) = visible(folder, host.to_owned())
        {
            found.insert(name, file);
        }
    }
    found
}

fn look(folder: &OwnedFd, host: &str) -> nix::Result<FileStat> {
    fstatat(folder, host, AtFlags::AT_SYMLINK_NOFOLLOW)
}

fn visible(folder: &OwnedFd, host: String) -> Option<(String, FileStat)> {
    let stat = look(folder, &host).ok()?;
    matches!(stat.st_mode & libc::S_IFMT, libc::S_IFREG | libc::S_IFDIR).then_some((host, stat))
}

fn is_directory(stat: &FileStat) -> bool {
    stat.st_mode & libc::S_IFMT == libc::S_IFDIR
}

fn is_read_only(stat: &FileStat) -> bool {
    stat.st_mode & 0o222 == 0
}

fn describe(name: Name, stat: &FileStat, zone: Zone) -> Entry {
    let directory = is_directory(stat);
    let size = u32::try_from(stat.st_size).unwrap_or(u32::MAX);
    Entry {
        name,
        id: Some(FileId {
            volume: stat.st_dev,
            number: stat.st_ino,
        }),
        directory,
        read_only: is_read_only(stat),
        size: if directory { 0 } else { size },
        modified: zone.local_time(stat.st_mtime),
    }
}

fn translate(errno: Errno) -> DosError {
    match errno {
        Errno::ENOENT => DosError::FileNotFound,
        Errno::ENOTDIR => DosError::PathNotFound,
        Errno::EEXIST => DosError::FileExists,
        Errno::EMFILE | Errno::ENFILE => DosError::TooManyFiles,
        _ => DosError::AccessDenied,
    }
}
