//! The daemon's end of the console.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use anyhow::{Result, ensure};
use term::link::StreamLink;
use term::{Ended, Session, Signal, Size, Visibility};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};

use super::{FOLDER, MAX_LINE, Reply, Request, Watch, with_socket_path};
use crate::guard::Guard;
use crate::home::Home;
use crate::ids::NodeId;
use crate::lobby::watch;
use crate::nodes::NodeTable;
use crate::shutdown::Shutdown;
use crate::store::{Store, StoreError, bans};

const REQUEST_TIME: Duration = Duration::from_secs(5);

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
    pub fn start(self, home: &Home) -> Result<()> {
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
                    Ok((stream, _)) => self.shutdown.spawn(self.clone().attend(stream)),
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        Ok(())
    }

    /// Takes the bans from the database, and ends the calls that they cover.
    pub async fn load_bans(&self) -> Result<(), StoreError> {
        self.guard.set_bans(self.store.read(bans::list).await?);
        let is_banned = |address| self.guard.is_banned(address);
        for on in self.nodes.here() {
            if on.address.is_some_and(is_banned) {
                self.nodes.signal(on.node, Signal::End(Ended::Kicked));
            }
        }
        Ok(())
    }

    async fn attend(self, mut stream: UnixStream) -> Option<()> {
        let mut line = String::new();
        let mut reader = BufReader::new((&mut stream).take(MAX_LINE));
        let reading = tokio::time::timeout(REQUEST_TIME, reader.read_line(&mut line));
        reading.await.ok()?.ok()?;
        let request = serde_json::from_str(&line);
        let reply = match &request {
            Ok(request) => self.carry_out(request).await,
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
        if let Some(Ok(Some(why))) = self.shutdown.interrupts(watching).await {
            term.println(why);
        }
        term.close().await;
    }

    async fn carry_out(&self, request: &Request) -> Reply {
        let notice = |text: &str| Signal::Notice(format!("From the sysop: {}", text::clean(text)));
        match request {
            Request::Message { node: None, text } => {
                let count = self.nodes.signal_all(|| notice(text));
                Ok(format!("Callers who got the message: {count}."))
            }
            Request::Message {
                node: Some(node),
                text,
            } => self.signal(*node, notice(text), "got the message"),
            Request::Kick { node } => {
                self.signal(*node, Signal::End(Ended::Kicked), "is being disconnected")
            }
            Request::LoadBans => match self.load_bans().await {
                Ok(()) => Ok(String::new()),
                Err(error) => Err(error.to_string()),
            },
            Request::Watch(Watch { node, .. }) => {
                let is_here = self.nodes.here().iter().any(|on| on.node == *node);
                is_here.then(String::new).ok_or_else(|| self.absent(*node))
            }
        }
    }

    fn signal(&self, node: NodeId, signal: Signal, done: &str) -> Reply {
        let sent = self.nodes.signal(node, signal);
        (sent.then(|| format!("Node {node} {done}."))).ok_or_else(|| self.absent(node))
    }

    fn absent(&self, node: NodeId) -> String {
        if self.nodes.everyone().iter().any(|on| on.node == node) {
            format!(
                "node {node} is a door that the BBS or a user started; the daemon cannot reach it"
            )
        } else {
            format!("nobody is on node {node}; `doorsrv who` lists the nodes")
        }
    }
}
