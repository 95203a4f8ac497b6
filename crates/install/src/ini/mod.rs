//! Setting a door up as a Synchronet `install-xtrn.ini` describes it.

mod command;
mod file;
mod settings;

use crate::plan::Plan;
use crate::{batch, recipes};
use command::Commands;
use file::{File, Section};
use settings::{DropFile, Settings};

pub(crate) const FILE_NAME: &str = "install-xtrn.ini";
const LARGEST: usize = 256 * 1024;

/// Keys that steer only Synchronet's own installer, and `note`, which is passed on.
const INSTALLER_KEYS: [&str; 6] = ["prompt", "required", "last", "done", "fail", "note"];
const PROGRAM_KEYS: [&str; 5] = ["name", "cmd", "clean_cmd", "settings", "type"];
const EVENT_KEYS: [&str; 3] = ["name", "cmd", "days"];
/// The bits of an event's `days`, from the lowest.
const DAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const EVERY_DAY: u32 = 0x7f;
/// Keys at the top that describe the door, and ask for nothing.
const TOP_KEYS: [&str; 7] = ["name", "desc", "by", "cats", "subs", "inst", "exe"];

pub(crate) struct Installer {
    /// The file, less the section that is the door.
    file: File,
    door: Section,
}

impl Installer {
    /// The door is the first DOS program that is not for the sysop alone.
    pub(crate) fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > LARGEST {
            return Err(format!("an ini may have {} KiB at most", LARGEST / 1024));
        }
        let mut file = file::parse(&text::decode(bytes));
        let programs = || (file.sections.iter().enumerate()).filter(|(_, it)| it.kind == "prog");
        let usable = programs().filter(|(_, section)| obstacle(section).is_none());
        let Some((index, _)) = usable.min_by_key(|(_, section)| is_for_sysop(section)) else {
            let first = programs().find_map(|(_, it)| Some((it.heading(), obstacle(it)?)));
            return Err(match first {
                Some((heading, obstacle)) => format!("{heading} {obstacle}"),
                None => "it has no [prog:CODE] section, so it describes no door".to_owned(),
            });
        };
        let door = file.sections.remove(index);
        Ok(Self { file, door })
    }

    /// The door's internal code.
    pub(crate) fn code(&self) -> &str {
        &self.door.name
    }

    pub(crate) fn apply(&self, plan: &mut Plan) -> Result<(), String> {
        let (top, heading) = (&self.file.top, self.door.heading());
        (plan.notes).insert(0, format!("The set-up follows {heading} in the ini."));
        let title = self.door.get("name").or(top.get("name"));
        plan.door.title = title.unwrap_or(self.code()).to_owned();
        plan.door.blurb = top.get("desc").unwrap_or_default().to_owned();
        name_unused_keys(plan, top, &TOP_KEYS);
        self.set_up_door(plan)?;
        self.set_up_events(plan)?;
        self.name_the_rest(plan);
        Ok(())
    }

    fn set_up_door(&self, plan: &mut Plan) -> Result<(), String> {
        let (door, heading) = (&self.door, self.door.heading());
        let settings = Settings::parse(door.get("settings").unwrap_or_default());
        let kind = door.get("type").unwrap_or("XTRN_NONE");
        let (drop_file, mut body) = (DropFile::parse(kind), Vec::new());
        let format = drop_file.format();
        match (drop_file, format) {
            (DropFile::SolarRealms, _) if plan.tree.has("SRDOOR.EXE") => {
                recipes::solar_realms(plan)?;
                body.push("SRDOOR.EXE".to_owned());
            }
            (DropFile::SolarRealms | DropFile::Unknown, _) => plan.unused.push(format!(
                "{heading} type = {kind}: doorsrv has no such drop file, and writes DOOR.SYS"
            )),
            (_, Some(format)) if settings.wants_drop_file_in_own_folder() => {
                body.push(batch::fetch_drop_file(format));
            }
            _ => {}
        }
        // Callers would overwrite each other's drop file in the door's own folder.
        let is_shared = settings.is_multiuser() && body.is_empty();
        plan.door.max_callers = (!is_shared).then_some(1);
        plan.door.drop_file = format;
        plan.door.pause = settings.pauses();

        let mut commands = Commands::for_caller(format);
        let line = translate(plan, door, "cmd", &mut commands);
        if let Some(Ok(program)) = command::program(&line, &plan.tree) {
            plan.choose_runtime(&program);
        }
        // A node of two digits would be padded to four.
        if line.contains("00%1") {
            plan.door.max_callers.get_or_insert(9);
        }
        body.push(line);
        plan.door.command = put_batch(plan, "START", &batch::start(format, &body), &commands)?;
        if door.get("clean_cmd").is_some() {
            let mut commands = Commands::for_caller(format);
            let line = translate(plan, door, "clean_cmd", &mut commands);
            plan.door.cleanup = put_batch(plan, "CLEAN", &["@ECHO OFF".into(), line], &commands)?;
        }
        let unused = settings.unused.iter();
        (plan.unused).extend(unused.map(|word| format!("{heading} settings: {word}")));
        name_unused_keys(plan, door, &PROGRAM_KEYS);
        Ok(())
    }

    /// All timed events become the door's maintenance.
    fn set_up_events(&self, plan: &mut Plan) -> Result<(), String> {
        let (mut lines, mut commands) = (vec!["@ECHO OFF".to_owned()], Commands::for_event());
        let mut days = 0;
        for event in self.file.sections.iter().filter(|it| is_maintenance(it)) {
            lines.push(translate(plan, event, "cmd", &mut commands));
            days |= days_of(event);
            name_unused_keys(plan, event, &EVENT_KEYS);
        }
        if lines.len() > 1 {
            plan.door.maintenance = put_batch(plan, "MAINT", &lines, &commands)?;
            plan.door.maintenance_at = schedule(days);
        }
        Ok(())
    }

    fn name_the_rest(&self, plan: &mut Plan) {
        for section in self.file.sections.iter().filter(|it| !is_maintenance(it)) {
            let why = match (&*section.kind, obstacle(section)) {
                // These only say where each release of the door can be had.
                ("md5", _) => continue,
                ("prog" | "event", Some(obstacle)) => obstacle.to_owned(),
                ("prog" | "event", None) => {
                    let command = section.get("cmd").unwrap_or_default();
                    let command = plan.console(&Commands::for_event().translate(command));
                    format!("can be run by {command}")
                }
                ("exec" | "pre-exec" | "eval" | "pre-eval", _) => {
                    "is JavaScript, which only Synchronet runs".to_owned()
                }
                _ => "is for Synchronet's own files".to_owned(),
            };
            let advice = section.get("fail").map(|it| format!(". If unmet: {it}"));
            let advice = advice.unwrap_or_default();
            (plan.unused).push(format!("{} {why}{advice}", section.heading()));
        }
        plan.unused.extend(self.file.strays.iter().cloned());
        if self.file.sections.iter().any(|it| it.kind == "exec") {
            plan.steps.push(
                r"Under Synchronet a script writes the door's own settings. Write them by its manual: the drop file is in D:\, and the caller on COM1 with a FOSSIL."
                    .to_owned(),
            );
        }
    }
}

