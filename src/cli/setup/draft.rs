//! The config as it would be after set-up. Changes are tried on its text, by the parser that the
//! daemon uses, and the home is not touched before [`Draft::save`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{DocumentMut, Value};

use super::document::Document;
use crate::catalog::{BUILT_IN, Catalog};
use crate::cli::output;
use crate::config::{BadConfig, Config, File, Files};
use crate::home::{self, Home, Readers};
use crate::ids::NodeId;
use crate::problem::Problem;

const BOARD_SAMPLE: &str = include_str!("../../../config/doorsrv.toml");
const NODE_SAMPLE: &str = include_str!("../../../config/node.toml");

/// Which config file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Board,
    Node(NodeId),
}

/// A dotted key, and its new value or `None` to remove it.
pub type Change = (String, Option<Value>);

pub struct Draft {
    home: Home,
    /// As they are on the disk.
    files: Files,
    edited: BTreeMap<Target, Edited>,
    /// What the draft says.
    pub config: Config,
    /// The mistakes that were there before and still are.
    pub problems: Vec<Problem>,
}

#[derive(Clone)]
struct Edited {
    path: PathBuf,
    /// `None` for a new file.
    before: Option<String>,
    document: Document,
}

impl Draft {
    pub fn new(home: &Home) -> Result<Self> {
        let files = Files::read(home);
        let (config, problems) = Config::parse(&files, home, BUILT_IN);
        let (home, edited) = (home.clone(), BTreeMap::new());
        Ok(Self {
            home,
            files,
            edited,
            config,
            problems,
        })
    }

    /// Makes a file part of the draft. One that does not exist starts as the commented sample.
    pub fn open(&mut self, target: Target) -> Result<()> {
        let (file, sample) = match target {
            Target::Board => (self.files.board.clone(), BOARD_SAMPLE),
            Target::Node(id) => {
                let found = self.files.nodes.iter().find(|file| file.node() == Some(id));
                let path = self.home.nodes_folder().join(format!("{id}.toml"));
                let text = String::new();
                (found.cloned().unwrap_or(File { path, text }), NODE_SAMPLE)
            }
        };
        let mut unreadable = self.files.unreadable.clone();
        unreadable.retain(|problem| file.path.starts_with(&problem.file));
        ensure!(unreadable.is_empty(), BadConfig(unreadable));
        let before = file.path.exists().then_some(file.text);
        let text = before.clone().unwrap_or_else(|| sample.to_owned());
        if text.parse::<DocumentMut>().is_err() {
            let context = "mend this by hand first; nothing was changed";
            return Err(BadConfig(self.problems.clone())).context(context);
        }
        let (path, document) = (file.path, Document { text, sample });
        self.edited.entry(target).or_insert(Edited {
            path,
            before,
            document,
        });
        Ok(())
    }

    /// Sets a dotted key, or with `None` removes a top-level key or section.
    pub fn change(&mut self, target: Target, key: &str, value: Option<Value>) -> Result<()> {
        self.change_all(target, &[(key.to_owned(), value)])
    }

    /// Changes that together would add a mistake are refused, and leave the draft as it was.
    pub fn change_all(&mut self, target: Target, changes: &[Change]) -> Result<()> {
        self.open(target)?;
        let mut edited = self.edited.clone();
        let file = edited.get_mut(&target).context("the file is open")?;
        for (key, value) in changes {
            match value {
                Some(value) => file.document.set(key, value)?,
                None => file.document.remove(key)?,
            }
        }
        let (config, problems) = self.parse(&edited);
        let is_caused = |new: &&Problem| {
            let same = |old: &Problem| (&old.file, &old.message) == (&new.file, &new.message);
            let names = |(key, _): &Change| new.message.starts_with(&format!("{key} "));
            let names_key = new.file == edited[&target].path && changes.iter().any(names);
            names_key || !self.problems.iter().any(same)
        };
        if let Some(problem) = problems.iter().find(is_caused) {
            bail!("{}", problem.message.trim_end_matches(", in quotes"));
        }
        (self.edited, self.config, self.problems) = (edited, config, problems);
        Ok(())
    }

    fn parse(&self, edited: &BTreeMap<Target, Edited>) -> (Config, Vec<Problem>) {
        let mut files = self.files.clone();
        for (target, file) in edited {
            let (path, text) = (file.path.clone(), file.document.text.clone());
            match (target, files.nodes.iter_mut().find(|old| old.path == path)) {
                (Target::Board, _) => files.board = File { path, text },
                (Target::Node(_), Some(old)) => old.text = text,
                (Target::Node(_), None) => files.nodes.push(File { path, text }),
            }
        }
        Config::parse(&files, &self.home, BUILT_IN)
    }

    pub fn catalog(&self) -> Catalog {
        Catalog::new(&self.home, &self.config)
    }

    /// One of [`Draft::config`]'s paths as the sysop wrote it.
    pub fn as_written(&self, path: &Path) -> String {
        let path = path.strip_prefix(self.home.path()).unwrap_or(path);
        path.display().to_string()
    }

    /// Replaces each file that has changed, whole or not at all. It keeps its line ends.
    pub fn save(&self) -> Result<()> {
        for (target, file) in &self.edited {
            let (path, text) = (&file.path, &file.document.text);
            let verb = if file.before.as_ref() == Some(text) {
                "No change to"
            } else {
                self.home.create(match target {
                    Target::Board => "config",
                    Target::Node(_) => "config/nodes",
                })?;
                let is_dos = std::fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
                let text = text.replace('\n', if is_dos { "\r\n" } else { "\n" });
                // A config may come to hold secrets.
                home::write_atomically(path, text.as_bytes(), Readers::Group)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                "Wrote"
            };
            output::say(format!("{verb} {}", path.display())).ok();
        }
        Ok(())
    }
}
