//! What every door's settings come to, and `[doors.NAME]` in the board's file and in a node's.

use std::path::PathBuf;
use std::sync::Arc;

use kit::{Allowed, BuiltIn, DoorInfo, Setting};

use super::{EntryRules, External, Location, Placement, Section};
use crate::home::Home;

/// One door's settings, whatever kind of door it is.
#[derive(Clone, Debug)]
pub struct DoorConfig {
    pub info: Arc<DoorInfo>,
    pub enabled: bool,
    pub placement: Placement,
    pub rules: EntryRules,
    /// Whether it has leaderboards, weekly winners and bulletins.
    pub ranked: bool,
    pub top_scores: usize,
    pub bulletins: Vec<Bulletin>,
    pub kind: DoorKind,
}

#[derive(Clone, Debug)]
pub enum DoorKind {
    /// With those of its own settings that the sysop gave.
    BuiltIn(&'static BuiltIn, Vec<(&'static str, i64)>),
    External(Box<External>),
}

/// A file of scores or news, for a BBS to show.
#[derive(Clone, Debug)]
pub struct Bulletin {
    pub path: PathBuf,
    pub in_color: bool,
    pub location: Location,
    /// `None` for the door's own table.
    pub mode: Option<String>,
}

impl Bulletin {
    /// Those of a door or a mode. `by_default` says whether the one in colour, or the plain one,
    /// is written if the sysop names no file for it.
    pub(super) fn read(
        table: &DoorInfo,
        section: &mut Section,
        home: &Home,
        by_default: impl Fn(bool) -> bool,
    ) -> Vec<Self> {
        let bulletin = |(key, extension, in_color)| {
            let path = section.parsed(key, "the path of a file, or NONE", |path| {
                (!path.is_empty()).then(|| path.to_owned())
            });
            let usual = format!("bulletins/{}.{extension}", table.name.replace('/', "."));
            let path = path.or(by_default(in_color).then_some(usual))?;
            (!path.eq_ignore_ascii_case("NONE")).then(|| Self {
                path: home.join(path),
                in_color,
                location: section.location(key),
                mode: table.mode_name().map(str::to_owned),
            })
        };
        let kinds = [
            ("bulletin_ansi", "ans", true),
            ("bulletin_text", "txt", false),
        ];
        kinds.into_iter().filter_map(bulletin).collect()
    }
}

impl DoorConfig {
    /// The `door` key, which names one of `doors` to stand in place of the lobby.
    pub(super) fn read_choice(section: &mut Section, doors: &[Self]) -> Option<String> {
        let names = doors
            .iter()
            .map(|door| (&*door.info.name, &*door.info.name));
        section
            .choice("door", &Vec::from_iter(names))
            .map(String::from)
    }

    /// A built-in door, from the board's `[doors]`.
    pub(super) fn read(door: &'static BuiltIn, doors: &mut Section, home: &Home) -> Self {
        let (section, kind) = (
            &mut doors.table(&door.info.name),
            DoorKind::BuiltIn(door, Vec::new()),
        );
        Self::new(
            door.info.clone(),
            kind,
            Some(door.top_scores),
            section,
            home,
        )
    }

    /// Reads the keys that every door has. A ranked door gives its usual `top_scores`.
    pub(super) fn new(
        info: DoorInfo,
        kind: DoorKind,
        top_scores: Option<usize>,
        section: &mut Section,
        home: &Home,
    ) -> Self {
        let mut bulletins = Bulletin::read(&info, section, home, |_| true);
        let own = bulletins.clone();
        for (mode, name) in info
            .tables()
            .filter_map(|table| Some((table, table.mode_name()?)))
        {
            let door_has = |in_color| own.iter().any(|own| own.in_color == in_color);
            bulletins.extend(Bulletin::read(
                mode,
                &mut section.table(name),
                home,
                door_has,
            ));
        }
        bulletins.retain(|_| top_scores.is_some());
        let defaults = Self {
            bulletins,
            info: Arc::new(info),
            enabled: true,
            placement: Placement::read(section),
            rules: EntryRules::OPEN,
            ranked: top_scores.is_some(),
            top_scores: top_scores.unwrap_or(0),
            kind,
        };
        defaults.changed_by(section)
    }

    /// The doors that a node's `[doors]` changes.
    pub(super) fn read_overrides(doors: &mut Section, board: &[Self]) -> Vec<Self> {
        let built_in = |door: &&Self| matches!(door.kind, DoorKind::BuiltIn(..));
        let read = |door: &Self| {
            let section = &mut doors.table(&door.info.name);
            section
                .is_present()
                .then(|| door.clone().changed_by(section))
        };
        board.iter().filter(built_in).filter_map(read).collect()
    }

    fn changed_by(mut self, section: &mut Section) -> Self {
        self.enabled = section.flag("enabled").unwrap_or(self.enabled);
        self.rules = self.rules.changed_by(section);
        self.top_scores = section
            .number("top_scores", 1..=50)
            .unwrap_or(self.top_scores);
        if let DoorKind::BuiltIn(door, values) = &mut self.kind {
            for setting in door.settings {
                if let Some(value) = read_setting(setting, section) {
                    values.retain(|(key, _)| *key != setting.key);
                    values.push((setting.key, value));
                }
            }
        }
        self
    }
}

fn read_setting(Setting { key, allowed, .. }: &Setting, section: &mut Section) -> Option<i64> {
    match allowed {
        Allowed::Number(range) => section.number(key, range.clone()),
        Allowed::Switch => section.flag(key).map(i64::from),
        Allowed::Choice(words) => {
            section.choice(key, &Vec::from_iter(words.iter().copied().zip(0..)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{File, section};

    fn read(allowed: Allowed, text: &str) -> Result<i64, String> {
        let (key, help, default) = ("key", "", 0);
        let setting = Setting {
            key,
            allowed,
            default,
            help,
        };
        let (path, text, mut problems) = ("a.toml".into(), text.into(), Vec::new());
        let read = |section: &mut Section| read_setting(&setting, section);
        let value = section::parse(&File { path, text }, &mut problems, read);
        value.ok_or_else(|| problems.remove(0).message)
    }

    #[test]
    fn a_setting_can_be_a_switch_or_a_choice() {
        let choice = || Allowed::Choice(&["own", "shared"]);
        assert_eq!(read(Allowed::Switch, "key = true"), Ok(1));
        assert_eq!(read(choice(), "KEY = 'Shared'"), Ok(1));
        assert_eq!(
            read(Allowed::Switch, "key = 1").unwrap_err(),
            "key must be true or false"
        );
        assert!(
            read(choice(), "key = 'x'")
                .unwrap_err()
                .contains("one of own, shared")
        );
    }
}
