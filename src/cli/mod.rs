//! The command line. Each subcommand, or family of them, has a file.

mod backup;
mod bans;
mod calls;
mod chat;
mod check;
mod door;
mod doors;
mod dos_machine;
mod drop;
mod event;
mod games;
mod generate;
mod local;
mod logging;
mod moderate;
mod news;
mod nodes;
mod output;
mod play;
mod players;
mod ratings;
mod replays;
mod saves;
mod scores;
mod serve;
mod setup;
mod wall;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{Parser, Subcommand};
use kit::DoorInfo;

use crate::catalog::Catalog;
use crate::clock::Calendar;
use crate::home::Home;
use crate::settings::Settings;
use crate::store::Store;

const HOME_VARIABLE: &str = "DOORSRV_HOME";

/// A BBS door server that runs DOS doors, with four games, live matches and weekly scores.
///
/// With no command it runs the daemon.
#[derive(Parser)]
#[command(name = "doorsrv", version)]
struct Cli {
    /// The folder that holds the config, the database and the bulletins
    /// [default: /var/lib/doorsrv if you may write it, else ~/.local/share/doorsrv]
    #[arg(long, global = true, env = HOME_VARIABLE, value_name = "DIR")]
    home: Option<PathBuf>,
    /// For the daemon: the telnet address, as in `serve --listen`
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the daemon
    Serve(serve::Args),
    /// Write or change the config, by questions or by flags
    Setup(Box<setup::Args>),
    /// Report everything that is wrong in the home
    Check(check::Args),
    /// Have the running daemon read its config, content and art again
    Reload,
    /// Play in this terminal
    Play(play::Args),
    /// Run one call as a BBS's local door
    Door(door::Args),
    /// List the doors and how much they are played, and look after external ones
    Doors(doors::Args),
    #[command(name = external::MACHINE_COMMAND, hide = true)]
    DosMachine(dos_machine::Args),
    /// Show what a drop file says
    Drop(drop::Args),
    /// Roll the week if a Monday has begun, and run the doors' maintenance that is due
    Event,
    /// Show a door's scores for a week
    Scores(scores::Args),
    /// Show the players' ratings in a door's matches
    Ratings(ratings::Args),
    /// List who is on
    Who(output::Format),
    /// Show a message to one caller or to all
    Message(nodes::MessageArgs),
    /// Answer pages, and talk with a caller or in the chat room
    Chat(chat::Args),
    /// Post, list and remove news, which each caller sees once
    News(news::Args),
    /// Read the callers' wall, and remove lines from it
    Wall(wall::Args),
    /// End a call, saving its game
    Kick(nodes::NodeArgs),
    /// Watch a node live
    Watch(nodes::NodeArgs),
    /// Ban an address or a network, and end its calls
    Ban(bans::BanArgs),
    /// Lift a ban
    Unban(bans::UnbanArgs),
    /// List the bans
    Bans(output::Format),
    /// List, rename, merge, ban and remove players, and set levels and passwords
    Players(players::Args),
    /// List single games, verify or show a replay, and remove a score
    Games(games::Args),
    /// List recent calls
    Calls(calls::Args),
    /// List, export and import a player's saved fiction
    Saves(saves::Args),
    /// Copy the database, safely while callers play
    Backup(backup::Args),
    /// Replace the database with a backup
    Restore(backup::Args),
    /// Print the man page or shell completions
    Generate(generate::Args),
}

impl Cli {
    /// The command line, if it starts with `play DOOR`. All the rest of it is then the door's, and
    /// setting clap up for every other command would take as long as dozens of a story's turns.
    fn plain_play() -> Option<Self> {
        let words = std::env::args_os()
            .skip(1)
            .map(|word| word.into_string().ok());
        let words: Vec<String> = words.collect::<Option<_>>()?;
        let home = std::env::var_os(HOME_VARIABLE).map(PathBuf::from);
        // What an empty variable means is for clap to say.
        let is_plain = matches!(&words[..], [play, door, ..] if play == "play" && !door.starts_with('-'))
            && home
                .as_ref()
                .is_none_or(|home| !home.as_os_str().is_empty());
        is_plain.then(|| Self {
            home,
            listen: None,
            command: Some(Command::Play(play::Args {
                words: words[1..].to_vec(),
            })),
        })
    }
}

