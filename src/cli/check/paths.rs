//! Whether this user can reach the home, the drop files and the bulletins.

use std::collections::HashMap;
use std::path::Path;

use nix::unistd::{AccessFlags, access};

use crate::config::Config;
use crate::home::Home;
use crate::problem::Problem;

const NETWORK_FILE_SYSTEMS: &str =
    "nfs nfs4 cifs smb3 smbfs 9p afs ceph glusterfs lustre sshfs davfs rclone s3fs vboxsf";

pub fn problems(home: &Home, config: &Config) -> Vec<Problem> {
    let mut problems = drop_files(config);
    let mounts = std::fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let real_path = home
        .path()
        .ancestors()
        .find_map(|path| path.canonicalize().ok());
    if let Some(kind) = real_path.and_then(|path| network_file_system(&mounts, &path)) {
        let message = format!(
            "is on a network file system ({kind}), where the database can be damaged; \
             move the home to a local disk"
        );
        problems.push(Problem::new(home.path(), None, message));
    }
    match folder_fault(home.path()) {
        Some(fault) => {
            let message = format!("cannot be the home: {fault}, or name another with --home");
            problems.push(Problem::new(home.path(), None, message));
        }
        None => problems.extend(bulletins(config)),
    }
    problems
}

/// The kind of file system that holds `path`, if SQLite's log is unsafe on it.
fn network_file_system<'a>(mounts: &'a str, path: &Path) -> Option<&'a str> {
    let holders = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        let (folder, kind) = (fields.next()?.replace("\\040", " "), fields.next()?);
        path.starts_with(&folder).then_some((folder.len(), kind))
    });
    let (_, kind) = holders.max_by_key(|&(length, _)| length)?;
    NETWORK_FILE_SYSTEMS
        .split(' ')
        .find(|known| *known == kind.trim_start_matches("fuse."))
}

pub fn is_writable(path: &Path) -> bool {
    access(path, AccessFlags::W_OK).is_ok()
}

/// Why no file can be written in `folder`, even after making it, and the fix.
fn folder_fault(folder: &Path) -> Option<String> {
    let nearest = folder
        .ancestors()
        .find(|path| path.symlink_metadata().is_ok())?;
    let shown = nearest.display();
    if !nearest.is_dir() {
        return Some(format!("{shown} is not a folder; move it away"));
    }
    let fault = format!("this user may not write in {shown}; change its group or mode");
    (!is_writable(nearest)).then_some(fault)
}

fn bulletins(config: &Config) -> Vec<Problem> {
    let (mut problems, mut seen) = (Vec::new(), Vec::new());
    let doors = config.doors.iter().filter(|door| door.enabled);
    for bulletin in doors
        .flat_map(|door| &door.bulletins)
        .chain(&config.community.bulletins)
    {
        let path = &bulletin.path;
        let fault = if seen.contains(&path) {
            Some("another bulletin is written there; give each its own file".to_owned())
        } else if path.is_dir() {
            Some("it is a folder; add a file's name".to_owned())
        } else {
            path.parent().and_then(folder_fault)
        };
        seen.push(path);
        let fault = fault.map(|fault| format!("cannot be written to {}: {fault}", path.display()));
        problems.extend(fault.map(|fault| bulletin.location.problem(fault)));
    }
    problems
}

fn drop_files(config: &Config) -> Vec<Problem> {
    let (mut problems, mut watchers) = (Vec::new(), HashMap::new());
    for (id, node) in &config.nodes {
        let Some(path) = &node.drop_file else {
            continue;
        };
        let mut report = |fault| problems.push(node.drop_file_location.problem(fault));
        if let Some(fault) = drop_file_fault(path) {
            report(fault);
        }
        if node.answers_for_a_bbs()
            && let Some(other) = watchers.insert(path, id)
        {
            report(format!("is node {other}'s too; give each node its own"));
        }
    }
    problems
}

/// A drop file is there only during a call, so a missing one is no fault. Nor is a missing folder
/// for the node, or for all nodes, which a BBS may make when it first runs a door.
fn drop_file_fault(path: &Path) -> Option<String> {
    let names_a_file = dropfile::Format::of(path).is_some();
    let folder = if names_a_file { path.parent()? } else { path };
    let is_dos_path = folder.to_string_lossy().contains('\\');
    let mut above = folder.ancestors().skip(1).take(2);
    let may_be_made = matches!(folder.try_exists(), Ok(false))
        && above.any(|path| path.is_dir() && path.parent().is_some());
    if may_be_made && !is_dos_path {
        return None;
    }
    if !folder.exists() {
        let fix = if is_dos_path {
            "give the path as this machine sees it, not as DOS does"
        } else {
            "give the path where the BBS writes this node's drop file"
        };
        return Some(format!(
            "needs the folder {}, which is missing or closed to this user; {fix}",
            folder.display()
        ));
    }
    let error = dropfile::read(path).err()?;
    (!error.is_missing()).then(|| format!("cannot be used: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_mount_says_whether_a_home_is_on_the_network() {
        let mounts = "/dev/vda / ext4 rw 0 0\nnas:/a /srv/the\\040bbs nfs4 rw 0 0\n\
                      tmpfs /srv/the\\040bbs/fast tmpfs rw 0 0\nme@far: /far fuse.sshfs rw 0 0\n";
        let kind = |path| network_file_system(mounts, Path::new(path));
        assert_eq!(
            [kind("/srv/the bbs/home"), kind("/far")],
            [Some("nfs4"), Some("sshfs")]
        );
        assert_eq!(
            [kind("/srv/the bbs/fast/home"), kind("/farm")],
            [None, None]
        );
    }
}
