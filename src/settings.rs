//! The config together with the doors and art that it names. A reload replaces all of it at once.

use std::sync::{Arc, PoisonError, RwLock};

use crate::ansi_art::Art;
use crate::catalog::{BUILT_IN, Catalog};
use crate::config::{BadConfig, Config, Files};
use crate::home::{self, Home};
use crate::problem::Problem;

const MAX_ART: u64 = 1 << 20;

pub struct Settings {
    pub config: Config,
    pub catalog: Catalog,
    /// The sysop's own art, in place of the built-in screens.
    pub welcome: Option<Art>,
    pub goodbye: Option<Art>,
    art_warnings: Vec<Problem>,
}

impl Settings {
    /// Fails if the config has any mistake.
    pub fn load(home: &Home) -> Result<Self, BadConfig> {
        match Self::read(home) {
            (settings, mistakes) if mistakes.is_empty() => Ok(settings),
            (_, mistakes) => Err(BadConfig(mistakes)),
        }
    }

    /// Takes the default wherever the config has a mistake, and returns those too.
    pub fn read(home: &Home) -> (Self, Vec<Problem>) {
        let (config, mistakes) = Config::parse(&Files::read(home), home, BUILT_IN);
        let mut art_warnings = Vec::new();
        let settings = Self {
            catalog: Catalog::new(home, &config),
            config,
            welcome: load_art(home, "welcome.ans", &mut art_warnings),
            goodbye: load_art(home, "goodbye.ans", &mut art_warnings),
            art_warnings,
        };
        (settings, mistakes)
    }

    /// What the sysop should fix, though it does not stop the board. This loads the doors.
    pub fn warnings(&self) -> Vec<Problem> {
        let rlogin = self
            .config
            .rlogin
            .as_ref()
            .map(|rlogin| rlogin.warnings.clone());
        [
            rlogin.unwrap_or_default(),
            self.catalog.load(),
            self.art_warnings.clone(),
        ]
        .concat()
    }
}

/// The settings in force. Whoever takes them keeps that version, so a reload upsets no game.
#[derive(Clone)]
pub struct CurrentSettings(Arc<RwLock<Arc<Settings>>>);

impl CurrentSettings {
    pub fn new(settings: Settings) -> Self {
        Self(Arc::new(RwLock::new(Arc::new(settings))))
    }

    pub fn get(&self) -> Arc<Settings> {
        self.0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn set(&self, settings: Settings) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(settings);
    }
}

fn load_art(home: &Home, name: &str, warnings: &mut Vec<Problem>) -> Option<Art> {
    let path = home::any_case(&home.join("art"), name);
    path.symlink_metadata().ok()?;
    let bytes = home::read_bounded(&path, MAX_ART).map_err(|error| error.to_string());
    let art = bytes.and_then(|bytes| Art::parse(&bytes));
    art.map_err(|why| warnings.push(Problem::new(&path, None, format!("is not used: {why}"))))
        .ok()
}
