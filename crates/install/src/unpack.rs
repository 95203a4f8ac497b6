//! Getting from what the sysop has to the door's own files, through any folder or inner archive
//! that they come wrapped in.

use std::path::Path;

use crate::error::{Error, about};
use crate::tree::{Budget, Tree, stem_and_extension};
use crate::{archive, folder, guess, recipes};

/// How many archives deep a door may lie.
const MOST_LAYERS: usize = 3;

pub(crate) struct Unpacked {
    pub tree: Tree,
    /// What the archive or the innermost folder was called, in upper case.
    pub label: String,
    pub notes: Vec<String>,
    budget: Budget,
}

impl Unpacked {
    pub(crate) fn read(source: &Path) -> Result<Self, Error> {
        let (mut budget, mut notes) = (Budget::new(), Vec::new());
        let whole = source.canonicalize().map_err(about(source))?;
        let (tree, label) = if whole.is_dir() {
            let tree = folder::read_source(source, &mut budget, &mut notes)?;
            (tree, whole.file_name())
        } else {
            let bytes = folder::read_file(source, &mut Budget::new())?;
            let tree = archive::read(&bytes, &mut budget, &mut notes);
            (tree.map_err(about(source))?, source.file_stem())
        };
        let label = label.unwrap_or_default().to_string_lossy();
        let mut unpacked = Self {
            tree,
            label: label.to_ascii_uppercase(),
            notes,
            budget,
        };
        unpacked.unwrap_door().map_err(about(source))?;
        Ok(unpacked)
    }

    fn unwrap_door(&mut self) -> Result<(), String> {
        // macOS adds this to the archives that it makes.
        self.tree.split_off("__MACOSX");
        self.leave_wrapping_folders()?;
        let mut tried = Vec::new();
        for _ in 0..MOST_LAYERS {
            self.open_inner_archives(&mut tried)?;
            self.leave_wrapping_folders()?;
        }
        let parts = recipes::recognise(&self.tree).map_or(&[][..], |recipe| recipe.archives);
        for (name, folder) in parts {
            if let Some(bytes) = self.tree.file(name) {
                let inner = archive::read(bytes, &mut self.budget, &mut self.notes);
                match inner {
                    Ok(inner) => drop(self.tree.merge(inner, folder)?),
                    Err(why) => self.notes.push(format!("Did not unpack {name}: {why}.")),
                }
            }
        }
        Ok(())
    }

    /// While the top has one folder and no program, that folder becomes the top.
    fn leave_wrapping_folders(&mut self) -> Result<(), String> {
        loop {
            let is_program = |name| matches!(stem_and_extension(name).1, "EXE" | "COM");
            let has_program = self.tree.top_files().any(|(name, _)| is_program(name));
            let folders: Vec<_> = self.tree.top_folders().map(str::to_owned).collect();
            let ([folder], false) = (&folders[..], has_program) else {
                return Ok(());
            };
            let inner = self.tree.split_off(folder);
            let outer = std::mem::replace(&mut self.tree, inner);
            self.label = folder.to_ascii_uppercase();
            for path in self.tree.merge(outer, "")? {
                let note = format!("Left out {path}, as {folder} has a file of that name.");
                self.notes.push(note);
            }
        }
    }

    /// Unpacks an archive at the top that holds a known door, or any that holds a program when
    /// there is none outside.
    fn open_inner_archives(&mut self, tried: &mut Vec<String>) -> Result<(), String> {
        let is_archive = |(name, bytes): &(&str, &[u8])| {
            matches!(stem_and_extension(name).1, "ZIP" | "EXE") && archive::is_zip(bytes)
        };
        let archives = self.tree.top_files().filter(is_archive);
        let mut names: Vec<_> = archives.map(|(name, _)| name.to_owned()).collect();
        names.retain(|name| !tried.contains(name));
        tried.extend(names.clone());
        let lacks_program = !guess::has_likely_program(&self.tree);
        for name in names {
            if recipes::recognise(&self.tree).is_some() {
                break;
            }
            let (bytes, mut notes) = (self.tree.file(&name).unwrap_or_default(), Vec::new());
            match archive::read(bytes, &mut self.budget, &mut notes) {
                Ok(inner) if is_wanted(&inner, lacks_program) => {
                    self.tree.merge(inner, "")?;
                    self.notes.append(&mut notes);
                }
                Err(why) if lacks_program => return Err(format!("in {name}: {why}")),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_wanted(inner: &Tree, lacks_program: bool) -> bool {
    let may_hold_program = inner.entries().any(|entry| {
        let path = entry.path.to_ascii_uppercase();
        matches!(stem_and_extension(&path).1, "EXE" | "COM" | "ZIP")
    });
    recipes::recognise(inner).is_some() || (lacks_program && may_hold_program)
}
