//! Puzzle lists: the built-in ones, and the sysop's.

mod columns;
mod json;
mod rows;
mod table;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use kit::Setup;

use crate::puzzle::Puzzle;
use table::Table;

pub const FILE_NAME: &str = "puzzles.txt";
pub const BUILT_IN: &str = include_str!("../content/puzzles.txt");
const PRACTICE: &str = include_str!("../content/practice.txt");

/// In order of preference.
const FILE_NAMES: [&str; 2] = [FILE_NAME, "WOF.DAT"];
/// Failing those, any file with one of these endings is the list.
const ENDINGS: [&str; 4] = [".csv", ".tsv", ".json", ".jsonl"];
const MAX_FILE_BYTES: u64 = 4 << 20;
/// So that a file of something else does not flood the log.
const MAX_LINE_WARNINGS: usize = 100;
/// A list from the television show repeats thousands of phrases, which would hide its faults.
const MAX_REPEAT_WARNINGS: usize = 5;

/// A list that has been read.
#[derive(Debug, Default)]
pub struct List {
    pub puzzles: Vec<Puzzle>,
    /// The number of each line that was skipped, and why. JSON's entries are named in the cause.
    pub skipped: Vec<(Option<usize>, String)>,
    /// The same for each line whose phrase came before.
    pub repeats: Vec<(Option<usize>, String)>,
    /// What to tell the sysop if the columns could not be told apart.
    pub doubt: Option<String>,
}

/// The error says why it is no list at all.
pub fn parse(source: &str) -> Result<List, String> {
    let table = Table::read(source)?;
    let mut list = List::default();
    let mut first_rows = HashMap::new();
    let place = if table.is_json() {
        "in entry"
    } else {
        "on line"
    };
    let located = |number: usize, cause: String| match table.is_json() {
        true => (None, format!("{place} {number}, {cause}")),
        false => (Some(number), cause),
    };
    for row in &table.rows {
        match table.puzzle(row) {
            Err(cause) => list.skipped.push(located(row.number, cause)),
            Ok(puzzle) => match first_rows.entry(puzzle.identity()) {
                Entry::Occupied(first) => {
                    let cause = format!("the phrase is already {place} {}", first.get());
                    list.repeats.push(located(row.number, cause));
                }
                Entry::Vacant(first) => {
                    first.insert(row.number);
                    list.puzzles.push(puzzle);
                }
            },
        }
    }
    list.doubt = list.puzzles.first().filter(|_| !table.is_sure).map(|first| {
        format!(
            "cannot tell the columns apart, and took {:?} for a phrase and {:?} for its category; \
             name them Phrase and Category in a first line, or in JSON's keys",
            first.phrase, first.category
        )
    });
    Ok(list)
}

/// Whether a file of this name in the door's folder is a puzzle list.
pub fn is_list(name: &str) -> bool {
    preference(name).is_some()
}

fn preference(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    let named = FILE_NAMES
        .iter()
        .position(|known| known.eq_ignore_ascii_case(&name));
    let is_table = !name.starts_with(['.', '~']) && ENDINGS.iter().any(|end| name.ends_with(end));
    named.or(is_table.then_some(FILE_NAMES.len()))
}

/// The practice puzzles that are not among `ranked`. Practice is unlimited and shows the
/// answers, so it must never draw on puzzles that a week may bring.
pub fn practice(ranked: &[Puzzle]) -> Vec<Puzzle> {
    without(&parse(PRACTICE).unwrap_or_default().puzzles, ranked)
}

/// Those of `puzzles` that no answer to one of `others` solves.
pub fn without(puzzles: &[Puzzle], others: &[Puzzle]) -> Vec<Puzzle> {
    let others: HashSet<String> = others.iter().map(Puzzle::identity).collect();
    let is_free = |puzzle: &&Puzzle| !others.contains(&puzzle.identity());
    puzzles.iter().filter(is_free).cloned().collect()
}

/// The sysop's puzzles: none if there is no list, or none that can be used.
pub fn from_folder(setup: &mut Setup, per_week: usize) -> Vec<Puzzle> {
    let files = setup.folder.list();
    let names = files.iter().map(|file| file.name.as_str());
    let mut names = Vec::from_iter(names.filter(|name| is_list(name)));
    names.sort_by_key(|&name| (preference(name), name));
    let mut names = names.into_iter();
    let Some(name) = names.next() else {
        return Vec::new();
    };
    for other in names {
        setup.warn(other, None, format!("not used, because {name} comes first"));
    }
    read(setup, name, per_week).unwrap_or_else(|cause| {
        setup.warn(name, None, format!("{cause}; using the built-in puzzles"));
        Vec::new()
    })
}

fn read(setup: &mut Setup, name: &str, per_week: usize) -> Result<Vec<Puzzle>, String> {
    let bytes = setup.folder.read(name, MAX_FILE_BYTES);
    let bytes = bytes.map_err(|error| format!("cannot be read ({error})"))?;
    let List {
        puzzles,
        skipped,
        repeats,
        doubt,
    } = parse(&text::decode(&bytes))?;
    if let Some(doubt) = doubt {
        setup.warn(name, None, doubt);
    }
    for (lines, most, fate) in [
        (skipped, MAX_LINE_WARNINGS, "were skipped"),
        (
            repeats,
            MAX_REPEAT_WARNINGS,
            "repeat a phrase, and were skipped",
        ),
    ] {
        for (line, cause) in lines.iter().take(most) {
            setup.warn(name, *line, format!("skipped: {cause}"));
        }
        if let more @ 1.. = lines.len().saturating_sub(most) {
            setup.warn(name, None, format!("{more} more lines {fate}"));
        }
    }
    let count = puzzles.len();
    if count == 0 {
        return Err("has no usable PHRASE;Category line".into());
    }
    if count < per_week {
        let message = format!(
            "a week needs {per_week} puzzles and this list has {count}, so some will repeat; \
             add puzzles or lower rounds_per_day"
        );
        setup.warn(name, None, message);
    }
    Ok(puzzles)
}

#[cfg(test)]
mod tests;
