//! A door as the sysop got it, and the choice of how to set it up.

use std::path::{Path, PathBuf};

use crate::door::Site;
use crate::error::{Error, about};
use crate::guess::Guess;
use crate::ini::{self, Installer};
use crate::plan::Plan;
use crate::recipes::{self, Recipe};
use crate::tree::{Budget, stem_and_extension};
use crate::unpack::Unpacked;
use crate::{folder, old_paths};

const LONGEST_NAME: usize = 32;
/// How many files a note names before it only counts them.
const MOST_NAMED: usize = 5;

enum Method {
    Recipe(&'static Recipe),
    Ini(Installer),
    Guess(Guess),
}

/// A door's files, unpacked in memory.
pub struct Package {
    source: PathBuf,
    files: Unpacked,
    method: Method,
}

impl Package {
    /// Reads a ZIP archive or a folder. An `ini` that is given decides how the door is run.
    /// Otherwise a recipe does, then an `install-xtrn.ini` among the files, then a guess.
    pub fn open(source: &Path, ini: Option<&Path>) -> Result<Self, Error> {
        let mut files = Unpacked::read(source)?;
        let method = match ini {
            Some(path) => given_method(path, &mut files)?,
            None => own_method(&mut files).map_err(about(source))?,
        };
        Ok(Self {
            source: source.to_owned(),
            files,
            method,
        })
    }

    /// A word to pick the door by.
    pub fn name(&self) -> String {
        let word = match &self.method {
            Method::Recipe(recipe) => recipe.name,
            Method::Ini(installer) => installer.code(),
            Method::Guess(guess) => stem_and_extension(guess.program()).0,
        };
        let word = word.trim_start_matches(|ch: char| !ch.is_ascii_alphanumeric());
        let kept = (word.chars()).filter(|ch| ch.is_ascii_alphanumeric() || "-_".contains(*ch));
        let name: String = kept.take(LONGEST_NAME).collect();
        if name.is_empty() {
            return "door".to_owned();
        }
        name.to_ascii_lowercase()
    }

    /// Sets the door up in memory. A file that its folder already has wins over the package's.
    pub fn plan(self, site: Site) -> Result<Plan, Error> {
        let Unpacked {
            tree: files,
            label,
            mut notes,
            ..
        } = self.files;
        let mut tree = folder::read_destination(&site.folder)?;
        let kept = tree.merge(files, "").map_err(about(&site.folder))?;
        if !kept.is_empty() {
            let names = some_of(&kept);
            notes.push(format!("Kept as the door's folder had them: {names}."));
        }
        let mut plan = Plan::new(site, tree, notes);
        let set_up = plan
            .set_drop_files_aside()
            .and_then(|()| match &self.method {
                Method::Recipe(recipe) => recipe.apply(&mut plan),
                Method::Ini(installer) => installer.apply(&mut plan),
                Method::Guess(guess) => guess.apply(&mut plan),
            });
        set_up.map_err(about(&self.source))?;
        plan.door.old_paths = old_paths::find(&plan.tree, &label);
        plan.finish();
        Ok(plan)
    }
}

fn given_method(path: &Path, files: &mut Unpacked) -> Result<Method, Error> {
    let bytes = folder::read_file(path, &mut Budget::new())?;
    let installer = Installer::read(&bytes).map_err(about(path))?;
    if let Some(Recipe { title, .. }) = recipes::recognise(&files.tree) {
        (files.notes).push(format!(
            "This is {title}. Without the ini, its node files would be written too."
        ));
    }
    Ok(Method::Ini(installer))
}

fn own_method(files: &mut Unpacked) -> Result<Method, String> {
    let (name, ini) = (ini::FILE_NAME, files.tree.file(ini::FILE_NAME));
    if let Some(recipe) = recipes::recognise(&files.tree) {
        (files.notes).extend(ini.map(|_| format!("Its {name} was not needed.")));
        return Ok(Method::Recipe(recipe));
    }
    let guess = || Guess::new(&files.tree, &files.label).map(Method::Guess);
    match ini.map(Installer::read) {
        None => guess(),
        Some(Ok(installer)) => Ok(Method::Ini(installer)),
        Some(Err(why)) => {
            files.notes.push(format!("Could not use {name}: {why}."));
            guess().map_err(|cause| format!("{cause}. As for {name}: {why}"))
        }
    }
}

fn some_of(paths: &[String]) -> String {
    match paths.split_at_checked(MOST_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => paths.join(", "),
    }
}
