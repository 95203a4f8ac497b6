//! Reading a ZIP archive, which may be self-extracting.

use std::io::Cursor;
use std::time::SystemTime;

use chrono::{Local, TimeZone};
use zip::result::ZipError;
use zip::{DateTime, ZipArchive};

use crate::tree::{Budget, Content, Entry, Tree};

/// Other kinds of archive: a mark, how far into the file it may end, and what to call the kind.
const OTHER_KINDS: [(&[u8], usize, &str); 8] = [
    (b"\x60\xea", 2, "an ARJ"),
    (b"RJSX", 32, "a self-extracting ARJ"),
    (b"-lh", 5, "an LHA"),
    (b"LHA's SFX", 64, "a self-extracting LHA"),
    (b"Rar!", 4, "a RAR"),
    (b"RSFX", 32, "a self-extracting RAR"),
    (b"7z\xbc\xaf", 4, "a 7-Zip"),
    (b"\x1f\x8b", 2, "a gzip"),
];

pub(crate) fn is_zip(bytes: &[u8]) -> bool {
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|archive| !archive.is_empty())
}

/// Everything in the archive. What is left out is named in `notes`.
pub(crate) fn read(
    bytes: &[u8],
    budget: &mut Budget,
    notes: &mut Vec<String>,
) -> Result<Tree, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|why| not_zip(bytes, &why))?;
    let (mut tree, mut links) = (Tree::default(), Vec::new());
    for index in 0..archive.len() {
        budget.count()?;
        let listed = archive
            .by_index_data(index)
            .map_err(|why| why.to_string())?;
        let name = listed.name().map_err(|why| why.to_string())?.into_owned();
        let (size, modified) = (listed.size(), listed.last_modified().and_then(local_time));
        if listed.is_symlink() {
            notes.push(format!("Left out {name}, which is a link."));
            links.push(Entry::new(&name, Content::Other));
            continue;
        }
        if listed.encrypted() {
            return Err(format!("{name} needs a password; {UNPACK_IT}"));
        }
        let content = if name.ends_with(['/', '\\']) {
            Content::Folder
        } else {
            let failed = |why: String| format!("cannot unpack {name}: {why}");
            let file = (archive.by_index(index)).map_err(|why| failed(why.to_string()))?;
            Content::File(budget.read(file, size).map_err(failed)?)
        };
        let entry = Entry::new(&name, content);
        if !tree.add(Entry { modified, ..entry })? {
            notes.push(format!("Left out {name}, as another file has its name."));
        }
    }
    // These come last, so that none takes the name of a real file or folder.
    for link in links {
        tree.add(link)?;
    }
    Ok(tree)
}

const UNPACK_IT: &str = "unpack it yourself, and add the folder";

/// What to say about an archive of a kind that we cannot unpack.
pub(crate) fn other_kind(bytes: &[u8]) -> Option<String> {
    let has_mark = |(mark, end, _): &&(&[u8], usize, &str)| {
        let start = bytes.get(..*end).unwrap_or(bytes);
        start.windows(mark.len()).any(|part| part == *mark)
    };
    let (.., kind) = OTHER_KINDS.iter().find(has_mark)?;
    Some(format!("is {kind} archive, not a ZIP; {UNPACK_IT}"))
}

fn not_zip(bytes: &[u8], why: &ZipError) -> String {
    match other_kind(bytes) {
        Some(complaint) => format!("it {complaint}"),
        None if bytes.starts_with(b"PK") => format!("the archive is damaged or cut short ({why})"),
        None => "it is not a ZIP archive; give the door's archive or its folder".to_owned(),
    }
}

/// An archive's times have no zone, and DOS is to see them as they are written.
fn local_time(time: DateTime) -> Option<SystemTime> {
    let [month, day] = [time.month(), time.day()].map(u32::from);
    let [hour, minute, second] = [time.hour(), time.minute(), time.second()].map(u32::from);
    let local = Local.with_ymd_and_hms(time.year().into(), month, day, hour, minute, second);
    local.earliest().map(SystemTime::from)
}
