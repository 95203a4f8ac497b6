//! The long-running process: its ports, reloads, console and timed events.

pub mod console;
mod events;
mod greeter;
pub mod listeners;
mod memory;
mod parts;
mod resolver;
mod site;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

pub use parts::Parts;

use crate::config::{BadConfig, Config, Listen};
use crate::home::Home;
use crate::maintenance;
use crate::priority::Priority;
use crate::settings::Settings;
use crate::transport;
use console::Console;
use greeter::Greeter;
use listeners::Listeners;
use site::Site;

const TAKE_IN_EVERY: Duration = Duration::from_secs(10);

/// All that a start or a reload reads from the disk.
pub struct DaemonSettings(Settings, Option<web::Server>);

/// `telnet` is the address that the command line gave, if any.
pub fn load(home: &Home, telnet: Option<SocketAddr>) -> Result<DaemonSettings> {
    let (mut settings, mut mistakes) = Settings::read(home);
    let config = &mut settings.config;
    let web = transport::web::server(config).map_err(|mistake| mistakes.push(mistake));
    ensure!(mistakes.is_empty(), BadConfig(mistakes));
    if let Some(address) = telnet {
        config.telnet = Some(Listen::overridden(config.telnet.take(), address));
    }
    let closed = "telnet is switched off and no other way to call is set up";
    ensure!(!config.ports().is_empty(), closed);
    settings.catalog.load();
    Ok(DaemonSettings(settings, web.ok().flatten()))
}

struct Daemon {
    home: Home,
    parts: Parts,
    greeter: Arc<Greeter>,
    listeners: Listeners,
    console: Console,
}

/// Takes calls until a signal says to stop. `announce` is told when the ports are open.
pub async fn run(
    home: Home,
    DaemonSettings(settings, web): DaemonSettings,
    telnet: Option<SocketAddr>,
    announce: impl FnOnce(&Config, &Listeners, &[ssh::Fingerprint]),
) -> Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    // Handled, a file-size limit fails one write and does not end the process.
    let _too_large = signal(SignalKind::from_raw(nix::libc::SIGXFSZ))?;

    let mut daemon = Daemon::new(Parts::open(&home, settings, Priority::Lower)?, home);
    let parts = daemon.parts.clone();
    *daemon.greeter.web() = web;
    daemon.console.load_bans().await?;
    daemon.refresh().await;
    // A failure is reported, and tried again, once the parts have started.
    parts.services.bulletins.write_stale().await.ok();
    parts.start(&daemon.home).await;
    // A local door that could not store a game leaves it for whoever looks next.
    parts.repeat(TAKE_IN_EVERY, async |parts| {
        let unsaved = parts.services.unsaved;
        unsaved.take_in().await;
        spawn_blocking(move || unsaved.reserve_room()).await.ok();
    });
    tokio::spawn(memory::give_back(parts.services.shutdown.clone()));
    let settings = parts.settings.get();
    let host_keys = daemon.listen(&settings.config).await?;
    let (ask_reload, mut reloads) = mpsc::channel(1);
    if let Err(error) = daemon.console.clone().start(&daemon.home, ask_reload) {
        tracing::warn!("the sysop's console is not available: {error:#}");
    }
    if let Err(error) = parts.services.matches.serve() {
        tracing::warn!("local doors cannot join the daemon's matches: {error:#}");
    }
    let events = events::start(&daemon.home, &parts);
    announce(&settings.config, &daemon.listeners, &host_keys);
    drop(settings);

    loop {
        tokio::select! {
            _ = terminate.recv() => break,
            _ = interrupt.recv() => break,
            _ = hang_up.recv() => drop(daemon.reload(telnet).await),
            Some(reply) = reloads.recv() => drop(reply.send(daemon.reload(telnet).await)),
        }
    }
    tracing::info!("shutting down");
    drop((daemon, reloads));
    events.abort();
    parts.finish().await
}

