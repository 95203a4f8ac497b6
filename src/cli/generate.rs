//! `doorsrv generate`: the man page and shell completions, from the command line's own definition.

use std::io::Write;

use anyhow::Result;
use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Cli, output};

const CLOSING_SECTIONS: &str = r".SH ENVIRONMENT
.TP
.B DOORSRV_HOME
The home, unless \-\-home is given.
.TP
.B DOORSRV_LISTEN
The telnet address, unless \-\-listen is given.
.TP
.B DOORSRV_LOG
The log's level: off, error, warn, info, debug or trace.
.SH FILES
These are under the home, and each is optional.
.TP
.I config/doorsrv.toml
The board's settings.
.TP
.I config/nodes/N.toml
One node's settings.
.TP
.I doors/NAME/
A door's puzzles, word lists or stories.
.TP
.I doorsrv.db
Players, scores and saved games.
.SH SIGNALS
SIGHUP makes the daemon reload its settings, as doorsrv reload does. SIGTERM and SIGINT make it save every game and stop.
.SH SEE ALSO
The manual, in /usr/share/doc/doorsrv or the source's docs folder.";

#[derive(clap::Args)]
pub struct Args {
    /// What to print
    what: What,
}

#[derive(Clone, Copy, ValueEnum)]
enum What {
    Man,
    Bash,
    Zsh,
    Fish,
}

pub fn run(args: &Args) -> Result<()> {
    let bytes = match args.what {
        What::Man => man_page()?,
        What::Bash => completions(Shell::Bash),
        What::Zsh => completions(Shell::Zsh),
        What::Fish => completions(Shell::Fish),
    };
    output::say(String::from_utf8(bytes)?)
}

fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "doorsrv", &mut script);
    script
}

/// One page for every command, where clap would make one for each.
fn man_page() -> Result<Vec<u8>> {
    let (command, mut page) = (Cli::command(), Vec::new());
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    describe_commands(&command, "doorsrv", &mut page)?;
    writeln!(page, "{CLOSING_SECTIONS}")?;
    Ok(page)
}

fn describe_commands(parent: &Command, parent_name: &str, page: &mut Vec<u8>) -> Result<()> {
    for command in parent.get_subcommands() {
        let name = format!("{parent_name} {}", command.get_name());
        let mut alone = command.clone().bin_name(&name).disable_help_flag(true);
        let usage = alone.render_usage().to_string();
        let about = command.get_long_about().or(command.get_about());
        Roff::new()
            .control("SS", [usage.trim_start_matches("Usage: ")])
            .text([roman(about.map(ToString::to_string).unwrap_or_default())])
            .to_writer(page)?;
        let mut options = Vec::new();
        Man::new(alone).render_options_section(&mut options)?;
        for line in String::from_utf8(options)?.lines() {
            if !line.starts_with(".SH") {
                writeln!(page, "{line}")?;
            }
        }
        describe_commands(command, &name, page)?;
    }
    Ok(())
}
