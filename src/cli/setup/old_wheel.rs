//! Taking over an install of the DOS Wheel of Fortune door: WOF.CFG, WOFx.CFG and WOF.DAT.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use kit::{Contents, Line, MemoryFolder, Style};
use toml_edit::Value;

use super::content::OLD_PUZZLES;
use super::draft::{Draft, Target};
use super::{dos_path, wheel_key, wheel_values};
use crate::cli::output;
use crate::home;
use crate::ids::NodeId;
use crate::problem::Problem;

const MAX_CONFIG: u64 = 64 << 10;
const MAX_PUZZLES: u64 = 4 << 20;

/// A config has one value a line. Line 6 is of no use here.
const LINES: usize = 10;
const DROP_FILE: usize = 1;
const NAMES: [(usize, &str); 2] = [(2, "board.name"), (3, "board.sysop")];
const FIRST_AFTER_NAMES: usize = 4;
const BULLETINS: [(usize, &str); 2] = [(4, "bulletin_text"), (5, "bulletin_ansi")];
const NUMBERS: [(usize, &str); 4] = [
    (7, "chances"),
    (8, "rounds_per_day"),
    (9, "time_minutes"),
    (10, "top_scores"),
];

/// Puts the settings in the draft, showing each, and returns the puzzle list if it is usable.
/// `given` is the old door's folder, or one config file in it.
pub fn import(draft: &mut Draft, given: &Path) -> Result<Option<Vec<u8>>> {
    let given = std::path::absolute(given)?;
    let (folder, paths) = match given.parent() {
        Some(folder) if !given.is_dir() => {
            let name = given.file_name().unwrap_or_default().to_string_lossy();
            (folder, vec![home::any_case(folder, &name)])
        }
        _ => (given.as_path(), configs_in(&given)?),
    };
    let puzzles = home::any_case(folder, OLD_PUZZLES);
    ensure!(
        !paths.is_empty() || puzzles.exists(),
        "{} has no WOF.CFG, WOFx.CFG or WOF.DAT; name the old door's folder",
        folder.display()
    );
    let first_node: NodeId = "1".parse().map_err(|_| anyhow!("there is no node 1"))?;
    let has_first = paths.iter().any(|path| node_of(path) == Some(first_node));
    for (index, path) in paths.iter().enumerate() {
        let old = OldConfig::read(path, folder)?;
        heading(path)?;
        if index == 0 {
            old.take_board(draft)?;
        }
        if let Some(id) = node_of(path).or((!has_first).then_some(first_node)) {
            old.take_node(draft, id)?;
        }
    }
    if !puzzles.exists() {
        output::say("There is no WOF.DAT, so the puzzles stay as they are.")?;
        return Ok(None);
    }
    read_puzzles(draft, &puzzles)
}

/// WOF.CFG, then the nodes' files in order.
fn configs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default();
        name.eq_ignore_ascii_case("WOF.CFG") || node_of(path).is_some()
    });
    paths.sort_by_key(|path| (node_of(path), path.clone()));
    Ok(paths)
}

fn node_of(path: &Path) -> Option<NodeId> {
    let name = path.file_name()?.to_str()?.to_ascii_uppercase();
    name.strip_prefix("WOF")?.strip_suffix(".CFG")?.parse().ok()
}

struct OldConfig<'a> {
    path: &'a Path,
    folder: &'a Path,
    /// Each field's line number and text.
    fields: Vec<(usize, String)>,
}

impl<'a> OldConfig<'a> {
    fn read(path: &'a Path, folder: &'a Path) -> Result<Self> {
        let text = text::decode(&read(path, MAX_CONFIG)?);
        let trimmed = |line: &str| line.trim().trim_matches('"').to_owned();
        let lines = (1..).zip(text.lines().map(trimmed));
        let mut fields: Vec<_> = lines.skip_while(|(_, line)| line.is_empty()).collect();
        // With every field filled in, a blank line can only be spacing.
        if fields.iter().filter(|(_, line)| !line.is_empty()).count() >= LINES {
            fields.retain(|(_, line)| !line.is_empty());
        }
        let old = Self {
            path,
            folder,
            fields,
        };
        let drop_file = old.field(DROP_FILE).unwrap_or_default().replace('\\', "/");
        let name = drop_file.rsplit(['/', ':']).next().unwrap_or_default();
        if dropfile::Format::of(Path::new(name)).is_none() {
            let fix = r"the first value must be the drop file's path, such as C:\BBS\DOOR.SYS";
            return Err(old.fault(DROP_FILE, fix));
        }
        // Past the names, one lost line would move every later value to another setting.
        let count = (1..=LINES).rfind(|&field| old.field(field).is_some());
        if let Some(count @ FIRST_AFTER_NAMES..LINES) = count {
            let fix =
                format!("the file ends after {count} of its {LINES} values; add the missing lines");
            return Err(old.fault(count, fix));
        }
        Ok(old)
    }

