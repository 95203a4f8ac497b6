//! `[external.NAME]`: other people's doors.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use external::{Channel, Program};
use kit::{BuiltIn, Charset, DoorInfo, Tally};

use super::{CHARSETS, DoorConfig, DoorKind, Location, Schedule, Section, confinement, remote};
use crate::home::Home;
use crate::problem::Problem;

const MAX_NAME: usize = 32;
const CHANNELS: [(&str, Channel); 7] = [
    ("pty", Channel::Pty),
    ("pipes", Channel::Pipes),
    ("socket", Channel::Socket),
    ("dos", Channel::Dos),
    ("dosbox", Channel::Dosbox),
    ("rlogin", Channel::Rlogin),
    ("telnet", Channel::Telnet),
];
const TALLIES: [(&str, Tally); 2] = [("best", Tally::Best), ("total", Tally::Sum)];
const TOP_SCORES: usize = 10;
const RANKING_KEYS: [&str; 3] = ["top_scores", "bulletin_ansi", "bulletin_text"];
const FORMATS: &str = "DOOR32.SYS, DOOR.SYS, CHAIN.TXT, PCBOARD.SYS, DORINFO1.DEF or CALLINFO.BBS";
const WORDS: &str = r#"words in quotes, such as ["./door", "-n", "1"]"#;
const DOS_PATHS: &str = r"DOS paths in single quotes, such as ['C:\BBS\LORD']";
/// The keys that [`Program::problems`] can find fault with.
const CHECKED_KEYS: [&str; 11] = [
    "command",
    "folder",
    "channel",
    "environment",
    "maintenance",
    "cleanup",
    "old_paths",
    "confine",
    "readable",
    "writable",
    "scoring",
];

