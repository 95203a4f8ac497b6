//! `doorsrv serve`: the daemon.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kit::{Color, Line, Style};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use super::{logging, output};
use crate::bulletins::Bulletins;
use crate::config::{Config, Listen, Service, parse_listen};
use crate::console::Console;
use crate::event;
use crate::home::Home;
use crate::server::{Server, Settings};
use crate::transport::listeners::Listeners;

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
    let settings = load(&home, telnet)?;
    let _log = logging::to_stderr();
    // Each caller takes a descriptor, and the usual soft limit is 1024.
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 20), hard).ok();
    }
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(serve(Server::open(home, settings)?, telnet));
    runtime.shutdown_background();
    outcome
}

fn load(home: &Home, telnet: Option<SocketAddr>) -> Result<Settings> {
    let mut config = Config::load(home)?;
    if let Some(address) = telnet {
        config.telnet = Some(Listen::overridden(config.telnet.take(), address));
    }
    ensure!(
        !config.ports().is_empty(),
        "telnet is switched off and no other way to call is set up"
    );
    Ok(Settings::load(home, config))
}

async fn serve(server: Arc<Server>, telnet: Option<SocketAddr>) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    // Handled, a file-size limit fails one write and does not end the process.
    let _too_large = signal(SignalKind::from_raw(nix::libc::SIGXFSZ))?;

    server.load_bans().await?;
    refresh(&server).await;
    // The keeper reports a failure, and goes on trying.
    Bulletins::write_stale(&server).await.ok();
    let mut listeners = Listeners::default();
    listeners.follow(&server, &server.settings().config).await?;
    match Console::open(&server.home) {
        Ok(console) => drop(tokio::spawn(console.serve(server.clone()))),
        Err(error) => tracing::warn!("the sysop's console is not available: {error:#}"),
    }
    server.tasks.spawn(Bulletins::keep(server.clone()));
    let weeks = tokio::spawn(event::keep_weeks(server.clone()));
    announce(&server, &listeners).ok();

    loop {
        tokio::select! {
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
            _ = hang_up.recv() => match reload(&server, &mut listeners, telnet).await {
                Ok(()) => tracing::info!("reloaded the config"),
                Err(error) => tracing::error!("keeping the old settings: {error:#}"),
            },
        }
    }
    tracing::info!("shutting down");
    drop(listeners);
    weeks.abort();
    server.finish().await;
    Ok(())
}

/// Brings the week, its puzzles and the bulletins in line with new settings.
async fn refresh(server: &Server) {
    let settings = server.settings();
    let external = settings
        .config
        .external
        .iter()
        .flat_map(|door| door.problems());
    settings
        .warnings
        .iter()
        .cloned()
        .chain(external)
        .for_each(|warning| tracing::warn!("{warning}"));
    server.bulletins.mark_all();
    event::open_week(server, settings.config.calendar.week())
        .await
        .ok();
}

async fn reload(
    server: &Arc<Server>,
    listeners: &mut Listeners,
    telnet: Option<SocketAddr>,
) -> Result<()> {
    let home = server.home.clone();
    let settings = tokio::task::spawn_blocking(move || load(&home, telnet)).await??;
    let before: Vec<_> = listeners.addresses().collect();
    listeners.follow(server, &settings.config).await?;
    server.set_settings(settings);
    for (service, address) in listeners.addresses().filter(|port| !before.contains(port)) {
        tracing::info!("{} is listening on {address}", label(service));
    }
    server.load_bans().await.ok();
    refresh(server).await;
    Ok(())
}

fn label(service: Service) -> String {
    match service {
        Service::Telnet => "Telnet".into(),
        Service::Node(id) => format!("Node {id}"),
        Service::Rlogin => "RLogin".into(),
        Service::Ssh => "SSH".into(),
        Service::Web => "Web".into(),
    }
}

/// Prints every way to call.
fn announce(server: &Server, listeners: &Listeners) -> Result<()> {
    let config = &server.settings().config;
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
        row(&label(service), format!("{how:32} listening on {address}"))?;
    }
    listeners
        .notes
        .iter()
        .try_for_each(|note| output::say(format!("  {note}")))?;
    row("Home", server.home.path().display().to_string())?;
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
        config.calendar.0
    ))
}
