//! `doorsrv play`: a door in this terminal, with the door's own flags.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::FutureExt;
use kit::{DoorInfo, Launch, LocalGame, Query, Size, Standings};
use nix::unistd::{User, getuid};
use term::Session;

use super::{block_on, local, logging, output};
use crate::call::{VisitRecord, banned};
use crate::catalog::{Door, Runner};
use crate::daemon::Parts;
use crate::home::Home;
use crate::ids::{Origin, Via, Who};
use crate::nodes::Connection;
use crate::priority::Priority;
use crate::services::{Caller, DoorHost};
use crate::settings::Settings;
use crate::store::{self, moderation, players, standings};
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
    pub words: Vec<String>,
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

pub fn run(home: &Home, args: Args) -> Result<()> {
    let (name, flags) = args
        .words
        .split_first()
        .with_context(|| format!("name a door.\n\n{USAGE}"))?;
    if ["--help", "-h"].contains(&name.as_str()) {
        return output::say(USAGE);
    }
    let settings = Settings::load(home)?;
    let doors = &settings.catalog.all;
    let built_in = doors.only(|door| !door.is_external());
    let door = doors.find(name).or_else(|_| built_in.find(name))?.clone();
    let Runner::BuiltIn(game) = door.runner() else {
        bail!(
            "{name} is an external door, which needs a caller: use `doorsrv door`, or call the daemon"
        );
    };
    let piped = !io::stdin().is_terminal() || !io::stdout().is_terminal();
    let launch = game.clone().launch(flags, piped);
    match launch.map_err(|why| anyhow!(in_our_words(&why)))? {
        Launch::Print(text) => output::say(text),
        Launch::Scores(query) => print_scores(home, &door.info, &query),
        Launch::Filter(filter) => {
            let mut out = BufWriter::new(io::stdout().lock());
            let outcome = filter(&mut io::stdin().lock(), &mut out);
            out.flush().ok();
            outcome.map_err(|why| anyhow!(why))
        }
        Launch::Play(game) => {
            output::warn(door.warnings());
            let _log = logging::to_file(home);
            let parts = Parts::open(home, settings, Priority::Equal)?;
            block_on(local::run_call(
                home,
                &parts,
                play(home, &parts, &door, game),
            ))
        }
    }
}

/// The doors read their flags with clap, which writes ranges as Rust does.
fn in_our_words(complaint: &str) -> String {
    complaint
        .replace(" is not in ", " is not in the range ")
        .replace("..=", " to ")
}

fn print_scores(home: &Home, door: &DoorInfo, query: &Query) -> Result<()> {
    let door = door
        .table(query.mode.as_deref())
        .ok_or_else(kit::HostError::no_such_mode)?;
    let table = if home.database().exists() {
        standings::standings(&store::connect_current(home)?, door, query, None)?
    } else {
        Standings::default()
    };
    kit::widgets::scores::table(door, &table, door.theme, usize::MAX)
        .iter()
        .try_for_each(output::line)
}

async fn play(home: &Home, parts: &Parts, door: &Door, game: Box<dyn LocalGame>) -> Result<()> {
    let (services, settings) = (&parts.services, &parts.settings.get());
    let account = User::from_uid(getuid()).ok().flatten();
    let account = account.map_or_else(
        || format!("user{}", getuid()),
        |user| text::clean(&user.name),
    );
    let adding = services
        .store
        .write(move |db| players::find_or_add(db, &Origin::Play, &account));
    let player = adding.await?;
    let id = player.id;
    if let Some(ban) = services
        .store
        .read(move |db| moderation::ban_of(db, id))
        .await?
    {
        bail!(banned(&ban, &settings.config.calendar));
    }
    let who = Who::Player(player);

    let link = LocalLink::open(Ends::stdio()?, true)?;
    let size = link.size().unwrap_or(Size::STANDARD);
    let mut term = Session::new(Box::new(link));
    term.set_look(look_from_environment());
    term.set_size(size);
    term.set_theme(settings.decor.themes.door(&door.info));
    term.take_scripts();
    term.set_in_game(true);
    let caller = Caller::new(who, Some(term.signals()));
    let connection = Connection {
        via: Via::Play,
        address: None,
        signals: term.signals(),
    };
    let unconfigured = |id| !settings.config.nodes.contains_key(&id);
    let node = parts
        .nodes
        .take_first(1..=u16::MAX, unconfigured, &connection);
    let node = node.context("every node is taken")?;
    node.update(|on| (on.who, on.door) = (caller.who.clone(), Some(door.info.name.to_string())));
    if services.shutdown.has_begun() {
        return Ok(());
    }
    let host = DoorHost::new(services, settings, door, &caller);
    let playing = AssertUnwindSafe(game.play(&mut term, &host));
    let record = VisitRecord::begin(
        &services.store,
        door,
        &caller.who,
        &settings.config.calendar,
    );
    let finished = playing.catch_unwind().await.is_ok();
    record.end(&services.store).await;
    term.close().await;
    let log = home.join("door.log");
    ensure!(finished, "the game crashed; {} says where", log.display());
    Ok(())
}
