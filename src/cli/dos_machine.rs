//! The hidden command that doorsrv gives itself, to run one DOS door in a process of its own.

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    door_folder: PathBuf,
    node_folder: PathBuf,
    job: String,
}

pub fn run(args: &Args) -> Result<()> {
    if !external::run_machine(&args.door_folder, &args.node_folder, &args.job)? {
        // The machine has already said why.
        std::process::exit(1);
    }
    Ok(())
}
