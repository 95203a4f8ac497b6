//! `doorsrv doors maintain`: one door's maintenance, now.

use anyhow::Result;

use crate::cli::{BadArgument, logging, output};
use crate::home::Home;
use crate::locks::NamedLocks;
use crate::maintenance::{Job, Maintenance, note_due};
use crate::settings::Settings;
use crate::store::Store;

#[derive(clap::Args)]
pub struct Args {
    /// The door, as named in the config
    name: String,
}

pub async fn run(home: &Home, Args { name }: Args) -> Result<()> {
    let settings = Settings::load(home)?;
    let (doors, calendar) = (&settings.catalog.all, &settings.config.calendar);
    let door = doors.find(&name);
    let door = door.map_err(|no| BadArgument(no.to_string()))?;
    let job = Job::of(door, calendar).ok_or_else(|| {
        let fix = match door.is_external() {
            true => "give its section a maintenance command",
            false => "a built-in door needs none",
        };
        BadArgument(format!("{name} has no maintenance; {fix}"))
    })?;
    let _log = logging::to_stderr();
    let (store, locks) = (Store::open(home)?, NamedLocks::open(home)?);
    // A time that has just come is then settled by this run, and brings no second one.
    note_due(&store, &locks, doors, calendar).await?;
    let maintenance = Maintenance::new(home.clone(), store, locks);
    let tell = |what: &str| drop(output::say(format!("Waiting for {what}.")));
    maintenance.run_now(&job, tell).await?;
    output::say(format!("Ran the maintenance of {}.", job.door()))
}
