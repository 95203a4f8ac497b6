//! `doorsrv doors add`: installing a DOS door, and giving it a section in the config.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use install::{Door, Maker, Package, Plan, Runtime, Site};
use toml_edit::Value;

use crate::cli::output;
use crate::cli::setup::{Change, Draft, Target};
use crate::config::{BadConfig, Files};
use crate::home::{self, Home};

const WIDTH: usize = 79;

#[derive(clap::Args)]
pub struct Args {
    /// A ZIP archive, which may be self-extracting, or a folder to copy
    #[arg(value_name = "ARCHIVE|FOLDER")]
    source: PathBuf,
    /// The word that picks the door, and the name of its folder [default: the door's own]
    #[arg(long)]
    name: Option<String>,
    /// A Synchronet install-xtrn.ini that says how the door is run
    #[arg(long, value_name = "FILE")]
    ini: Option<PathBuf>,
    /// Show what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let unchanged = |error| anyhow!("{error:#}. Nothing was changed");
    let mut draft = Draft::new(home)?;
    if !draft.problems.is_empty() {
        let error = anyhow::Error::new(BadConfig(draft.problems));
        return Err(error.context("mend the config first; nothing was changed"));
    }
    let (name, plan) = prepare(home, &mut draft, args).map_err(unchanged)?;
    if !args.dry_run {
        write(home, &draft, &plan).map_err(unchanged)?;
    }
    report(home, &name, &plan, args.dry_run)
}

/// Does everything in memory.
fn prepare(home: &Home, draft: &mut Draft, args: &Args) -> Result<(String, Plan)> {
    let package = Package::open(&args.source, args.ini.as_deref())?;
    let name = (args.name.clone()).or_else(|| name_in_home(home, &args.source));
    let name = name.unwrap_or_else(|| package.name());
    let name = name.to_ascii_lowercase();
    require_free(home, draft, &name)?;
    let plan = package.plan(Site {
        name: name.clone(),
        folder: home.door_folder(&name),
        board: draft.config.board.name.clone(),
        sysop: draft.config.board.sysop.clone(),
    })?;
    let change = |(key, value)| (format!("external.{name}.{key}"), Some(value));
    let changes: Vec<Change> = keys(&plan.door).into_iter().map(change).collect();
    draft.change_all(Target::Board, &changes)?;
    Ok((name, plan))
}

fn require_free(home: &Home, draft: &Draft, name: &str) -> Result<()> {
    // The name is about to become a path and part of a dotted key.
    let is_plain = |ch: char| ch.is_ascii_alphanumeric() || "-_".contains(ch);
    ensure!(
        !name.is_empty() && name.chars().all(is_plain),
        "{name:?} cannot name a door; use letters, digits, - or _"
    );
    let (doors, sections) = (&draft.config.doors, sections(home));
    ensure!(
        !doors.iter().any(|door| door.info.name == name) && !sections.contains_key(name),
        "there is already a door called {name}; choose another name with --name"
    );
    let folder = home.door_folder(name);
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if let Some((other, _)) = sections.iter().find(|(_, its)| real(its) == real(&folder)) {
        let folder = folder.display();
        bail!("{folder} is the folder of {other}; choose another name with --name");
    }
    Ok(())
}

/// A folder that is already in `doors` keeps its name, so that its game is not copied.
fn name_in_home(home: &Home, source: &Path) -> Option<String> {
    let source = source.canonicalize().ok()?;
    let name = source.file_name()?.to_str()?;
    let is_there = source.is_dir() && home.door_folder(name).canonicalize().ok()? == source;
    is_there.then(|| name.to_owned())
}

