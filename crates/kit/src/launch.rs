//! `doorsrv play NAME`: a door on the sysop's own terminal, with flags of its own.

use std::io::{BufRead, Write};
use std::sync::Arc;

use async_trait::async_trait;

use crate::{Door, Ended, Host, Query, Terminal};

/// What `doorsrv play` should do.
pub enum Launch {
    /// Print this, such as the help, and succeed.
    Print(String),
    /// Print a leaderboard.
    Scores(Query),
    /// Play in this terminal.
    Play(Box<dyn LocalGame>),
    /// Run on standard input and output as they are, with no database.
    Filter(Filter),
}

/// A blocking run over two streams. The error is shown as it is.
pub type Filter = Box<dyn FnOnce(&mut dyn BufRead, &mut dyn Write) -> Result<(), String>>;

/// A door with the options from its command line.
#[async_trait]
pub trait LocalGame: Send {
    async fn play(self: Box<Self>, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended>;
}

impl Launch {
    /// Plays the door just as a caller would.
    pub fn whole(door: Arc<dyn Door>) -> Self {
        Self::Play(Box::new(door))
    }

    /// Reads `args` as the flags `F` and hands them to `then`, unless they ask for help.
    pub fn with_flags<F: clap::Parser>(
        args: &[String],
        then: impl FnOnce(F) -> Result<Self, String>,
    ) -> Result<Self, String> {
        let command = F::command().no_binary_name(true).args_override_self(true);
        let matches = command.try_get_matches_from(args);
        match matches.and_then(|matches| F::from_arg_matches(&matches)) {
            Ok(flags) => then(flags),
            Err(help) if !help.use_stderr() => Ok(Self::Print(help.to_string())),
            Err(error) => Err(error
                .to_string()
                .trim_start_matches("error: ")
                .trim_end()
                .into()),
        }
    }
}

#[async_trait]
impl LocalGame for Arc<dyn Door> {
    async fn play(self: Box<Self>, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        Door::play(&**self, term, host).await
    }
}