impl Daemon {
    fn new(parts: Parts, home: Home) -> Self {
        let Parts {
            settings,
            services,
            nodes,
            guard,
            accounts,
        } = parts.clone();
        let (store, shutdown) = (services.store, services.shutdown);
        let console = Console::new(
            store.clone(),
            nodes.clone(),
            guard.clone(),
            shutdown.clone(),
        );
        let greeter = Arc::new(Greeter::new(
            guard,
            accounts,
            Site {
                settings,
                store,
                nodes,
            },
        ));
        let shared = Arc::new((greeter.clone(), parts.handler(home.clone()), shutdown));
        let listeners = Listeners::new(Arc::new(move |service, stream, peer| {
            let own = shared.clone();
            shared.2.spawn(async move {
                let (greeter, handler, shutdown) = &*own;
                // Boxed, so that a long call does not carry room for a handshake.
                let greeting = Box::pin(greeter.greet(service, stream, peer));
                let arrival = shutdown.unless_begun(greeting).await??;
                handler.answer(arrival).await;
                Some(())
            });
        }));
        Self {
            home,
            parts,
            greeter,
            listeners,
            console,
        }
    }

    /// Has exactly the ports of `config` open, and returns the SSH host keys if it has that port.
    async fn listen(&mut self, config: &Config) -> Result<Vec<ssh::Fingerprint>> {
        let mut host_keys = Vec::new();
        if config.ssh.is_some() {
            let ssh = self.greeter.open_ssh(self.home.join("ssh")).await?;
            host_keys.extend_from_slice(ssh.fingerprints());
        }
        self.listeners.follow(config).await.map(|()| host_keys)
    }

    /// Brings the week, its puzzles and the bulletins in line with new settings.
    /// Returns what the sysop should fix.
    async fn refresh(&self) -> Vec<String> {
        let settings = self.parts.settings.get();
        let faults = settings.catalog.open.iter().flat_map(|door| door.faults());
        let warnings = settings.warnings().into_iter().chain(faults);
        let warnings: Vec<String> = warnings.map(|warning| warning.to_string()).collect();
        warnings
            .iter()
            .for_each(|warning| tracing::warn!("{warning}"));
        settings
            .catalog
            .settle_keys(&self.parts.services.store)
            .await;
        self.parts.services.bulletins.mark_all();
        self.parts.open_week().await.ok();
        // A new schedule counts from now. The timer tries again if this fails.
        let (doors, calendar) = (&settings.catalog.open, &settings.config.calendar);
        let services = &self.parts.services;
        maintenance::note_due(&services.store, &services.locks, doors, calendar)
            .await
            .ok();
        warnings
    }

    /// Logs the outcome, and returns it for the sysop who asked.
    async fn reload(&mut self, telnet: Option<SocketAddr>) -> Result<String, String> {
        let outcome = self.try_reload(telnet).await;
        let outcome = outcome.map_err(|error| format!("keeping the old settings: {error:#}"));
        match &outcome {
            Ok(_) => tracing::info!("reloaded the config"),
            Err(error) => tracing::error!("{error}"),
        }
        outcome
    }

    async fn try_reload(&mut self, telnet: Option<SocketAddr>) -> Result<String> {
        let home = self.home.clone();
        let DaemonSettings(settings, web) = spawn_blocking(move || load(&home, telnet)).await??;
        let before: Vec<_> = self.listeners.addresses().collect();
        self.listen(&settings.config).await?;
        *self.greeter.web() = web;
        self.parts.settings.set(settings);
        let mut report = vec!["Reloaded the config.".to_owned()];
        for (service, address) in self
            .listeners
            .addresses()
            .filter(|port| !before.contains(port))
        {
            tracing::info!("{service} is listening on {address}");
            report.push(format!("{service} is listening on {address}."));
        }
        self.console.load_bans().await.ok();
        report.extend(
            self.refresh()
                .await
                .iter()
                .map(|warning| format!("warning: {warning}")),
        );
        Ok(report.join("\n"))
    }
}