/// One external door, and where its settings are.
#[derive(Clone, Debug)]
pub struct External {
    pub program: Program,
    pub schedule: Option<Schedule>,
    /// The titles and paths of the door's own files that callers may read.
    pub files: Vec<(String, PathBuf)>,
    locations: [(&'static str, Location); CHECKED_KEYS.len()],
}

impl External {
    /// The doors, enabled or not. None may have the name of one that is `built_in`.
    pub(super) fn read_all(
        doors: &mut Section,
        home: &Home,
        built_in: &[&BuiltIn],
    ) -> Vec<DoorConfig> {
        let (names, mut folders) = (doors.keys(), Vec::new());
        let read = |key: String| {
            let name = key.to_ascii_lowercase();
            if let Some(fault) = name_fault(&name, built_in) {
                doors.report(&key, fault);
            }
            let section = &mut doors.table(&key);
            let program = read_program(&name, section, home);
            folders.push(program.folder.clone());
            Self::read(&name, program, section, home)
        };
        let mut doors: Vec<_> = names.into_iter().filter_map(read).collect();
        confinement::set_off_limits(&mut doors, folders, home, built_in);
        doors
    }

    fn read(
        name: &str,
        program: Program,
        section: &mut Section,
        home: &Home,
    ) -> Option<DoorConfig> {
        let schedule = Schedule::read(section, &program.maintenance);
        let blurb = section.parsed("blurb", "text", |line| Some(text::clean(line)));
        let files = read_files(&mut section.table("files"));
        let has_runner = section.has("command") || program.remote.is_some();
        if section.is_present() && !has_runner {
            section.report("command", format!("is missing; give a list of {WORDS}"));
        }
        let mut info = DoorInfo::plain(name, &program.title, blurb.unwrap_or_default());
        info.scoring.tally = section.choice("scoring", &TALLIES).unwrap_or(Tally::Best);
        for key in RANKING_KEYS
            .iter()
            .filter(|key| section.has(key) && !program.is_scored)
        {
            section.report(key, r#"needs scoring = "best" or "total""#);
        }
        let top_scores = program.is_scored.then_some(TOP_SCORES);
        let locations = CHECKED_KEYS.map(|key| (key, section.location(key)));
        let kind = DoorKind::External(Box::new(Self {
            program,
            schedule,
            files,
            locations,
        }));
        let door = DoorConfig::new(info, kind, top_scores, section, home);
        has_runner.then_some(door)
    }

    /// What would keep the door from running.
    pub fn problems(&self) -> Vec<Problem> {
        let [(_, command), ..] = &self.locations;
        let placed = |(key, message)| {
            let found = self.locations.iter().find(|(known, _)| *known == key);
            let location = found.map_or(command, |(_, location)| location);
            location.problem(format!("will not work: {message}"))
        };
        self.program.problems().into_iter().map(placed).collect()
    }
}

fn name_fault(name: &str, built_in: &[&BuiltIn]) -> Option<String> {
    let is_word = name.starts_with(|ch: char| ch.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|ch| ch.is_ascii_alphanumeric() || "-_".contains(ch));
    if !is_word || name.len() > MAX_NAME {
        return Some(format!(
            "cannot name a door; use up to {MAX_NAME} letters, digits, - or _"
        ));
    }
    let is_taken = built_in.iter().any(|door| door.info.name == name);
    is_taken.then(|| "is the name of a built-in door; choose another".to_owned())
}

fn read_program(name: &str, section: &mut Section, home: &Home) -> Program {
    let word = |word: &str| (!word.contains('\0')).then(|| word.to_owned());
    let line = |line: &str| Some(text::clean(line));
    let path = |path: &str| (!path.is_empty()).then(|| home.join(path));

    let command = section.list("command", WORDS, word).unwrap_or_default();
    let folder = section.parsed("folder", "the path of a folder", path);
    let drop_file = section.parsed("drop_file", FORMATS, |format| format.parse().ok());
    let channel = section.choice("channel", &CHANNELS).unwrap_or(Channel::Pty);
    let usual_charset = if channel.is_dos() || channel.is_remote() || drop_file.is_some() {
        Charset::Cp437
    } else {
        Charset::Utf8
    };
    let minutes = section
        .number("maintenance_minutes", 1..=1440)
        .unwrap_or(10);
    Program {
        name: name.to_owned(),
        title: (section.parsed("title", "text", line))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| name.to_owned()),
        // Copies of DOSBox cannot see each other's file locks.
        max_callers: section
            .number("max_callers", 1..=65_535)
            .or((channel == Channel::Dosbox).then_some(1)),
        command,
        makes_folder: folder.is_none(),
        folder: folder.unwrap_or_else(|| home.door_folder(name)),
        run_folder: home.join("run"),
        environment: read_environment(&mut section.table("environment")),
        drop_file,
        channel,
        remote: remote::read(section, channel),
        confine: confinement::read_switch(section, channel),
        confinement: confinement::read_lists(section, home),
        charset: section
            .choice("charset", &CHARSETS)
            .unwrap_or(usual_charset),
        is_scored: section.has("scoring"),
        pause: section.flag("pause").unwrap_or(false),
        hangup_time: (section.number("hangup_seconds", 1..=3600))
            .map_or(channel.usual_hangup_time(), Duration::from_secs),
        cleanup: section.list("cleanup", WORDS, word).unwrap_or_default(),
        old_paths: section
            .list("old_paths", DOS_PATHS, word)
            .unwrap_or_default(),
        maintenance: section.list("maintenance", WORDS, word).unwrap_or_default(),
        maintenance_limit: Duration::from_secs(minutes * 60),
    }
}

fn read_environment(section: &mut Section) -> BTreeMap<String, String> {
    let names = section.keys().into_iter();
    names
        .filter_map(|name| section.text(&name).map(|value| (name, value)))
        .collect()
}

/// In the order in which the sysop wrote them. A DOS path may have backslashes.
fn read_files(section: &mut Section) -> Vec<(String, PathBuf)> {
    let path = |path: &str| {
        let is_path = !path.is_empty() && !path.contains([':', '\0']);
        is_path.then(|| PathBuf::from(path.replace('\\', "/")))
    };
    let wanted = "a path from the door's folder, with no drive";
    let titles = section.keys_as_written().into_iter();
    titles
        .filter_map(|title| Some((text::clean(&title), section.parsed(&title, wanted, path)?)))
        .collect()
}
