//! The sysop's own art and colours, from the `art` folder.

use std::path::{Path, PathBuf};

use kit::Screen;

use crate::ansi_art::Art;
use crate::catalog::BUILT_IN;
use crate::config::{File, Themes};
use crate::home::{self, Home};
use crate::problem::Problem;

const MAX_FILE: u64 = 1 << 20;

/// A file that is missing or bad leaves what is built in.
pub struct Decor {
    pub themes: Themes,
    /// In place of the built-in screens.
    pub welcome: Option<Art>,
    pub goodbye: Option<Art>,
    /// Behind the pages, in place of their pictures.
    pub lobby: Option<Screen>,
    pub forms: Option<Screen>,
    pub scores: Option<Screen>,
    pub warnings: Vec<Problem>,
}

impl Decor {
    pub fn load(home: &Home) -> Self {
        let mut folder = Folder {
            path: home.join("art"),
            warnings: Vec::new(),
        };
        let mut backdrop = |name| folder.art(name).map(|art| art.to_screen());
        Self {
            lobby: backdrop("lobby.ans"),
            forms: backdrop("forms.ans"),
            scores: backdrop("scores.ans"),
            welcome: folder.art("welcome.ans"),
            goodbye: folder.art("goodbye.ans"),
            themes: folder.themes().unwrap_or_default(),
            warnings: folder.warnings,
        }
    }
}

struct Folder {
    path: PathBuf,
    warnings: Vec<Problem>,
}

impl Folder {
    fn art(&mut self, name: &str) -> Option<Art> {
        let (path, bytes) = self.read(name)?;
        let art = Art::parse(&bytes)
            .map_err(|why| self.reject(&path, &why))
            .ok()?;
        let foreign = art
            .foreign_code()
            .map(|code| Problem::new(&path, None, code));
        self.warnings.extend(foreign);
        Some(art)
    }

    fn themes(&mut self) -> Option<Themes> {
        let (path, bytes) = self.read("theme.toml")?;
        let text = text::decode(&bytes);
        let doors = Vec::from_iter(BUILT_IN.iter().map(|door| &*door.info.name));
        Some(Themes::parse(
            &File { path, text },
            &doors,
            &mut self.warnings,
        ))
    }

    fn read(&mut self, name: &str) -> Option<(PathBuf, Vec<u8>)> {
        let path = home::any_case(&self.path, name);
        path.symlink_metadata().ok()?;
        match home::read_bounded(&path, MAX_FILE) {
            Ok(bytes) => Some((path, bytes)),
            Err(error) => {
                self.reject(&path, &error.to_string());
                None
            }
        }
    }

    fn reject(&mut self, path: &Path, why: &str) {
        let warning = Problem::new(path, None, format!("is not used: {why}"));
        self.warnings.push(warning);
    }
}
