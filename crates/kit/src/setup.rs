//! What a built-in door is loaded from: the sysop's settings and files.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::Folder;

/// One key under `[doors.NAME]`. The host refuses a value that is not allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: &'static str,
    pub allowed: Allowed,
    pub default: i64,
    /// One line for the config file.
    pub help: &'static str,
}

/// What the sysop may write for a [`Setting`], and the number that the door then gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Allowed {
    Number(RangeInclusive<i64>),
    /// `false` or `true`, as 0 or 1.
    Switch,
    /// One of these words, as its place among them.
    Choice(&'static [&'static str]),
}

/// Something wrong in one of the door's files, which the sysop should fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Its name in the door's folder.
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

/// What a door is loaded from.
pub struct Setup {
    /// The settings that the sysop gave.
    pub values: Vec<(&'static str, i64)>,
    pub folder: Arc<dyn Folder>,
    pub warnings: Vec<Warning>,
}

impl Setup {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self {
            values: Vec::new(),
            folder,
            warnings: Vec::new(),
        }
    }

    /// The sysop's value, or the default.
    pub fn value(&self, setting: &Setting) -> i64 {
        let given = self.values.iter().find(|(key, _)| *key == setting.key);
        given.map_or(setting.default, |&(_, value)| value)
    }

    pub fn warn(&mut self, file: &str, line: Option<usize>, message: impl Into<String>) {
        self.warnings.push(Warning {
            file: file.to_owned(),
            line,
            message: message.into(),
        });
    }
}
