//! `doorsrv doors console`: a DOS door's own screen and keyboard in this terminal.

use anyhow::{Result, bail};
use kit::{Ended, Size};
use term::{Session, Signal};
use tokio::signal::unix::{SignalKind, signal};

use crate::catalog::Runner;
use crate::cli::output;
use crate::home::Home;
use crate::locks::NamedLocks;
use crate::maintenance::Gate;
use crate::settings::Settings;
use crate::transport::local::{Ends, LocalLink, look_from_environment};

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
    let look = look_from_environment();
    if look.is_plain() {
        bail!("a DOS screen needs a terminal that can move its cursor; check TERM");
    }
    let link = LocalLink::open(Ends::stdio()?, true)?;
    let size = link.size().unwrap_or(Size::STANDARD);
    let mut term = Session::new(Box::new(link));
    term.set_look(look);
    term.set_size(size);
    // The terminal has to be put back as it was, however the sysop stops this.
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut stop, signals) = (signal(kind)?, term.signals());
        tokio::spawn(async move {
            stop.recv().await;
            signals.send(Signal::End(Ended::Shutdown));
        });
    }
    let now = calendar.now().naive_local();
    let notices = external::run_console(program, &command, now, &mut term).await;
    term.close().await;
    for notice in notices? {
        output::complain("warning", &notice);
    }
    Ok(())
}
