//! `[doors.NAME]`, in the board's file and in a node's.

use std::path::PathBuf;

use kit::DoorInfo;

use super::Section;
use crate::home::Home;

/// One built-in door's settings.
#[derive(Clone, Debug)]
pub struct DoorConfig {
    pub info: &'static DoorInfo,
    pub enabled: bool,
    pub top_scores: usize,
    /// The door's own settings that the sysop gave.
    pub values: Vec<(&'static str, i64)>,
    pub bulletin_ansi: Option<PathBuf>,
    pub bulletin_text: Option<PathBuf>,
}

impl DoorConfig {
    /// Every door, from the board's file.
    pub(super) fn read_all(doors: &mut Section, home: &Home) -> Vec<Self> {
        let read = |info: &&'static DoorInfo| {
            let section = &mut doors.table(info.name);
            let mut bulletin = |key, extension| {
                let wanted = "the path of a file, or NONE";
                match section.parsed(key, wanted, |path| {
                    (!path.is_empty()).then(|| path.to_owned())
                }) {
                    Some(path) if path.eq_ignore_ascii_case("NONE") => None,
                    Some(path) => Some(home.join(path)),
                    None => Some(home.join(format!("bulletins/{}.{extension}", info.name))),
                }
            };
            let defaults = Self {
                info,
                enabled: true,
                top_scores: info.top_scores,
                values: Vec::new(),
                bulletin_ansi: bulletin("bulletin_ansi", "ans"),
                bulletin_text: bulletin("bulletin_text", "txt"),
            };
            defaults.changed_by(section)
        };
        crate::doors::ALL.iter().map(read).collect()
    }

    /// The doors that a node's file changes.
    pub(super) fn read_overrides(doors: &mut Section, board: &[Self]) -> Vec<Self> {
        let read = |door: &Self| {
            let section = &mut doors.table(door.info.name);
            section
                .is_present()
                .then(|| door.clone().changed_by(section))
        };
        board.iter().filter_map(read).collect()
    }

    fn changed_by(mut self, section: &mut Section) -> Self {
        self.enabled = section.flag("enabled").unwrap_or(self.enabled);
        self.top_scores = section
            .number("top_scores", 1..=50)
            .unwrap_or(self.top_scores);
        for setting in self.info.settings {
            if let Some(value) = section.number(setting.key, setting.range.clone()) {
                self.values.retain(|(key, _)| *key != setting.key);
                self.values.push((setting.key, value));
            }
        }
        self
    }
}
