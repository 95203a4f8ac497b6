//! What a built-in door is loaded from: the sysop's settings and files.

use std::any::Any;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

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

/// What a door has made of its files. A door is loaded again for each node that changes its
/// settings, and all those share this.
#[derive(Clone, Default)]
pub struct Contents(Arc<Mutex<HashMap<String, Content>>>);

type Content = (Box<dyn Any + Send>, Vec<Warning>);

/// What a door is loaded from.
pub struct Setup {
    /// The settings that the sysop gave.
    pub values: Vec<(&'static str, i64)>,
    pub folder: Arc<dyn Folder>,
    pub warnings: Vec<Warning>,
    pub contents: Contents,
}

impl Setup {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self {
            values: Vec::new(),
            folder,
            warnings: Vec::new(),
            contents: Contents::default(),
        }
    }

    /// The sysop's value, or the default.
    pub fn value(&self, setting: &Setting) -> i64 {
        let given = self.values.iter().find(|(key, _)| *key == setting.key);
        given.map_or(setting.default, |&(_, value)| value)
    }

    /// What `read` makes of the door's files, with its warnings. It runs once for each `name`,
    /// however many nodes have the door, so the name has to hold any setting that it depends on.
    pub fn content<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> T) -> T
    where
        T: Clone + Send + 'static,
    {
        let mut all = (self.contents.0.lock()).unwrap_or_else(PoisonError::into_inner);
        let (content, warnings) = all.entry(name.to_owned()).or_insert_with(|| {
            let mut own = Self::new(self.folder.clone());
            own.values.clone_from(&self.values);
            (Box::new(read(&mut own)), own.warnings)
        });
        self.warnings.extend(warnings.iter().cloned());
        let content = content.downcast_ref().cloned();
        content.expect("a door gives each kind of content its own name")
    }

    pub fn warn(&mut self, file: &str, line: Option<usize>, message: impl Into<String>) {
        self.warnings.push(Warning {
            file: file.to_owned(),
            line,
            message: message.into(),
        });
    }
}
