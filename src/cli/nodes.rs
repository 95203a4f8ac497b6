//! `doorsrv who`, `message`, `kick`, `watch` and `reload`: the board while it runs.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::net::IpAddr;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result, ensure};
use kit::{Moment, Size};
use serde::Serialize;

use super::calendar;
use super::output::{self, Format, or_dash};
use crate::daemon::console::{self, Request, Watch, orders};
use crate::home::Home;
use crate::ids::{NodeId, Origin, Via};
use crate::nodes::{NodeTable, Talking};
use crate::store::Store;
use crate::transport::local::{Tty, look_from_environment};

const MAX_MESSAGE: usize = 200;

#[derive(clap::Args)]
pub struct NodeArgs {
    /// The node's number
    node: NodeId,
}

#[derive(clap::Args)]
pub struct MessageArgs {
    /// Only to this node
    #[arg(long, value_name = "N")]
    node: Option<NodeId>,
    /// Up to 200 characters
    #[arg(required = true)]
    text: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    node: NodeId,
    name: String,
    origin: Option<Origin>,
    door: Option<String>,
    via: Via,
    address: Option<IpAddr>,
    since: Moment,
    /// `room`, `paging` or `sysop`.
    #[serde(skip_serializing_if = "Option::is_none")]
    talking: Option<&'static str>,
}

pub fn who(home: &Home, format: Format) -> Result<()> {
    Store::require(home)?;
    let calendar = calendar(home);
    let rows = NodeTable::open(home)?.everyone().into_iter().map(|on| Row {
        node: on.node,
        name: on.who.name().to_owned(),
        origin: on.who.player().map(|player| player.origin.clone()),
        door: on.door,
        via: on.via,
        address: on.address,
        since: calendar.at_second(on.since),
        talking: on.talking.map(|talking| match talking {
            Talking::InRoom => "room",
            Talking::Paging(_) => "paging",
            Talking::WithSysop => "sysop",
        }),
    });
    let headings = ["Node", "Name", "Origin", "Door", "Via", "Address", "Since"];
    output::list(format, rows, "Nobody is on.", headings, |row| {
        [
            row.node.to_string(),
            row.name,
            or_dash(row.origin),
            or_dash(
                row.door
                    .or(row.talking.map(|talking| format!("({talking})"))),
            ),
            row.via.to_string(),
            or_dash(row.address),
            output::time(row.since),
        ]
    })
}

fn daemon(home: &Home) -> Result<UnixStream> {
    console::connect(home)?
        .with_context(|| format!("no daemon is running on {}", home.path().display()))
}

pub fn message(home: &Home, args: &MessageArgs) -> Result<()> {
    let text = text::clean(&args.text.join(" "));
    ensure!(
        (1..=MAX_MESSAGE).contains(&text.chars().count()),
        "a message has 1 to {MAX_MESSAGE} characters"
    );
    let node = args.node;
    order(
        home,
        &Request::Message {
            node,
            text: text.clone(),
        },
        |nodes| orders::message(nodes, node, &text),
    )
}

pub fn kick(home: &Home, &NodeArgs { node }: &NodeArgs) -> Result<()> {
    order(home, &Request::Kick { node }, |nodes| {
        orders::kick(nodes, node)
    })
}

/// Asks the daemon. With none running, local doors are given the order `directly`.
fn order(
    home: &Home,
    request: &Request,
    directly: impl FnOnce(&NodeTable) -> Result<String, String>,
) -> Result<()> {
    if console::connect(home)?.is_none() && home.database().exists() {
        let nodes = NodeTable::open(home)?;
        if !nodes.everyone().is_empty() {
            return output::say(directly(&nodes).map_err(anyhow::Error::msg)?);
        }
    }
    output::say(console::ask(&mut daemon(home)?, request)?)
}

pub fn reload(home: &Home) -> Result<()> {
    output::say(console::ask(&mut daemon(home)?, &Request::Reload)?)
}

/// The daemon draws; this end only passes bytes both ways.
pub fn watch(home: &Home, args: &NodeArgs) -> Result<()> {
    let look = look_from_environment();
    ensure!(
        io::stdin().is_terminal() && !look.is_plain(),
        "watching needs a terminal with cursor addressing"
    );
    let mut stream = daemon(home)?;
    let mut keyboard = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let tty = Tty::raw(&keyboard, None)?;
    let Size { width, height } = tty.as_ref().and_then(Tty::size).unwrap_or(Size::STANDARD);
    let node = args.node;
    let watch = Watch {
        node,
        look,
        width,
        height,
    };
    console::ask(&mut stream, &Request::Watch(watch))?;
    let mut keys = stream.try_clone()?;
    std::thread::spawn(move || io::copy(&mut keyboard, &mut keys));
    io::copy(
        &mut stream,
        &mut File::from(io::stdout().as_fd().try_clone_to_owned()?),
    )?;
    Ok(())
}
