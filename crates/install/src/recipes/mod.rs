//! The doors that we know, and how each is set up.

mod doors;
mod node_files;

use dropfile::Format;

use crate::batch;
use crate::plan::Plan;
use crate::program::{self, Kind};
use crate::tree::Tree;

pub(crate) use node_files::solar_realms;

/// How many nodes a door gets files for, if it can have more than one.
const NODES: u32 = 8;

pub(crate) struct Recipe {
    pub name: &'static str,
    pub title: &'static str,
    blurb: &'static str,
    /// The main program, then other files that together tell this door from any other.
    marks: &'static [&'static str],
    /// Archives among its files, and the folder that each is unpacked in.
    pub archives: &'static [(&'static str, &'static str)],
    drop_file: Format,
    nodes: u32,
    hangup_seconds: Option<u32>,
    start: Start,
    /// Writes the files that tell the door about its nodes.
    node_files: fn(&mut Plan) -> Result<(), String>,
    /// Files that a caller leaves behind if the door is ended. `%1` is the node.
    leftovers: &'static [&'static str],
    /// A program that is to run once a day.
    daily: Option<&'static str>,
    /// What has to be run before anyone can play.
    first_runs: &'static [FirstRun],
    /// The program that changes the game's settings.
    editor: Option<&'static str>,
}

/// What a door's batch file does. `%1` is the node.
enum Start {
    Lines(&'static [&'static str]),
    /// See [`batch::module_loop`].
    WithModules {
        command: &'static str,
        errorlevel: u8,
        module: &'static str,
    },
}

struct FirstRun {
    /// A file that shows that it has been done.
    makes: &'static str,
    purpose: &'static str,
    command: &'static str,
}

pub(crate) fn recognise(tree: &Tree) -> Option<&'static Recipe> {
    let is_for_dos = |name: &&str| {
        let file = tree.file(name);
        file.is_some_and(|bytes| program::kind(bytes) != Kind::Foreign)
    };
    let mut recipes = doors::ALL.iter();
    recipes.find(|recipe| recipe.marks.iter().all(is_for_dos))
}

impl Recipe {
    pub(crate) fn apply(&self, plan: &mut Plan) -> Result<(), String> {
        plan.notes.insert(0, format!("This is {}.", self.title));
        plan.door.title = self.title.to_owned();
        plan.door.blurb = self.blurb.to_owned();
        plan.door.drop_file = Some(self.drop_file);
        plan.door.max_callers = Some(self.nodes);
        plan.door.hangup_seconds = self.hangup_seconds;
        plan.choose_runtime(self.marks[0]);
        self.write_batch_files(plan)?;
        (self.node_files)(plan)?;
        for run in self.first_runs {
            // Behind a link there may be a game in progress, which must not be started afresh.
            if let Some(link) = plan.tree.link_on(run.makes) {
                plan.steps.push(format!(
                    "{link} is a link, which DOS cannot follow. Put what it leads to at {}.",
                    plan.site.folder.join(link).display()
                ));
            } else if !plan.tree.has(run.makes) {
                let step = format!("{}: {}", run.purpose, plan.console(run.command));
                plan.steps.push(step);
            }
        }
        if let Some(program) = self.daily {
            plan.door.maintenance = vec![program.to_owned()];
            plan.door.maintenance_at = vec!["daily".to_owned()];
        }
        if let Some(editor) = self.editor.filter(|editor| plan.tree.has(editor)) {
            let note = format!("{} changes the game's settings.", plan.console(editor));
            plan.notes.push(note);
        }
        Ok(())
    }

    fn write_batch_files(&self, plan: &mut Plan) -> Result<(), String> {
        let removals = self.leftovers.iter();
        let removals: Vec<_> = (removals.map(|it| format!("IF EXIST {it} DEL {it}"))).collect();
        // After a power cut there has been no clean-up.
        let mut body = removals.clone();
        match self.start {
            Start::Lines(lines) => body.extend(lines.iter().map(|line| line.to_string())),
            Start::WithModules {
                command,
                errorlevel,
                module,
            } => body.extend(batch::module_loop(command, errorlevel, module)),
        }
        plan.put_lines("START.BAT", &batch::start(Some(self.drop_file), &body))?;
        plan.door.command = vec!["START.BAT".into(), "{node}".into()];
        if !removals.is_empty() {
            plan.put_lines("CLEAN.BAT", &[vec!["@ECHO OFF".into()], removals].concat())?;
            plan.door.cleanup = vec!["CLEAN.BAT".into(), "{node}".into()];
        }
        Ok(())
    }
}