/// Why a program or an event cannot be run under DOS.
fn obstacle(section: &Section) -> Option<&'static str> {
    let settings = Settings::parse(section.get("settings").unwrap_or_default());
    match section.get("cmd") {
        None => Some("has no cmd"),
        Some(command) if command.starts_with(['?', '*']) => {
            Some("is a script, which only Synchronet runs")
        }
        Some(_) if settings.is_native() => Some("is a native program, not one for DOS"),
        Some(_) => None,
    }
}

fn is_for_sysop(section: &Section) -> bool {
    let rules = ["ars", "execution_ars"].map(|key| section.get(key).unwrap_or_default());
    let rules = rules.join(" ").to_ascii_uppercase();
    rules.replace("NOT SYSOP", "").contains("SYSOP")
}

/// An event that runs less often than weekly must not become weekly.
fn is_maintenance(section: &Section) -> bool {
    let is_set = |key| section.get(key).is_some_and(|value| value != "0");
    let is_rare = is_set("mdays") || is_set("months") || days_of(section) == 0;
    let settings = section.get("settings").unwrap_or_default();
    let is_disabled = settings.to_ascii_uppercase().contains("DISABLED");
    section.kind == "event" && obstacle(section).is_none() && !is_rare && !is_disabled
}

/// A bit for each of [`DAYS`].
fn days_of(event: &Section) -> u32 {
    let days = event.get("days").and_then(settings::number);
    days.map_or(EVERY_DAY, |days| days & EVERY_DAY)
}

fn schedule(days: u32) -> Vec<String> {
    if days == EVERY_DAY {
        return vec!["daily".to_owned()];
    }
    let chosen = (0..DAYS.len()).filter(|day| days >> day & 1 == 1);
    chosen.map(|day| DAYS[day].to_owned()).collect()
}

/// A key's command as a line for a batch file. What is amiss with it goes in the plan.
fn translate(plan: &mut Plan, section: &Section, key: &str, commands: &mut Commands) -> String {
    let line = commands.translate(section.get(key).unwrap_or_default());
    let (heading, unknown) = (section.heading(), std::mem::take(&mut commands.unknown));
    // Without its path, a command that tidies up would go to work on the door's own data.
    if !unknown.is_empty() && (key != "cmd" || section.kind == "event") {
        let unknown = unknown.join(" and ");
        (plan.unused).push(format!(
            "{heading} {key}: it needs {unknown}, so it is not run"
        ));
        return "REM A command of the ini is left out here.".to_owned();
    }
    for specifier in unknown {
        (plan.unused).push(format!("{heading} {key}: {specifier} is left out"));
    }
    match command::program(&line, &plan.tree) {
        Some(Ok(file)) if file.ends_with(".BAT") => return format!("CALL {line}"),
        Some(Err(name)) => plan.steps.push(format!(
            "The ini runs {name}, which is not among the door's files. Put it there, or run the \
             door's installer."
        )),
        _ => {}
    }
    line
}

/// Writes a batch file, and gives the command that runs it.
fn put_batch(
    plan: &mut Plan,
    stem: &str,
    lines: &[String],
    commands: &Commands,
) -> Result<Vec<String>, String> {
    let name = batch::put_beside(plan, stem, lines)?;
    let arguments = commands.arguments.iter().map(|word| word.to_string());
    Ok(std::iter::once(name).chain(arguments).collect())
}

fn name_unused_keys(plan: &mut Plan, section: &Section, used: &[&str]) {
    plan.steps.extend(section.get("note").map(str::to_owned));
    for (key, value) in &section.values {
        // Every DOS door asks for DOS, and an event runs at midnight here too.
        let is_met = matches!(
            (&**key, &*value.to_uppercase()),
            ("ars", "DOS") | ("time", "0" | "0:00" | "00:00")
        );
        if !is_met && !used.contains(&&**key) && !INSTALLER_KEYS.contains(&&**key) {
            plan.unused.push(match &*section.kind {
                "" => format!("{key} = {value}"),
                _ => format!("{} {key} = {value}", section.heading()),
            });
        }
    }
}
