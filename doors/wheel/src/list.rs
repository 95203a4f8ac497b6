//! Puzzle lists: the built-in ones, and the sysop's.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use kit::Setup;

use crate::puzzle::Puzzle;

pub const FILE_NAME: &str = "puzzles.txt";
pub const BUILT_IN: &str = include_str!("../content/puzzles.txt");
const PRACTICE: &str = include_str!("../content/practice.txt");

/// In order of preference.
const FILE_NAMES: [&str; 2] = [FILE_NAME, "WOF.DAT"];
const MAX_FILE_BYTES: u64 = 4 << 20;
/// So that a file of something else does not flood the log.
const MAX_LINE_WARNINGS: usize = 100;

/// A list that has been read.
#[derive(Debug, Default)]
pub struct List {
    pub puzzles: Vec<Puzzle>,
    /// The number of each line that was skipped, and why.
    pub skipped: Vec<(usize, String)>,
}

pub fn parse(source: &str) -> List {
    let mut list = List::default();
    let mut first_lines = HashMap::new();
    for (number, line) in (1..).zip(source.lines()) {
        if line.chars().all(|ch| ch == ';' || ch.is_whitespace()) {
            continue;
        }
        match line.parse::<Puzzle>() {
            Err(cause) => list.skipped.push((number, cause)),
            Ok(heading) if heading.card().eq_ignore_ascii_case("PHRASE;Category") => {}
            Ok(puzzle) => match first_lines.entry(puzzle.identity()) {
                Entry::Occupied(first) => {
                    let cause = format!("the phrase is already on line {}", first.get());
                    list.skipped.push((number, cause));
                }
                Entry::Vacant(first) => {
                    first.insert(number);
                    list.puzzles.push(puzzle);
                }
            },
        }
    }
    list
}

/// The practice puzzles that are not among `ranked`. Practice is unlimited and shows the
/// answers, so it must never draw on puzzles that a week may bring.
pub fn practice(ranked: &[Puzzle]) -> Vec<Puzzle> {
    without(&parse(PRACTICE).puzzles, ranked)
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
    let mut names = FILE_NAMES.iter().flat_map(|wanted| {
        let names = files.iter().map(|file| file.name.as_str());
        names.filter(|name| name.eq_ignore_ascii_case(wanted))
    });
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
    let List { puzzles, skipped } = parse(&text::decode(&bytes));
    for (line, cause) in skipped.iter().take(MAX_LINE_WARNINGS) {
        setup.warn(name, Some(*line), format!("skipped: {cause}"));
    }
    if let more @ 1.. = skipped.len().saturating_sub(MAX_LINE_WARNINGS) {
        setup.warn(name, None, format!("{more} more lines were skipped"));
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
