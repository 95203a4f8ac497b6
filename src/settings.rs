//! The config together with the doors and art that it names. A reload replaces all of it at once.

use std::sync::{Arc, PoisonError, RwLock};

use crate::catalog::{BUILT_IN, Catalog};
use crate::config::{BadConfig, Config, Files};
use crate::decor::Decor;
use crate::home::Home;
use crate::problem::Problem;

pub struct Settings {
    pub config: Config,
    pub catalog: Catalog,
    pub decor: Decor,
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
        let settings = Self {
            catalog: Catalog::new(home, &config),
            config,
            decor: Decor::load(home),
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
            self.config.lobby.warnings.clone(),
            self.catalog.load(),
            self.decor.warnings.clone(),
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
