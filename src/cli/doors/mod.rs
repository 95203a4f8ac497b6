//! `doorsrv doors`: looking after external doors.

mod console;

use anyhow::Result;

use super::block_on;
use crate::home::Home;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run a DOS door's set-up program, or a DOS prompt, in this terminal
    Console(console::Args),
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    match args.command {
        Command::Console(args) => block_on(console::run(home, args)),
    }
}