/// Each external door's name and folder. One that is not enabled is not among the config's doors.
fn sections(home: &Home) -> BTreeMap<String, PathBuf> {
    fn get<'a>(table: &'a toml::Table, wanted: &str) -> Option<&'a toml::Value> {
        let mut entries = table.iter();
        entries.find_map(|(key, value)| key.eq_ignore_ascii_case(wanted).then_some(value))
    }
    let config: toml::Table = Files::read(home).board.text.parse().unwrap_or_default();
    let doors = get(&config, "external").and_then(toml::Value::as_table);
    let described = doors.into_iter().flatten().map(|(name, section)| {
        let name = name.to_ascii_lowercase();
        let folder = section
            .as_table()
            .and_then(|it| get(it, "folder")?.as_str());
        let folder = folder.map_or_else(|| home.door_folder(&name), |path| home.join(path));
        (name, folder)
    });
    described.collect()
}

/// The keys of a door's section, less those that would only repeat a default.
fn keys(door: &Door) -> Vec<(&'static str, Value)> {
    let text = |text: &str| (!text.is_empty()).then(|| text.into());
    let list = |words: &[String]| (!words.is_empty()).then(|| words.iter().collect());
    let number = |number: Option<u32>| number.map(|number| i64::from(number).into());
    let channel = match door.runtime {
        Runtime::BuiltIn => "dos",
        Runtime::Dosbox => "dosbox",
    };
    let drop_file = door.drop_file.map(install::drop_name);
    let maintenance_at = match &door.maintenance_at[..] {
        [only] => text(only),
        times => list(times),
    };
    let keys = [
        ("title", text(&door.title)),
        ("blurb", text(&door.blurb)),
        ("channel", text(channel)),
        ("command", list(&door.command)),
        ("drop_file", drop_file.map(Value::from)),
        ("confine", Some(true.into())),
        ("max_callers", number(door.max_callers)),
        ("pause", door.pause.then(|| true.into())),
        ("hangup_seconds", number(door.hangup_seconds)),
        ("cleanup", list(&door.cleanup)),
        ("maintenance", list(&door.maintenance)),
        ("maintenance_at", maintenance_at),
        ("old_paths", list(&door.old_paths)),
    ];
    let present = |(key, value): (_, Option<_>)| Some((key, value?));
    keys.into_iter().filter_map(present).collect()
}

/// The files go first, and are taken away again if the config cannot follow.
fn write(home: &Home, draft: &Draft, plan: &Plan) -> Result<()> {
    home.create("doors")?;
    let written = plan.write(Maker {
        folder: home::create_folder,
        share: home::share,
    })?;
    draft.save()?;
    written.keep();
    Ok(())
}

fn report(home: &Home, name: &str, plan: &Plan, is_dry_run: bool) -> Result<()> {
    output::say(format!("[external.{name}]"))?;
    for (key, value) in keys(&plan.door) {
        output::say(format!("{key} = {value}"))?;
    }
    let (count, folder) = (plan.new_files(), home.door_folder(name));
    let mut notes = plan.notes.clone();
    notes.push(format!("New files in {}: {count}.", folder.display()));
    notes.push(format!("Set-up files: {}.", plan.set_up_files.join(", ")));
    list("About the door:", &notes)?;
    list("Not used from the ini:", &plan.unused)?;
    let last = "Run `doorsrv check`, then start `doorsrv`, or `doorsrv reload` if it is running.";
    list("Left to do:", &[&plan.steps[..], &[last.into()]].concat())?;
    if is_dry_run {
        output::say("")?;
        output::say("This was a dry run, so nothing was written.")?;
    }
    Ok(())
}

fn list(heading: &str, items: &[String]) -> Result<()> {
    if !items.is_empty() {
        output::say("")?;
        output::say(heading)?;
    }
    for item in items {
        wrap(item).into_iter().try_for_each(output::say)?;
    }
    Ok(())
}

/// An item's lines. A command in backquotes stays on one, so that it can be copied.
fn wrap(item: &str) -> Vec<String> {
    const HELD_SPACE: &str = "\u{a0}";
    let hold = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => part.replace(' ', HELD_SPACE),
    };
    let parts: Vec<_> = item.split('`').enumerate().map(hold).collect();
    let options = textwrap::Options::new(WIDTH)
        .initial_indent("- ")
        .subsequent_indent("  ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::fill(&parts.join("`"), options).replace(HELD_SPACE, " ");
    lines.lines().map(str::to_owned).collect()
}
