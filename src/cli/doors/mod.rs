//! `doorsrv doors`: listing the doors, and looking after external ones.

mod add;
mod console;
mod list;
mod maintain;

use anyhow::Result;

use super::block_on;
use super::output::Format;
use crate::home::Home;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Install a DOS door from its archive or folder
    Add(add::Args),
    /// Run a DOS door's set-up program, or a DOS prompt, in this terminal
    Console(console::Args),
    /// Run a door's maintenance now, and wait for it
    Maintain(maintain::Args),
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let Some(command) = args.command else {
        return list::run(home, Format { json: args.json });
    };
    match command {
        Command::Add(args) => add::run(home, &args),
        Command::Console(args) => block_on(console::run(home, args)),
        Command::Maintain(args) => block_on(maintain::run(home, args)),
    }
}
