//! `doorsrv play`: a door in this terminal, with the door's own flags.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::FutureExt;
use kit::{Launch, LocalGame, Query, Size, Standings, Terminal};
use nix::unistd::{User, getuid};
use tokio::sync::mpsc;

use super::{block_on, local, logging, output};
use crate::config::Config;
use crate::doors::{self, LoadedDoor};
use crate::home::Home;
use crate::node::{Applicant, SIGNALS, Services, Via, Visitor, Who};
use crate::server::{Server, Settings};
use crate::store::players::{self, Origin};
use crate::store::{self, standings};
use crate::transport::local::{Ends, LocalLink, look_from_environment};

const USAGE: &str = "Usage: doorsrv play DOOR [the door's flags]

DOOR is wheel, letters, tt or fiction. `doorsrv play DOOR --help` lists its flags.";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// wheel, letters, tt or fiction, and then its flags; --help lists them
    #[arg(
        value_name = "DOOR",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

impl Args {
    /// Takes `--home` out from among the door's flags.
    pub fn take_home(&mut self) -> Option<PathBuf> {
        let at = self
            .words
            .iter()
            .position(|word| word == "--home" || word.starts_with("--home="))?;
        match self.words.remove(at).strip_prefix("--home=") {
            Some(home) => Some(home.into()),
            None => (at < self.words.len()).then(|| self.words.remove(at).into()),
        }
    }
}

pub fn run(home: Home, args: Args) -> Result<()> {
    let (name, flags) = args
        .words
        .split_first()
        .with_context(|| format!("name a door.\n\n{USAGE}"))?;
    if ["--help", "-h"].contains(&name.as_str()) {
        return output::say(USAGE);
    }
    let info =
        doors::find(name).map_err(|doors| anyhow!("there is no door called {name:?}; {doors}"))?;
    let config = Config::load(&home)?;
    let mut warnings = Vec::new();
    let door = LoadedDoor::load(&home, config.door(info), &mut warnings);
    let piped = !io::stdin().is_terminal() || !io::stdout().is_terminal();
    let launch = door.door.clone().launch(flags, piped);
    match launch.map_err(|why| anyhow!(in_our_words(&why)))? {
        Launch::Print(text) => output::say(text),
        Launch::Scores(query) => print_scores(&home, &door, &query),
        Launch::Filter(filter) => {
            let mut out = BufWriter::new(io::stdout().lock());
            let outcome = filter(&mut io::stdin().lock(), &mut out);
            out.flush().ok();
            outcome.map_err(|why| anyhow!(why))
        }
        Launch::Play(game) => {
            warnings
                .iter()
                .for_each(|warning| output::complain("warning", &warning.to_string()));
            let _log = logging::to_file(&home);
            let settings = Settings::load(&home, config);
            let server = Server::open(home, settings)?;
            block_on(local::run_call(&server, play(&server, door, game)))
        }
    }
}

/// The doors read their flags with clap, which has its own prefix and writes ranges as Rust does.
fn in_our_words(complaint: &str) -> String {
    let complaint = complaint.trim_start_matches("error: ").trim_end();
    complaint
        .replace(" is not in ", " is not in the range ")
        .replace("..=", " to ")
}

fn print_scores(home: &Home, door: &LoadedDoor, query: &Query) -> Result<()> {
    let table = if home.database().exists() {
        standings::standings(&store::connect_current(home)?, door.info, query, None)?
    } else {
        Standings::default()
    };
    kit::widgets::scores::table(door.info, &table)
        .iter()
        .try_for_each(output::line)
}

async fn play(server: &Arc<Server>, door: LoadedDoor, game: Box<dyn LocalGame>) -> Result<()> {
    let account = User::from_uid(getuid()).ok().flatten();
    let account = account.map_or_else(
        || format!("user{}", getuid()),
        |user| text::clean(&user.name),
    );
    let who = Who::Player(
        server
            .store
            .write(move |db| players::find_or_add(db, &Origin::Play, &account))
            .await?,
    );
    let (signals, receiver) = mpsc::channel(SIGNALS);
    let applicant = Applicant {
        via: Via::Play,
        address: None,
        signals,
    };
    let settings = server.settings();
    let node = server
        .nodes
        .take_first(1..=u16::MAX, |id| settings.node(id).is_none(), &applicant);
    let node = node.context("every node is taken")?;
    node.update(|on| (on.who, on.door) = (who.clone(), Some(door.info.name.to_owned())));
    if server.stopping.is_cancelled() {
        return Ok(());
    }

    let link = LocalLink::open(Ends::stdio()?, true)?;
    let size = link.size().unwrap_or(Size::STANDARD);
    let mut term = Terminal::new(Box::new(link));
    term.set_look(look_from_environment());
    term.set_size(size);
    term.set_signals(receiver);
    let visitor = Visitor::new(who, None);
    let services = Services::new(server, &visitor, &door);
    let finished = AssertUnwindSafe(game.play(&mut term, &services))
        .catch_unwind()
        .await
        .is_ok();
    term.close().await;
    ensure!(
        finished,
        "the game crashed; {} says where",
        server.home.join("door.log").display()
    );
    Ok(())
}
