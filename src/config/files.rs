//! The config files as text, which is all that the parser sees of the disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::home::{self, Home};
use crate::ids::NodeId;
use crate::problem::Problem;

const MAX_FILE: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Files {
    pub board: File,
    /// In the order of their names.
    pub nodes: Vec<File>,
    /// The text of `refused-names.txt`.
    pub refused_names: String,
    /// What could not be read.
    pub unreadable: Vec<Problem>,
}

impl Files {
    /// A missing file is an empty one.
    pub fn read(home: &Home) -> Self {
        let mut unreadable = Vec::new();
        let mut report = |path: &Path, error: &std::io::Error| {
            if error.kind() != ErrorKind::NotFound {
                unreadable.push(Problem::new(path, None, format!("cannot be read: {error}")));
            }
        };
        let folder = home.nodes_folder();
        let entries = std::fs::read_dir(&folder).inspect_err(|error| report(&folder, error));
        let mut paths: Vec<PathBuf> = (entries.into_iter().flatten().flatten())
            .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            .map(|entry| entry.path())
            .filter(|path| {
                path.extension()
                    .unwrap_or_default()
                    .eq_ignore_ascii_case("toml")
            })
            .collect();
        paths.sort();
        let mut read = |path: PathBuf| {
            let bytes =
                home::read_bounded(&path, MAX_FILE).inspect_err(|error| report(&path, error));
            let text = text::decode(&bytes.unwrap_or_default());
            File { path, text }
        };
        Self {
            board: read(home.config_file()),
            refused_names: read(home::any_case(&home.join("config"), "refused-names.txt")).text,
            nodes: paths.into_iter().map(read).collect(),
            unreadable,
        }
    }
}

impl File {
    /// The node that the file is named for, however it is spelt, such as `02.TOML`.
    pub fn node(&self) -> Option<NodeId> {
        self.path.file_stem()?.to_str()?.parse().ok()
    }
}
