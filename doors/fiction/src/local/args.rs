//! The command line of `doorsrv play fiction`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgAction, Parser, value_parser};
use zmachine::{Options, Pictures, Seed, Traces};

use crate::frontend::{Bounds, dumb};
use crate::model::{LARGEST, SMALLEST};

/// Plays a Z-machine story: full-screen on a terminal, and line by line when piped.
#[derive(Debug, Parser)]
#[command(name = "doorsrv play fiction", disable_help_flag = true)]
pub struct Args {
    /// A story file, or the name of one in the door's folder [default: the menu, or with any
    /// option or a pipe the built-in story]
    pub story: Option<PathBuf>,
    /// Pictures for a version 6 story: .mg1, .eg1, .cg1 or Blorb
    pub graphics: Option<PathBuf>,
    /// Play line by line, even on a terminal
    #[arg(short, long)]
    pub dumb: bool,
    /// Screen height [default: the terminal's, or 24]
    #[arg(short = 'h', value_name = "ROWS", value_parser = value_parser!(u16).range(SMALLEST.height as i64..))]
    height: Option<u16>,
    /// Screen width [default: the terminal's, or 75]
    #[arg(short = 'w', value_name = "COLUMNS", value_parser = value_parser!(u16).range(SMALLEST.width as i64..))]
    width: Option<u16>,
    /// No MORE prompts
    #[arg(short = 'm')]
    pub no_more: bool,
    /// No start-up lines
    #[arg(short)]
    pub quiet: bool,
    /// Seed the random numbers, which are then the same as Frotz's
    #[arg(short, value_name = "N")]
    seed: Option<u32>,
    /// Obey the command \XXX at the start, and play line by line; may be repeated
    #[arg(short = 'R', short_alias = 'r', value_name = "XXX")]
    pub commands: Vec<String>,
    /// Restore this saved game first
    #[arg(short = 'L', value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Width of transcripts; 0 for no wrapping
    #[arg(short = 'S', value_name = "COLUMNS", default_value_t = 80)]
    pub transcript_width: usize,
    /// Turns that can be undone
    #[arg(short, value_name = "N", default_value_t = 25)]
    undo: u16,
    /// Expand g, x and z to again, examine and wait
    #[arg(short = 'x')]
    expand: bool,
    /// Carry on after runtime errors
    #[arg(short)]
    ignore_errors: bool,
    /// Interpreter number [default: 6 for version 6, otherwise 1]
    #[arg(short = 'I', value_name = "N")]
    interpreter: Option<u8>,
    /// Set the Tandy bit
    #[arg(short)]
    tandy: bool,
    /// Tell a story that asks that it is a pirate copy
    #[arg(short)]
    pirated: bool,
    /// Print accented letters as plain ASCII
    #[arg(short = 'P')]
    pub ascii: bool,
    /// Trace attribute writes
    #[arg(short = 'a')]
    attribute_writes: bool,
    /// Trace attribute tests
    #[arg(short = 'A')]
    attribute_tests: bool,
    /// Trace object moves
    #[arg(short = 'o')]
    object_moves: bool,
    /// Trace object lookups
    #[arg(short = 'O')]
    object_lookups: bool,
    /// Accepted for dfrotz's scripts: 0 asks for no warnings, and none are ever printed
    #[arg(short = 'Z', value_name = "0", value_parser = ["0"])]
    warnings: Option<String>,
    /// Print this help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

impl Args {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            width: self.width.map(|width| LARGEST.width.min(width.into())),
            height: self.height.map(|height| LARGEST.height.min(height.into())),
        }
    }

    /// The machine's options. `entropy` is used if no seed was chosen.
    pub fn machine(&self, entropy: u64, pictures: Option<Arc<Pictures>>) -> Options {
        Options {
            pictures,
            seed: self.seed.map_or(Seed::Entropy(entropy), Seed::Fixed),
            undo_slots: self.undo.into(),
            undo_bytes: usize::MAX,
            interpreter: self.interpreter,
            ignore_errors: self.ignore_errors,
            pirated: self.pirated,
            tandy: self.tandy,
            expand_abbreviations: self.expand,
            traces: Traces {
                attribute_writes: self.attribute_writes,
                attribute_tests: self.attribute_tests,
                object_moves: self.object_moves,
                object_lookups: self.object_lookups,
            },
            ..Options::default()
        }
    }

    /// The dumb frontend's settings, and the confirmations of the commands that changed them.
    pub fn dumb(&self, version: u8) -> Result<(dumb::Settings, Vec<String>), String> {
        let mut settings = dumb::Settings {
            more: !self.no_more,
            ascii: self.ascii,
            ..dumb::Settings::new(version)
        };
        let mut confirmations = Vec::new();
        for command in &self.commands {
            let unknown = || format!("-R {command}: there is no such setting; try lt0, cn or ch1");
            let confirmation = settings.apply(command.trim_start_matches('\\'));
            confirmations.push(confirmation.ok_or_else(unknown)?);
        }
        Ok((settings, confirmations))
    }
}
