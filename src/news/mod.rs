//! The sysop's news: each file in the `news` folder is one item.

mod document;

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};

pub use document::{Document, MAX_FILE};

use crate::home::{self, Home};
use crate::problem::Problem;

pub const FOLDER: &str = "news";
/// Callers are offered only so many of the newest items.
const MOST_OFFERED: usize = 20;

/// A file in the folder, not yet read.
#[derive(Clone, Debug)]
pub struct Posting {
    pub path: PathBuf,
    pub posted: DateTime<Utc>,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// A hash of the file's name and content, so an item that is changed is news again.
    pub id: i64,
    pub posted: DateTime<Utc>,
    pub document: Document,
}

impl Posting {
    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn read(&self) -> Result<Item, Problem> {
        let problem = |why: String| Problem::new(&self.path, None, format!("is not shown: {why}"));
        let bytes =
            home::read_bounded(&self.path, MAX_FILE).map_err(|error| problem(error.to_string()))?;
        let document = Document::parse(&bytes).ok_or_else(|| problem(NOTHING_TO_SHOW.into()))?;
        // The ids are stored, so every release must hash alike.
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(self.name().as_bytes());
        hasher.write(&bytes);
        Ok(Item {
            id: hasher.finish() as i64,
            posted: self.posted,
            document,
        })
    }
}

pub const NOTHING_TO_SHOW: &str = "it is neither text nor ANSI art of up to 80 columns";

/// The newest first. This reads the disk.
pub fn postings(home: &Home) -> Vec<Posting> {
    let entries = fs::read_dir(home.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    let posting = |path: PathBuf| {
        let posted = fs::metadata(&path).ok()?.modified().ok()?.into();
        Some(Posting { path, posted })
    };
    let paths = entries
        .map(|entry| entry.path())
        .filter(|path| is_news(path));
    let mut postings = Vec::from_iter(paths.filter_map(posting));
    postings.sort_by(|a, b| (b.posted, &b.path).cmp(&(a.posted, &a.path)));
    postings
}

/// What callers are offered, the newest first. This reads the disk.
pub fn items(home: &Home) -> Vec<Item> {
    let postings = postings(home);
    postings
        .iter()
        .take(MOST_OFFERED)
        .filter_map(|posting| posting.read().ok())
        .collect()
}

/// Editors leave hidden files and backups beside what they edit.
fn is_news(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_backup = ["~", ".bak", ".swp", ".tmp"]
        .iter()
        .any(|end| name.ends_with(end));
    !name.starts_with(['.', '#']) && !is_backup && !path.is_dir()
}
