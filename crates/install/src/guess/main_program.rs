//! Telling a door from the tools that come with it.

use crate::archive;
use crate::program::{self, Kind, mentions};
use crate::tree::{Tree, stem_and_extension};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    SetUp,
    Maintenance,
    OtherTool,
    Game,
}

/// Parts of a name that give a program's role away.
const ROLES: [(Role, &[&str]); 3] = [
    (Role::SetUp, &["INSTALL", "SETUP", "CFG", "CONF"]),
    (Role::Maintenance, &["MAINT", "MNT", "EVENT"]),
    (
        Role::OtherTool,
        &[
            "EDIT", "RESET", "REGIST", "CONV", "UPGR", "UPDATE", "UTIL", "MAKE", "VIEW", "README",
            "BRUN", "BNU", "X00", "SHARE", "UNZIP", "RTM", "DOS4GW", "DPMI",
        ],
    ),
];

fn role(name: &str) -> Role {
    let fits = |(_, parts): &&(Role, &[&str])| parts.iter().any(|part| name.contains(part));
    ROLES
        .iter()
        .find(fits)
        .map_or(Role::Game, |(role, _)| *role)
}

/// The programs at the top that have names which DOS can run.
fn programs(tree: &Tree) -> impl Iterator<Item = (&str, &[u8])> {
    let is_program = |name| matches!(stem_and_extension(name).1, "EXE" | "COM");
    (tree.top_files()).filter(move |(name, _)| has_dos_stem(name) && is_program(name))
}

/// Whether DOS can see a file of this name, and a batch file takes the name for one word.
pub(super) fn has_dos_stem(name: &str) -> bool {
    let stem = stem_and_extension(name).0;
    let is_plain = |ch: char| ch.is_ascii_alphanumeric() || "_-!#$&~".contains(ch);
    (1..=8).contains(&stem.len()) && stem.chars().all(is_plain)
}

fn dos_programs(tree: &Tree) -> impl Iterator<Item = (&str, &[u8])> {
    let for_dos = programs(tree).filter(|(_, bytes)| program::kind(bytes) != Kind::Foreign);
    for_dos.filter(|(_, bytes)| !archive::is_zip(bytes) && archive::other_kind(bytes).is_none())
}

pub(crate) fn has_likely_program(tree: &Tree) -> bool {
    dos_programs(tree).any(|(name, _)| role(name) == Role::Game)
}

/// The programs that seem to have a role, other than `main`.
pub(super) fn with_role(tree: &Tree, wanted: Role, main: &str) -> Vec<String> {
    let names = dos_programs(tree).map(|(name, _)| name.to_owned());
    (names.filter(|name| name != main && role(name) == wanted)).collect()
}

pub(super) fn choose(tree: &Tree, label: &str) -> Result<String, String> {
    let likelihood = |(name, bytes): &(&str, &[u8])| {
        let stem = stem_and_extension(name).0;
        let overlay = tree.file(&format!("{stem}.OVR"));
        let reads = |file| mentions(bytes, file) || overlay.is_some_and(|it| mentions(it, file));
        let signs = [
            reads("DOOR.SYS") || reads("DORINFO"),
            label.starts_with(stem),
            overlay.is_some(),
        ];
        let signs = signs.into_iter().filter(|sign| *sign).count();
        (role(name) == Role::Game, signs, bytes.len())
    };
    let best = dos_programs(tree).max_by_key(likelihood);
    // A program with no sign of being a door may be an advert or a tool beside the real one.
    let is_convincing = best.is_some_and(|best| matches!(likelihood(&best), (true, 1.., _)));
    match (best, why_no_door(tree).filter(|_| !is_convincing)) {
        (_, Some(cause)) => Err(cause),
        (Some((name, _)), None) => Ok(name.to_owned()),
        (None, None) => Err(where_to_look(tree)),
    }
}

/// A file at the top that seems to be the door, in a form that DOS cannot run.
fn why_no_door(tree: &Tree) -> Option<String> {
    tree.top_files().find_map(|(name, bytes)| {
        let extension = stem_and_extension(name).1;
        if extension == "EXE" && program::kind(bytes) == Kind::Foreign {
            return Some(format!(
                "{name} is a program for Windows or OS/2, not for DOS"
            ));
        }
        let may_be_archive = matches!(extension, "EXE" | "ARJ" | "LZH" | "RAR");
        let complaint = archive::other_kind(bytes).filter(|_| may_be_archive)?;
        Some(format!("{name} {complaint}"))
    })
}

fn where_to_look(tree: &Tree) -> String {
    let mut paths = tree.entries().map(|entry| &entry.path);
    match paths.find(|path| path.contains('/') && path.to_ascii_uppercase().ends_with(".EXE")) {
        Some(path) => {
            format!("it has no DOS program at its top; add the folder of {path} by itself")
        }
        None => "it holds no DOS program: an .EXE or .COM file with a name of up to eight letters"
            .to_owned(),
    }
}
