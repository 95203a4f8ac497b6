//! `doorsrv doors console`: a DOS door's own screen and keyboard in this terminal.

use anyhow::{Result, bail};

use crate::catalog::Runner;
use crate::cli::{local, output};
use crate::home::Home;
use crate::locks::NamedLocks;
use crate::maintenance::Gate;
use crate::settings::Settings;
use crate::transport::local::look_from_environment;

#[derive(clap::Args)]
pub struct Args {
    /// The door, as named in the config
    name: String,
    /// The DOS command and its arguments [default: a DOS prompt, which EXIT leaves]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub async fn run(home: &Home, Args { name, command }: Args) -> Result<()> {
    let settings = Settings::load(home)?;
    let program = match settings.catalog.all.find(&name)?.runner() {
        Runner::External(program) if program.channel.is_dos() => program,
        _ => bail!("{name} is not a DOS door, so it has no DOS screen"),
    };
    let (locks, calendar) = (NamedLocks::open(home)?, &settings.config.calendar);
    let _inside = Gate::new(home, &locks, program, calendar).admit_sysop()?;
    if look_from_environment().is_plain() {
        bail!("a DOS screen needs a terminal that can move its cursor; check TERM");
    }
    let mut term = local::own_terminal()?;
    let now = calendar.now().naive_local();
    let notices = external::run_console(program, &command, now, &mut term).await;
    term.close().await;
    for notice in notices? {
        output::complain("warning", &notice);
    }
    Ok(())
}
