//! The config as it would be after set-up. Each change is tried on a copy, by the reader that the
//! daemon uses, and the home is not touched before [`Draft::save`].

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use toml_edit::{DocumentMut, Value};

use super::document::Document;
use crate::cli::output;
use crate::config::{BadConfig, Config};
use crate::home::{self, Home};
use crate::node::NodeId;
use crate::problem::Problem;

const BOARD_SAMPLE: &str = include_str!("../../../config/doorsrv.toml");
const NODE_SAMPLE: &str = include_str!("../../../config/node.toml");
const MAX_FILE: u64 = 1 << 20;

/// Which config file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Board,
    Node(NodeId),
}

/// A private, empty home that lasts as long as this does.
pub struct Scratch {
    pub home: Home,
    _folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o700))
            .tempdir()
            .context("cannot make a temporary folder; set TMPDIR to one that you may write")?;
        Ok(Self {
            home: Home::find(Some(folder.path()))?,
            _folder: folder,
        })
    }
}

pub struct Draft {
    home: Home,
    copy: Scratch,
    files: BTreeMap<Target, File>,
    /// What the draft says. Its paths may point into the copy.
    pub config: Config,
    /// The mistakes that were there before and still are.
    pub problems: Vec<Problem>,
}

struct File {
    /// Under the home.
    path: PathBuf,
    /// `None` for a new file.
    before: Option<String>,
    line_end: &'static str,
    document: Document,
}

impl Draft {
    pub fn new(home: &Home) -> Result<Self> {
        let copy = Scratch::new()?;
        for path in node_files(home).chain([home.config_file()]) {
            if let Some(bytes) = read(&path)? {
                write_copy(&copy.home.join(path.strip_prefix(home.path())?), &bytes)?;
            }
        }
        // The config may name other things under the home, which the reader then looks at.
        for entry in fs::read_dir(home.path()).into_iter().flatten().flatten() {
            if entry.file_name() != "config" {
                symlink(entry.path(), copy.home.join(entry.file_name()))?;
            }
        }
        let (config, problems) = read_copy(&copy.home, home);
        Ok(Self {
            home: home.clone(),
            copy,
            files: BTreeMap::new(),
            config,
            problems,
        })
    }

    /// Makes a file part of the draft. One that does not exist starts as the commented sample.
    pub fn open(&mut self, target: Target) -> Result<()> {
        if self.files.contains_key(&target) {
            return Ok(());
        }
        let (path, sample) = match target {
            Target::Board => (self.home.config_file(), BOARD_SAMPLE),
            Target::Node(id) => (node_file(&self.home, id), NODE_SAMPLE),
        };
        let bytes = read(&path)?;
        let before = bytes.as_deref().map(text::decode);
        let text = before.clone().unwrap_or_else(|| sample.to_owned());
        if text.parse::<DocumentMut>().is_err() {
            let context = "mend this by hand first; nothing was changed";
            return Err(BadConfig(self.problems.clone())).context(context);
        }
        let is_dos = bytes.is_some_and(|bytes| bytes.contains(&b'\r'));
        let file = File {
            path: path.strip_prefix(self.home.path())?.to_owned(),
            before,
            line_end: if is_dos { "\r\n" } else { "\n" },
            document: Document { text, sample },
        };
        self.files.insert(target, file);
        Ok(())
    }

    /// Sets a dotted key, or with `None` removes a top-level key or section. A change that would
    /// add a mistake is refused, and leaves the draft as it was.
    pub fn change(&mut self, target: Target, key: &str, value: Option<Value>) -> Result<()> {
        self.open(target)?;
        let file = self.files.get_mut(&target).context("the file is open")?;
        let mut document = file.document.clone();
        match &value {
            Some(value) => document.set(key, value)?,
            None => document.remove(key)?,
        }
        let copied = self.copy.home.join(&file.path);
        write_copy(&copied, document.text.as_bytes())?;
        let (config, problems) = read_copy(&self.copy.home, &self.home);
        let edited = self.home.join(&file.path);
        let is_caused = |new: &&Problem| {
            let same = |old: &Problem| (&old.file, &old.message) == (&new.file, &new.message);
            let names_key = new.file == edited && new.message.starts_with(&format!("{key} "));
            names_key || !self.problems.iter().any(same)
        };
        if let Some(problem) = problems.iter().find(is_caused) {
            write_copy(&copied, file.document.text.as_bytes())?;
            bail!("{}", problem.message.trim_end_matches(", in quotes"));
        }
        (file.document, self.config, self.problems) = (document, config, problems);
        Ok(())
    }

    /// One of [`Draft::config`]'s paths as the sysop wrote it.
    pub fn as_written(&self, path: &Path) -> String {
        let path = path.strip_prefix(self.copy.home.path()).unwrap_or(path);
        path.display().to_string()
    }

    /// Replaces each file that has changed, whole or not at all.
    pub fn save(&self) -> Result<()> {
        for (target, file) in &self.files {
            let (path, text) = (self.home.join(&file.path), &file.document.text);
            let verb = if file.before.as_ref() == Some(text) {
                "No change to"
            } else {
                self.home.create(match target {
                    Target::Board => "config",
                    Target::Node(_) => "config/nodes",
                })?;
                home::write_atomically(&path, text.replace('\n', file.line_end).as_bytes())
                    .with_context(|| format!("cannot write {}", path.display()))?;
                "Wrote"
            };
            output::say(format!("{verb} {}", path.display())).ok();
        }
        Ok(())
    }
}

fn node_files(home: &Home) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(home.nodes_folder()).into_iter().flatten();
    entries.flatten().map(|entry| entry.path()).filter(|path| {
        let ending = path.extension().unwrap_or_default();
        ending.eq_ignore_ascii_case("toml") && path.is_file()
    })
}

/// The node's file however it is spelt, such as `02.TOML`.
fn node_file(home: &Home, id: NodeId) -> PathBuf {
    let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse().ok();
    let found = node_files(home).find(|path| number(path) == Some(id));
    found.unwrap_or_else(|| home.nodes_folder().join(format!("{id}.toml")))
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match home::read_bounded(path, MAX_FILE) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// Writes a file in a [`Scratch`] home.
pub fn write_copy(path: &Path, bytes: &[u8]) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, bytes))
        .with_context(|| format!("cannot write the temporary file {}", path.display()))
}

/// The copy's config, with its problems named as if they were in the home.
fn read_copy(copy: &Home, home: &Home) -> (Config, Vec<Problem>) {
    let mut problems = Vec::new();
    let config = Config::read(copy, &mut problems);
    for problem in &mut problems {
        if let Ok(path) = problem.file.strip_prefix(copy.path()) {
            problem.file = home.join(path);
        }
    }
    (config, problems)
}
