//! A door that is set up in memory, and all that there is to say about it.

use std::collections::HashSet;

use dropfile::Format;

use crate::door::{Door, Runtime, Site};
use crate::error::Error;
use crate::program::{self, Kind};
use crate::tree::{Content, REPLACED, Tree};
use crate::write::{self, Maker, Written};

const TITLE_WIDTH: usize = 40;
const BLURB_WIDTH: usize = 60;

/// An installation that is ready to be written.
pub struct Plan {
    /// The door's section of the config.
    pub door: Door,
    /// How the door was set up, and what was left out or left alone, as sentences.
    pub notes: Vec<String>,
    /// The parts of an `install-xtrn.ini` that had no effect.
    pub unused: Vec<String>,
    /// What the sysop still has to do, in order.
    pub steps: Vec<String>,
    /// The set-up files: batch files, node files and the like.
    pub set_up_files: Vec<String>,
    /// The files whose earlier versions go to [`REPLACED`].
    pub replaced: Vec<String>,
    pub(crate) site: Site,
    pub(crate) tree: Tree,
}

impl Plan {
    pub(crate) fn new(site: Site, tree: Tree, notes: Vec<String>) -> Self {
        Self {
            door: Door::default(),
            notes,
            unused: Vec::new(),
            steps: Vec::new(),
            set_up_files: Vec::new(),
            replaced: Vec::new(),
            site,
            tree,
        }
    }

    /// How many files are new to the door's folder.
    pub fn new_files(&self) -> usize {
        let new = self.tree.entries().filter(|entry| !entry.on_disk);
        new.filter(|it| matches!(it.content, Content::File(_)))
            .count()
    }

    /// Writes the door's folder. A failure leaves it as it was.
    pub fn write(&self, maker: Maker) -> Result<Written, Error> {
        write::write(&self.tree, &self.site.folder, maker)
    }

    /// Writes a set-up file at the top of the door's folder.
    pub(crate) fn put(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), String> {
        if self.tree.has(name) && self.tree.file(name) != Some(&bytes) {
            self.replaced.push(name.to_owned());
        }
        self.set_up_files.push(name.to_owned());
        self.tree.put(name, bytes)
    }

    /// Writes a set-up file as DOS text.
    pub(crate) fn put_lines(
        &mut self,
        name: &str,
        lines: &[impl AsRef<str>],
    ) -> Result<(), String> {
        self.put(name, dos_text(lines))
    }

    /// A door that finds an old drop file in its own folder may take every caller for that one.
    pub(crate) fn set_drop_files_aside(&mut self) -> Result<(), String> {
        let names = self.tree.top_files().map(|(name, _)| name.to_owned());
        let stale: Vec<_> = (names.filter(|name| Format::of(name.as_ref()).is_some())).collect();
        for name in stale {
            self.tree.set_aside(&name)?;
            self.replaced.push(name);
        }
        Ok(())
    }

    /// Picks the runtime that the door's main program needs.
    pub(crate) fn choose_runtime(&mut self, program: &str) {
        if self.tree.file(program).map(program::kind) == Some(Kind::ProtectedMode) {
            self.door.runtime = Runtime::Dosbox;
            self.steps.push(format!(
                "{program} needs protected mode, so it runs under DOSBox, for one caller at a \
                 time. Install dosbox, and load any FOSSIL or SHARE program that the door needs \
                 at the top of its batch file. Or use a real-mode build of the door."
            ));
        }
    }

    /// The command by which the sysop runs one of the door's programs, in backquotes.
    pub(crate) fn console(&self, command: &str) -> String {
        let words: Vec<_> = command.split_whitespace().map(quoted).collect();
        format!(
            "`doorsrv doors console {} {}`",
            self.site.name,
            words.join(" ")
        )
    }

    /// Makes what came from the door's files safe to show, and drops what DOSBox cannot do.
    pub(crate) fn finish(&mut self) {
        if self.door.runtime == Runtime::Dosbox {
            self.door.max_callers = Some(1);
            // There, the node is the board's, for which the door may have no file.
            for word in self.door.command.iter_mut().filter(|it| *it == "{node}") {
                *word = "1".to_owned();
            }
            if let Some(cleanup) = std::mem::take(&mut self.door.cleanup).first() {
                (self.notes).push(format!(
                    "{cleanup} is not run, since DOSBox has no clean-up."
                ));
            }
            self.door.old_paths.clear();
        }
        if !self.replaced.is_empty() {
            let names = self.replaced.join(", ");
            (self.notes).push(format!(
                "The door's own {names} can now be found in the folder {REPLACED}."
            ));
        }
        let mut said = HashSet::new();
        self.steps.retain(|step| said.insert(step.clone()));
        let lists = [&mut self.notes, &mut self.unused, &mut self.steps];
        for line in lists.into_iter().flatten() {
            *line = text::clean(line);
        }
        self.door.title = text::whole_words(&text::clean(&self.door.title), TITLE_WIDTH).to_owned();
        self.door.blurb = text::whole_words(&text::clean(&self.door.blurb), BLURB_WIDTH).to_owned();
    }
}

/// A word as a Unix shell has to be given it, since the sysop will paste it into one.
fn quoted(word: &str) -> String {
    let is_plain = |ch: char| ch.is_ascii_alphanumeric() || "_./:=-".contains(ch);
    if word.chars().all(is_plain) {
        word.to_owned()
    } else {
        // A backquote would seem to end the command that is shown.
        format!("'{}'", word.replace('`', "").replace('\'', r"'\''"))
    }
}

pub(crate) fn dos_text(lines: &[impl AsRef<str>]) -> Vec<u8> {
    let encoded = lines.iter().map(|line| text::cp437::encode(line.as_ref()));
    (encoded.flat_map(|line| [line, b"\r\n".to_vec()]).flatten()).collect()
}