    fn field(&self, field: usize) -> Option<&str> {
        let (_, text) = self.fields.get(field - 1)?;
        Some(text.as_str()).filter(|text| !text.is_empty())
    }

    fn line(&self, field: usize) -> usize {
        self.fields.get(field - 1).map_or(field, |(line, _)| *line)
    }

    fn fault(&self, field: usize, message: impl ToString) -> anyhow::Error {
        let problem = Problem::new(self.path, Some(self.line(field)), message.to_string());
        anyhow!("{problem}")
    }

    fn number(&self, field: usize) -> Option<Value> {
        let text = self.field(field)?;
        Some(text.parse::<i64>().map_or(text.into(), Value::from))
    }

    fn take_board(&self, draft: &mut Draft) -> Result<()> {
        for (field, key) in NAMES {
            if let Some(name) = self.field(field) {
                self.take(draft, Target::Board, field, key, name.into())?;
            }
        }
        for (field, key) in BULLETINS {
            let key = wheel_key(key);
            match self.field(field) {
                Some(none) if none.eq_ignore_ascii_case("NONE") => {
                    self.take(draft, Target::Board, field, &key, "NONE".into())?;
                }
                _ => self.take_path(draft, Target::Board, field, &key)?,
            }
        }
        for (field, key) in NUMBERS {
            if let Some(number) = self.number(field) {
                self.take(draft, Target::Board, field, &wheel_key(key), number)?;
            }
        }
        Ok(())
    }

    /// Its drop file, and those of its numbers that differ from the board's.
    fn take_node(&self, draft: &mut Draft, id: NodeId) -> Result<()> {
        let target = Target::Node(id);
        self.take_path(draft, target, DROP_FILE, "drop_file")?;
        let door = Value::from(&*wheel::DOOR.name);
        self.take(draft, target, DROP_FILE, "door", door)?;
        let board = wheel_values(draft)?;
        for (field, key) in NUMBERS {
            let differs = |number: &Value| {
                let same =
                    |&(name, _, value): &_| name == key && number.as_integer() == Some(value);
                !board.iter().any(same)
            };
            if let Some(number) = self.number(field).filter(differs) {
                self.take(draft, target, field, &wheel_key(key), number)?;
            }
        }
        Ok(())
    }

    fn take_path(&self, draft: &mut Draft, target: Target, field: usize, key: &str) -> Result<()> {
        let Some(dos) = self.field(field) else {
            return Ok(());
        };
        let found = dos_path::find(dos, self.folder);
        match found.as_deref().and_then(Path::to_str) {
            Some(path) => self.take(draft, target, field, key, path.into()),
            None => {
                let note = format!("is not set: found no folder for {}", text::clean(dos));
                self.show(target, field, key, &note)
            }
        }
    }

    fn take(
        &self,
        draft: &mut Draft,
        target: Target,
        field: usize,
        key: &str,
        value: Value,
    ) -> Result<()> {
        let shown = format!("= {value}");
        let changed = draft.change(target, key, Some(value));
        changed.map_err(|error| self.fault(field, format!("{error:#}")))?;
        self.show(target, field, key, &shown)
    }

    fn show(&self, target: Target, field: usize, key: &str, outcome: &str) -> Result<()> {
        let owner = match target {
            Target::Board => String::new(),
            Target::Node(id) => format!("node {id}'s "),
        };
        let line = self.line(field);
        output::say(format!("  line {line:<3}{owner}{key} {outcome}"))
    }
}

/// Has the door itself read the list.
fn read_puzzles(draft: &Draft, path: &Path) -> Result<Option<Vec<u8>>> {
    let bytes = read(path, MAX_PUZZLES)?;
    let mut setup = draft.catalog().all.find(&wheel::DOOR.name)?.setup();
    let mut deck = |files: &[(&str, &[u8])]| {
        (setup.folder, setup.contents) = (MemoryFolder::with(files), Contents::default());
        (wheel::BUILT_IN.load)(&mut setup)
            .deck()
            .map(|deck| deck.cards)
    };
    let built_in = deck(&[]);
    let own = deck(&[(OLD_PUZZLES, &bytes)]).filter(|own| Some(own) != built_in.as_ref());

    heading(path)?;
    for warning in setup.warnings {
        let line = warning.line.map(|line| format!("line {line} "));
        let message = text::clean(&warning.message);
        output::say(format!("  {}{message}", line.unwrap_or_default()))?;
    }
    let count = own.map_or(0, |cards| cards.len());
    output::say(format!("  Puzzles understood: {count}"))?;
    Ok((count > 0).then_some(bytes))
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    home::read_bounded(path, limit).with_context(|| format!("cannot read {}", path.display()))
}

fn heading(path: &Path) -> Result<()> {
    output::line(&Line::new(Style::BOLD, path.display().to_string()))
}
