//! `doorsrv ban`, `unban` and `bans`. They work with or without a running daemon.

use anyhow::{Context, Result, bail};
use ipnet::IpNet;
use kit::Moment;
use serde::Serialize;

use super::output::{self, Format};
use super::{calendar, existing_store};
use crate::clock;
use crate::config::parse_network;
use crate::daemon::console::{self, Request};
use crate::guard::address_group;
use crate::home::Home;
use crate::store::bans::{self, Ban};

#[derive(clap::Args)]
pub struct BanArgs {
    /// Such as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/48
    #[arg(value_parser = network)]
    address: IpNet,
    /// For this long [default: for good]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    minutes: Option<u32>,
    /// A note to yourself
    #[arg(long, default_value = "by the sysop")]
    reason: String,
}

#[derive(clap::Args)]
pub struct UnbanArgs {
    /// As `doorsrv bans` lists it
    #[arg(value_parser = network)]
    address: IpNet,
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    parse_network(text).ok_or("give an address or a network, such as 192.0.2.7 or 192.0.2.0/24")
}

#[derive(Serialize)]
struct Row {
    network: String,
    until: Option<Moment>,
    reason: String,
}

pub async fn ban(home: &Home, args: BanArgs) -> Result<()> {
    let ban = Ban {
        network: args.address,
        until: args
            .minutes
            .map(|minutes| clock::now().timestamp() + 60 * i64::from(minutes)),
        reason: text::clean(&args.reason),
    };
    existing_store(home)?
        .write(move |db| bans::add(db, &ban))
        .await?;
    tell_daemon(home)?;
    output::say(format!("{} is banned.", args.address))
}

pub async fn unban(home: &Home, args: UnbanArgs) -> Result<()> {
    let (network, store) = (args.address, existing_store(home)?);
    let mut covering: Vec<IpNet> = (store.read(bans::list).await?.into_iter())
        .map(|ban| ban.network)
        .filter(|banned| banned.contains(&network))
        .collect();
    // A ban for wrong passwords covers the caller's whole IPv6 network.
    let own = [network, address_group(network.addr())];
    let Some(lifted) = own.into_iter().find(|own| covering.contains(own)) else {
        match covering.first() {
            Some(wider) => bail!("the ban is on all of {wider}; `doorsrv unban {wider}` lifts it"),
            None => bail!("{network} is not banned; `doorsrv bans` lists the bans"),
        }
    };
    store.write(move |db| bans::remove(db, lifted)).await?;
    tell_daemon(home)?;
    output::say(format!("The ban on {lifted} is lifted."))?;
    covering.retain(|&banned| banned != lifted);
    (covering.iter()).try_for_each(|wider| output::say(format!("The ban on {wider} still holds.")))
}

fn tell_daemon(home: &Home) -> Result<()> {
    let tell = || {
        console::connect(home)?
            .map(|mut daemon| console::ask(&mut daemon, &Request::LoadBans))
            .transpose()
    };
    tell()
        .map(drop)
        .context("the change is stored, but the daemon will learn of it only when it reloads")
}

pub async fn list(home: &Home, format: Format) -> Result<()> {
    let calendar = calendar(home);
    let rows = existing_store(home)?
        .read(bans::list)
        .await?
        .into_iter()
        .map(|ban| Row {
            network: ban.network.to_string(),
            until: ban.until.map(|until| calendar.at_second(until)),
            reason: ban.reason,
        });
    output::list(
        format,
        rows,
        "Nobody is banned.",
        ["Network", "Until", "Reason"],
        |row| {
            [
                row.network,
                row.until.map_or("for good".into(), output::time),
                row.reason,
            ]
        },
    )
}