/// Runs the command on this process's command line.
pub fn main() -> ExitCode {
    let Err(error) = run(Cli::plain_play().unwrap_or_else(Cli::parse)) else {
        return ExitCode::SUCCESS;
    };
    if error.is::<output::ReaderLeft>() {
        return ExitCode::SUCCESS;
    }
    output::complain("error", &format!("{error:#}"));
    if error.is::<BadArgument>() {
        return ExitCode::from(2);
    }
    ExitCode::FAILURE
}

/// A mistake in the command line that clap cannot see. It gets the same exit status.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadArgument(String);

/// The door called `name`, among those that have scores.
fn ranked_door(catalog: &Catalog, name: &str) -> Result<Arc<DoorInfo>, BadArgument> {
    match catalog.all.ranked().find(name) {
        Ok(door) => Ok(door.info.clone()),
        Err(no) if catalog.all.find(name).is_ok() => Err(BadArgument(format!(
            "{name} keeps no scores here; the doors that do are {}",
            no.known
        ))),
        Err(no) => Err(BadArgument(no.to_string())),
    }
}

/// The door's own table, or that of the mode called `mode` in any letter case.
fn table_of<'a>(door: &'a DoorInfo, mode: Option<&str>) -> Result<&'a DoorInfo, BadArgument> {
    let mode = mode.map(str::to_lowercase);
    door.table(mode.as_deref()).ok_or_else(|| {
        let names = Vec::from_iter(door.tables().filter_map(DoorInfo::mode_name));
        BadArgument(match names[..] {
            [] => format!("{} has no modes; leave out --mode", door.name),
            _ => format!(
                "{} has no such mode; it has {}",
                door.name,
                names.join(", ")
            ),
        })
    })
}

fn run(mut cli: Cli) -> Result<()> {
    if let Some(Command::Play(args)) = &mut cli.command {
        cli.home = args.take_home().or(cli.home);
    }
    let home = Home::find(cli.home.as_deref())?;
    let Some(command) = cli.command else {
        return serve::run(home, cli.listen);
    };
    let serving = matches!(command, Command::Serve(_));
    anyhow::ensure!(
        serving || cli.listen.is_none(),
        "--listen is only for the daemon"
    );
    match command {
        Command::Serve(args) => serve::run(home, args.listen.or(cli.listen)),
        Command::Setup(args) => setup::run(&home, *args),
        Command::Check(args) => check::run(&home, &args),
        Command::Reload => nodes::reload(&home),
        Command::Play(args) => play::run(&home, args),
        Command::Door(args) => door::run(home, args),
        Command::Doors(args) => doors::run(&home, args),
        Command::DosMachine(args) => dos_machine::run(&args),
        Command::Drop(args) => drop::run(&args),
        Command::Event => block_on(event::run(&home)),
        Command::Scores(args) => scores::run(&home, args),
        Command::Ratings(args) => ratings::run(&home, args),
        Command::Who(format) => nodes::who(&home, format),
        Command::Message(args) => nodes::message(&home, &args),
        Command::Chat(args) => chat::run(&home, &args),
        Command::News(args) => news::run(&home, args),
        Command::Wall(args) => block_on(wall::run(&home, args)),
        Command::Kick(args) => nodes::kick(&home, &args),
        Command::Watch(args) => nodes::watch(&home, &args),
        Command::Ban(args) => block_on(bans::ban(&home, args)),
        Command::Unban(args) => block_on(bans::unban(&home, args)),
        Command::Bans(format) => block_on(bans::list(&home, format)),
        Command::Players(args) => block_on(players::run(&home, args)),
        Command::Games(args) => block_on(games::run(&home, args)),
        Command::Calls(args) => block_on(calls::run(&home, args)),
        Command::Saves(args) => block_on(saves::run(&home, args)),
        Command::Backup(args) => backup::backup(&home, &args),
        Command::Restore(args) => backup::restore(&home, &args),
        Command::Generate(args) => generate::run(&args),
    }
}

/// Runs a command on this thread. Threads that are still waiting for a device are left behind.
fn block_on(command: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(command);
    runtime.shutdown_background();
    outcome
}

/// For a command that must not make a database where there is none.
fn existing_store(home: &Home) -> Result<Store> {
    Store::require(home)?;
    Store::open(home)
}

/// The same, with the settings.
fn existing_board(home: &Home) -> Result<(Store, Settings)> {
    Store::require(home)?;
    let settings = Settings::load(home)?;
    Ok((Store::open(home)?, settings))
}

/// The board's time zone, for a command that should work even while the config has mistakes.
fn calendar(home: &Home) -> Calendar {
    Settings::read(home).0.config.calendar
}
