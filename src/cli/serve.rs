//! `doorsrv serve`: the daemon.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use kit::{Color, Line, Style};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::runtime::{Builder, Runtime};

use super::{logging, output};
use crate::config::{Config, Service, parse_listen};
use crate::daemon;
use crate::daemon::listeners::Listeners;
use crate::home::Home;

/// How many tasks a thread runs before it looks for new keys and timers, unless it runs out first.
/// Long work, such as a story's, gets a turn only at those looks, so this must not be much more.
const TASKS_BETWEEN_EVENTS: u32 = 256;
/// One task in so many is taken from the shared queue.
const TASKS_BETWEEN_SHARED: u32 = 4;
/// The variable that sets how many threads serve callers.
const THREADS: &str = "TOKIO_WORKER_THREADS";
const MOST_THREADS: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// The telnet address, in place of the config's [env: DOORSRV_LISTEN]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<String>,
}

/// The telnet address from the flag or the environment, if either gives one.
pub fn telnet_override(flag: Option<String>) -> Result<Option<SocketAddr>> {
    let given = flag.or_else(|| {
        std::env::var("DOORSRV_LISTEN")
            .ok()
            .filter(|text| !text.is_empty())
    });
    let fix = "--listen and DOORSRV_LISTEN take an address and a port, such as 0.0.0.0:2323";
    given
        .map(|text| parse_listen(&text).with_context(|| format!("{text:?} will not do: {fix}")))
        .transpose()
}

pub fn run(home: Home, listen: Option<String>) -> Result<()> {
    let telnet = telnet_override(listen)?;
    let loaded = daemon::load(&home, telnet)?;
    let _log = logging::to_stderr();
    // Each caller takes a descriptor, and the usual soft limit is 1024.
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 20), hard).ok();
    }
    let runtime = runtime()?;
    let outcome = runtime.block_on(daemon::run(
        home.clone(),
        loaded,
        telnet,
        |config, ports, keys| {
            announce(&home, config, ports, keys).ok();
        },
    ));
    runtime.shutdown_background();
    outcome
}

/// A runtime that serves a crowd's calls in about the order in which they woke.
///
/// When more wake than a thread's own queue holds, tokio moves some to a shared queue. By default
/// it seldom looks there, and keeps filling the own queue with newer ones, so on a busy board those
/// callers' screens would stand still.
///
/// The benchmark's floor has the same settings.
fn runtime() -> Result<Runtime> {
    let runtime = Builder::new_multi_thread()
        .worker_threads(threads()?)
        .enable_all()
        .event_interval(TASKS_BETWEEN_EVENTS)
        .global_queue_interval(TASKS_BETWEEN_SHARED)
        .build();
    runtime.context("cannot start the threads that serve callers")
}

/// How many threads serve callers. The default is one fewer than there are cores, and at least one.
/// A thread that lost its core to slow work, such as the database's, would hold up the keys in its
/// queue.
fn threads() -> Result<usize> {
    let Some(given) = std::env::var_os(THREADS).filter(|given| !given.is_empty()) else {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        return Ok((cores - 1).max(1));
    };
    let number = given.to_str().and_then(|text| text.trim().parse().ok());
    let number = number.filter(|number| (1..=MOST_THREADS).contains(number));
    number.with_context(|| {
        format!("{given:?} will not do: {THREADS} takes a number from 1 to {MOST_THREADS}")
    })
}

/// Prints every way to call.
fn announce(
    home: &Home,
    config: &Config,
    listeners: &Listeners,
    host_keys: &[ssh::Fingerprint],
) -> Result<()> {
    let version = format!(" is open (version {}).", env!("CARGO_PKG_VERSION"));
    output::line(&Line::new(Style::BOLD, &config.board.name).then(Style::NORMAL, version))?;
    let row = |label: &str, text: String| {
        output::line(
            &Line::new(Style::NORMAL, format!("  {label:9}")).then(Color::LightCyan.ink(), text),
        )
    };
    for (service, address) in listeners.addresses() {
        let here = if address.ip().is_unspecified() {
            IpAddr::from(Ipv4Addr::LOCALHOST)
        } else {
            address.ip()
        };
        let (port, at) = (address.port(), SocketAddr::new(here, address.port()));
        let how = match service {
            Service::Telnet | Service::Node(_) => format!("telnet {here} {port}"),
            Service::Rlogin => format!("rlogin://{at}"),
            Service::Ssh => format!("ssh -p {port} HANDLE@{here}"),
            Service::Web => format!("http://{at}/"),
        };
        row(
            &service.to_string(),
            format!("{how:32} listening on {address}"),
        )?;
    }
    for key in host_keys {
        output::say(format!("  Host key {} ({})", key.digest, key.kind))?;
    }
    row("Home", home.path().display().to_string())?;
    if listeners
        .addresses()
        .all(|(_, address)| address.ip().is_loopback())
    {
        output::say("Only this machine can call. `doorsrv setup` opens the board to others.")?;
    }
    let next = config.calendar.start_of(config.calendar.week().next());
    output::say(format!(
        "The week rolls on Monday, {} ({}). Ctrl-C stops.",
        output::time(next),
        config.calendar.name()
    ))
}
