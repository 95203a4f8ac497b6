//! Finding a DOS path on this machine.

use std::path::{Path, PathBuf};

use crate::home::any_case;

/// Where a file named in a DOS program's config is, if its folder exists in any letter case.
/// `program` is that program's folder. The drive is taken to be the nearest folder above it in
/// which the path makes sense.
pub fn find(dos: &str, program: &Path) -> Option<PathBuf> {
    if dos.starts_with('/') {
        return Some(dos.into());
    }
    let path = dos.split_once(':').map_or(dos, |(_drive, path)| path);
    let mut parts: Vec<_> = path.split(['\\', '/']).collect();
    parts.retain(|part| !part.is_empty());
    let (name, folders) = parts.split_last()?;
    let under = |root: &Path| {
        let descend = |path: PathBuf, folder: &&str| any_case(&path, folder);
        let folder = folders.iter().fold(root.to_owned(), descend);
        folder.is_dir().then(|| any_case(&folder, name))
    };
    if !path.starts_with(['\\', '/']) {
        return under(program);
    }
    // This machine's own root is no DOS drive: C:\TMP is not /tmp.
    let drives = program.ancestors().filter(|path| path.parent().is_some());
    // Any folder would do for a file at the drive's root, so that one has to exist.
    let mut found = drives.filter_map(under);
    found.find(|path| !folders.is_empty() || path.exists())
}
