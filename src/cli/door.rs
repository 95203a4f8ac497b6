//! `doorsrv door`: one call as a BBS's local door, with no daemon.

use std::path::PathBuf;

use anyhow::{Context, Result};
use kit::Charset;
use term::link::Link;

use super::{block_on, local, logging};
use crate::call::{Arrival, Credentials};
use crate::config::{CHARSETS, Channel};
use crate::daemon::Parts;
use crate::home::Home;
use crate::ids::{NodeId, Via};
use crate::priority::Priority;
use crate::settings::Settings;
use crate::transport::local::{self as line, LocalLink};
use crate::transport::telnet::Telnet;

#[derive(clap::Args)]
pub struct Args {
    /// wheel, letters, tt, fiction or an external door [default: the node's door, or the lobby]
    door: Option<String>,
    /// Use config/nodes/N.toml, for the drop file and everything else
    #[arg(long, value_name = "N")]
    node: Option<NodeId>,
    /// The drop file, or its folder
    #[arg(long, value_name = "PATH")]
    drop: Option<PathBuf>,
    /// Where the caller is [default: auto]
    #[arg(long, value_enum)]
    channel: Option<Channel>,
    /// The serial device [default with --channel serial: /dev/ttyS0 for COM1, and so on]
    #[arg(long, value_name = "PATH")]
    device: Option<PathBuf>,
    /// Speak telnet, for a BBS that hands over the raw connection
    #[arg(long)]
    telnet: bool,
    /// cp437, utf8 or ascii, in place of what the terminal says
    #[arg(long, value_parser = charset)]
    charset: Option<Charset>,
}

fn charset(name: &str) -> Result<Charset, &'static str> {
    let known = CHARSETS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    known
        .map(|&(_, charset)| charset)
        .ok_or("the character sets are cp437, utf8 and ascii")
}

pub fn run(home: Home, args: Args) -> Result<()> {
    let _log = logging::to_file(&home);
    // Some BBSes show nobody a door's standard error.
    answer(home, args).inspect_err(|error| tracing::error!("{error:#}"))
}

fn answer(home: Home, args: Args) -> Result<()> {
    let settings = Settings::load(&home)?;
    if let Some(door) = &args.door {
        settings.catalog.all.find(door)?;
    }
    let node = args.node.and_then(|id| settings.config.nodes.get(&id));
    let path = args.drop.or_else(|| node?.drop_file.clone());
    let path = path.context(
        "name the drop file with --drop, or with drop_file in config/nodes/N.toml and --node N",
    )?;
    let file = Box::new(dropfile::read(&path)?);
    let channel = args
        .channel
        .or(node.map(|node| node.channel))
        .unwrap_or_default();
    let device = args.device.or_else(|| node?.device.clone());
    let ends = line::choose(channel, &file.caller, device.as_deref())?;
    let telnet = args.telnet || node.is_some_and(|node| node.telnet);

    let parts = Parts::open(&home, settings, Priority::Equal)?;
    let call = async {
        let link = LocalLink::open(ends, false)?;
        let link: Box<dyn Link> = if telnet {
            Box::new(Telnet::new(link))
        } else {
            Box::new(link)
        };
        let arrival = Arrival {
            link,
            via: Via::Door,
            ticket: None,
            credentials: Credentials::Launched {
                file,
                node: args.node,
                charset: args.charset,
            },
            door: args.door,
        };
        parts.handler(home.clone()).answer(arrival).await;
        Ok(())
    };
    block_on(local::run_call(&home, &parts, call))
}
