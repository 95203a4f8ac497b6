//! The daemon's end of the console.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use anyhow::{Result, ensure};
use term::link::StreamLink;
use term::{Ended, Session, Signal, Size, Visibility};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::{mpsc, oneshot};

use super::{FOLDER, MAX_LINE, Reply, Request, Watch, orders, with_socket_path};
use crate::guard::Guard;
use crate::home::Home;
use crate::lobby::watch;
use crate::nodes::NodeTable;
use crate::shutdown::Shutdown;
use crate::store::{Store, StoreError, bans};

const REQUEST_TIME: Duration = Duration::from_secs(5);

/// The way to ask the daemon for a reload, and to hear how it went.
type Reloads = mpsc::Sender<oneshot::Sender<Reply>>;

#[derive(Clone)]
pub struct Console {
    store: Store,
    nodes: NodeTable,
    guard: Guard,
    shutdown: Shutdown,
}

impl Console {
    pub fn new(store: Store, nodes: NodeTable, guard: Guard, shutdown: Shutdown) -> Self {
        Self {
            store,
            nodes,
            guard,
            shutdown,
        }
    }

    /// Opens the socket, and answers on it from now on.
    pub fn start(self, home: &Home, reloads: Reloads) -> Result<()> {
        let lock = home.run_file("console.lock")?;
        ensure!(
            lock.try_lock().is_ok(),
            "another daemon on this home has it"
        );
        fs::set_permissions(home.create(FOLDER)?, Permissions::from_mode(0o700))?;
        let listener = with_socket_path(home, |path| {
            fs::remove_file(path).ok();
            let listener = UnixListener::bind(path)?;
            fs::set_permissions(path, Permissions::from_mode(0o600))?;
            Ok(listener)
        })?;
        tokio::spawn(async move {
            // It says that the socket is ours, and not one left by a crash.
            let _lock = lock;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => self
                        .shutdown
                        .spawn(self.clone().attend(stream, reloads.clone())),
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        Ok(())
    }

    /// Takes the bans from the database, and ends the calls that new ones cover. A ban for wrong
    /// passwords is not new by then, so it never ends a call.
    pub async fn load_bans(&self) -> Result<(), StoreError> {
        // Many bans take a while to set, so the reading thread does it. That also keeps loads in order.
        let guard = self.guard.clone();
        let load = move |db: &_| Ok(guard.set_bans(bans::list(db)?));
        let new = self.store.read_long(load).await?;
        let is_covered = |address| new.around(address).next().is_some();
        for on in self
            .nodes
            .here_where(|on| on.address.is_some_and(is_covered))
        {
            self.nodes.signal(on.call(), || Signal::End(Ended::Kicked));
        }
        Ok(())
    }

    async fn attend(self, mut stream: UnixStream, reloads: Reloads) -> Option<()> {
        let mut line = String::new();
        let mut reader = BufReader::new((&mut stream).take(MAX_LINE));
        let reading = tokio::time::timeout(REQUEST_TIME, reader.read_line(&mut line));
        reading.await.ok()?.ok()?;
        let request = serde_json::from_str(&line);
        let reply = match &request {
            Ok(request) => self.carry_out(request, &reloads).await,
            Err(_) => Err(
                "the daemon did not understand that; if it is an older version, restart it".into(),
            ),
        };
        let line = serde_json::to_string(&reply).ok()? + "\n";
        stream.write_all(line.as_bytes()).await.ok()?;
        if let (Ok(Request::Watch(watch)), Ok(_)) = (request, reply) {
            self.show(stream, watch).await;
        }
        Some(())
    }

    async fn show(&self, stream: UnixStream, asked: Watch) {
        let mut term = Session::new(Box::new(StreamLink::new(stream)));
        term.set_look(asked.look);
        term.set_size(Size::reported(asked.width, asked.height).unwrap_or(Size::STANDARD));
        let views = self.nodes.watch(asked.node, Visibility::Sysop);
        let watching = watch::follow(&mut term, asked.node, views, Visibility::Sysop);
        if let Some(Ok(Some(why))) = self.shutdown.unless_begun(watching).await {
            term.println(why);
        }
        term.close().await;
    }

    async fn carry_out(&self, request: &Request, reloads: &Reloads) -> Reply {
        match request {
            Request::Message { node, text } => orders::message(&self.nodes, *node, text),
            Request::Kick { node } => orders::kick(&self.nodes, *node),
            Request::LoadBans => match self.load_bans().await {
                Ok(()) => Ok(String::new()),
                Err(error) => Err(error.to_string()),
            },
            Request::Reload => {
                let (reply, outcome) = oneshot::channel();
                reloads.send(reply).await.ok();
                (outcome.await).unwrap_or_else(|_| Err("the daemon is stopping".into()))
            }
            Request::Watch(Watch { node, .. }) => {
                if !self.nodes.here_where(|on| on.node == *node).is_empty() {
                    return Ok(String::new());
                }
                orders::call_on(&self.nodes, *node)?;
                Err(format!(
                    "node {node} is a door that the BBS or a user started, and cannot be watched"
                ))
            }
        }
    }
}
