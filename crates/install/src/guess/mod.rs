//! A first set-up for a door that we do not know, from what its files give away.

mod arguments;
mod description;
mod main_program;

use crate::batch;
use crate::plan::Plan;
use crate::tree::{Tree, stem_and_extension};
use main_program::Role;

pub(crate) use main_program::has_likely_program;

pub(crate) struct Guess {
    program: String,
}

impl Guess {
    /// `label` is what the door's archive or folder is called.
    pub(crate) fn new(tree: &Tree, label: &str) -> Result<Self, String> {
        main_program::choose(tree, label).map(|program| Self { program })
    }

    pub(crate) fn program(&self) -> &str {
        &self.program
    }

    pub(crate) fn apply(&self, plan: &mut Plan) -> Result<(), String> {
        let program = &self.program;
        let (title, blurb) = description::read(&plan.tree);
        plan.door.title = title.unwrap_or_else(|| stem_and_extension(program).0.to_owned());
        plan.door.blurb = blurb.unwrap_or_default();
        plan.choose_runtime(program);

        let (arguments, format) = arguments::choose(plan, program)?;
        let command = format!("{program} {arguments}").trim_end().to_owned();
        let body = [batch::fetch_drop_file(format), command.clone()];
        let start = batch::put_beside(plan, "START", &batch::start(Some(format), &body))?;
        plan.door.command = vec![start.clone(), "{node}".into()];
        plan.door.drop_file = Some(format);
        // Two callers at once could ruin the data of a door that was not made for it.
        plan.door.max_callers = Some(1);

        let note = format!("doorsrv does not know this door. Its guess is to run `{command}`.");
        plan.notes.insert(0, note);
        self.list_steps(plan, &start);
        Ok(())
    }

    fn list_steps(&self, plan: &mut Plan, start: &str) {
        for tool in main_program::with_role(&plan.tree, Role::SetUp, &self.program) {
            let step = format!("If the door needs setting up: {}", plan.console(&tool));
            plan.steps.push(step);
        }
        let manual = description::manual(&plan.tree, &self.program);
        let manual = manual.unwrap_or("the door's manual");
        plan.steps.push(format!(
            r"Check {start} against {manual}. The door is in C:\, its drop file in D:\, and the caller on COM1, with or without a FOSSIL."
        ));
        for tool in main_program::with_role(&plan.tree, Role::Maintenance, &self.program) {
            (plan.steps).push(format!(
                "If {tool} is the door's maintenance, add maintenance = [\"{tool}\"] to its section."
            ));
        }
        plan.steps.push(format!(
            "If the door can have several nodes, raise max_callers, and take out the line of \
             {start} that copies the drop file to the door's folder."
        ));
    }
}
