//! Guessing how a door is told about its node and its drop file.

use dropfile::Format;

use super::main_program::has_dos_stem;
use crate::plan::Plan;
use crate::program::mentions;
use crate::tree::{Tree, read_dos_text, stem_and_extension};
use crate::{batch, control};

const LARGEST_TEXT: usize = 256 * 1024;
const MOST_EXAMPLES: usize = 200;
const MOST_WORDS: usize = 16;

/// The program's arguments and its drop file. A settings file that it has is pointed at them.
pub(super) fn choose(plan: &mut Plan, program: &str) -> Result<(String, Format), String> {
    let stem = stem_and_extension(program).0;
    let examples = examples(&plan.tree, stem);
    let shows = |start| (examples.iter().flatten()).any(|word| word.starts_with(start));
    if let Some(name) = control_file(&plan.tree, stem) {
        control::connect(plan, &name)?;
        return Ok((r"/N%1 /PD:\".to_owned(), Format::DoorSys));
    }
    if let Some((name, format)) = point_settings_at_drop_file(plan, stem)? {
        let takes_node = examples.iter().any(|words| match &words[..] {
            [file, node] => file.ends_with(".CFG") && matches!(&**node, "1" | "%1"),
            _ => false,
        });
        return Ok((name + if takes_node { " %1" } else { "" }, format));
    }
    let code = plan.tree.file(program).unwrap_or_default();
    let known = [
        (Format::DoorSys, "DOOR.SYS"),
        (Format::DorInfo, "DORINFO"),
        (Format::Chain, "CHAIN.TXT"),
        (Format::PcBoard, "PCBOARD.SYS"),
        (Format::CallInfo, "CALLINFO.BBS"),
    ];
    let named = known.into_iter().find(|(_, name)| mentions(code, name));
    let format = named.map_or(Format::DoorSys, |(format, _)| format);
    let arguments = if mentions(code, "OpenDoors 6") {
        r"-N %1 -D D:\".to_owned()
    } else if shows("/P") && shows("/N") {
        r"/N%1 /PD:\".to_owned()
    } else if shows("/P") {
        r"/PD:\".to_owned()
    } else if examples.iter().any(|words| words[..] == ["%1"]) {
        "%1".to_owned()
    } else {
        // Most other doors take this, or take nothing and find the copy in their own folder.
        format!(r"D:\{}", batch::drop_name(format))
    };
    Ok((arguments, format))
}

fn texts<'a>(tree: &'a Tree, extensions: &[&str]) -> impl Iterator<Item = (&'a str, String)> {
    let files = tree.top_files().filter(|(name, bytes)| {
        bytes.len() <= LARGEST_TEXT && extensions.contains(&stem_and_extension(name).1)
    });
    files.map(|(name, bytes)| (name, read_dos_text(bytes)))
}

/// The arguments on each line of the door's batch files and manuals that runs the program.
fn examples(tree: &Tree, stem: &str) -> Vec<Vec<String>> {
    let mut examples = Vec::new();
    for (_, text) in texts(tree, &["BAT", "DOC", "TXT", "1ST"]) {
        for line in text.to_ascii_uppercase().lines() {
            let mut words = line.split_whitespace().map(str::to_owned);
            let runs_it = (words.next()).is_some_and(|first| stem_and_extension(&first).0 == stem);
            if runs_it && examples.len() < MOST_EXAMPLES {
                examples.push(words.take(MOST_WORDS).collect());
            }
        }
    }
    examples
}

fn control_file(tree: &Tree, stem: &str) -> Option<String> {
    let sets_type = |text: &str| (text.lines()).any(|line| control::keyword(line) == "BBSTYPE");
    let files = texts(tree, &["CTL"]).filter(|(name, text)| has_dos_stem(name) && sets_type(text));
    let best = files.min_by_key(|(name, _)| (stem_and_extension(name).0 != stem, name.len()));
    best.map(|(name, _)| name.to_owned())
}

/// Finds a settings file that has a drop file's path near its top, and changes that path.
fn point_settings_at_drop_file(
    plan: &mut Plan,
    stem: &str,
) -> Result<Option<(String, Format)>, String> {
    let drop_file = |line: &str| Format::of(line.trim().rsplit('\\').next()?.as_ref());
    let files = texts(&plan.tree, &["CFG"])
        .filter(|(name, text)| has_dos_stem(name) && !text.contains('\0'));
    let found = files.filter_map(|(name, text)| {
        let mut top = text.lines().take(3).enumerate();
        let (index, format) = top.find_map(|(index, line)| Some((index, drop_file(line)?)))?;
        Some((name.to_owned(), text, index, format))
    });
    let best = found.min_by_key(|(name, ..)| stem_and_extension(name).0 != stem);
    let Some((name, text, index, format)) = best else {
        return Ok(None);
    };
    let path = format!(r"D:\{}", batch::drop_name(format));
    let mut lines: Vec<_> = text.lines().collect();
    lines[index] = &path;
    plan.put_lines(&name, &lines)?;
    (plan.steps).push(format!("Check the port and the names in {name}."));
    Ok(Some((name, format)))
}
