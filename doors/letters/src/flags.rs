//! `doorsrv play letters`: the flags of letters(6).

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use clap::{ArgAction, Parser, value_parser};
use kit::widgets::{self, arcade};
use kit::{Ended, Host, Launch, LocalGame, Period, Query, Terminal, async_trait};

use crate::library::Library;
use crate::options::Options;
use crate::play::Visit;
use crate::rules::{HANDICAPS, LEVELS};
use crate::words::{Drill, Skipped, WordList};
use crate::{BUILT_IN, DOOR};

/// Letter Invaders: type the falling words before they land
#[derive(Debug, Parser)]
#[command(name = "doorsrv play letters", disable_help_flag = true)]
pub struct Flags {
    /// No beeps
    #[arg(short, conflicts_with = "beeps")]
    quiet: bool,
    /// Beep for a finished word and for a wrong key
    #[arg(short)]
    beeps: bool,
    /// The starting level, from 1 to 22
    #[arg(short, allow_negative_numbers = true, value_parser = value_parser!(i64).range(LEVELS))]
    level: Option<i64>,
    /// Words fall so many times slower, from 1 to 1000 (unranked above 1)
    #[arg(short = 'H', allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(i64).range(HANDICAPS))]
    handicap: Option<i64>,
    /// Take the words from this file (unranked)
    #[arg(short, value_name = "FILE", conflicts_with = "string")]
    dictionary: Option<String>,
    /// Make the words from this string's characters (unranked)
    #[arg(short, value_parser = drill)]
    string: Option<String>,
    /// Print the high scores
    #[arg(short, exclusive = true)]
    high_scores: bool,
    /// Print this help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

fn drill(string: &str) -> Result<String, &'static str> {
    let usable = Drill::new(string).map(|_| string.to_owned());
    usable.ok_or("give some keys to practise, as in -sasdf")
}

/// A game at the local terminal. What its command line leaves out is as last chosen.
struct Local {
    flags: Flags,
    library: Library,
    skipped: Option<Skipped>,
}

pub fn launch(flags: Flags, library: &Library) -> Result<Launch, String> {
    if flags.high_scores {
        let query = Query::new(Period::AllTime, BUILT_IN.top_scores);
        return Ok(Launch::Scores(query));
    }
    let mut local = Local {
        flags,
        library: library.clone(),
        skipped: None,
    };
    if let Some(path) = &local.flags.dictionary {
        let (list, skipped) =
            read(path).map_err(|why| format!("cannot use {path} as a word list: {why}"))?;
        let named = (path.clone(), Arc::new(list));
        local.library.others.insert(0, named);
        local.skipped = skipped;
    }
    Ok(Launch::Play(Box::new(local)))
}

fn read(path: &str) -> Result<(WordList, Option<Skipped>), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(WordList::MAX_BYTES + 1);
    if file.read_to_end(&mut bytes)? as u64 > WordList::MAX_BYTES {
        return Err(format!("it is over {} MiB", WordList::MAX_BYTES >> 20).into());
    }
    Ok(WordList::parse(&bytes)?)
}

#[async_trait]
impl LocalGame for Local {
    async fn play(self: Box<Self>, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        let (flags, library) = (self.flags, &self.library);
        let mut options = Options::load(host).await;
        options.level = flags.level.unwrap_or(options.level);
        options.handicap = flags.handicap.unwrap_or(options.handicap);
        options.beeps = flags.beeps || (options.beeps && !flags.quiet);
        options.drill = flags.string.unwrap_or(options.drill);
        if let Some(path) = flags.dictionary {
            if let Some(skipped) = self.skipped {
                widgets::message(term, &format!("{path}: {skipped}.")).await?;
            }
            (options.list, options.drill) = (path, String::new());
        }
        arcade::visit(Visit { options, library }, &DOOR, term, host).await
    }
}
