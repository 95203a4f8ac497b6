//! The daemon's end of the console.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use kit::link::StreamLink;
use kit::{Ended, Signal, Size, Terminal, Visibility};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};

use super::{FOLDER, MAX_LINE, Reply, Request, with_socket_path};
use crate::home::Home;
use crate::lobby::watch;
use crate::node::NodeId;
use crate::server::Server;

const REQUEST_TIME: Duration = Duration::from_secs(5);

pub struct Console {
    listener: UnixListener,
    /// Says that the socket is ours, and not one left by a crash.
    _lock: File,
}

impl Console {
    pub fn open(home: &Home) -> Result<Self> {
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
        Ok(Self {
            listener,
            _lock: lock,
        })
    }

    pub async fn serve(self, server: Arc<Server>) {
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) => drop(server.tasks.spawn(attend(server.clone(), stream))),
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }
}

async fn attend(server: Arc<Server>, mut stream: UnixStream) -> Option<()> {
    let mut line = String::new();
    let mut reader = BufReader::new((&mut stream).take(MAX_LINE));
    tokio::time::timeout(REQUEST_TIME, reader.read_line(&mut line))
        .await
        .ok()?
        .ok()?;
    let request = serde_json::from_str(&line);
    let reply = match &request {
        Ok(request) => carry_out(&server, request).await,
        Err(_) => {
            Err("the daemon did not understand that; if it is an older version, restart it".into())
        }
    };
    stream
        .write_all(format!("{}\n", serde_json::to_string(&reply).ok()?).as_bytes())
        .await
        .ok()?;
    if let (
        Ok(Request::Watch {
            node,
            look,
            width,
            height,
        }),
        Ok(_),
    ) = (request, reply)
    {
        let mut term = Terminal::new(Box::new(StreamLink::new(stream)));
        term.set_look(look);
        term.set_size(Size::reported(width, height).unwrap_or(Size::STANDARD));
        let watching = watch::follow(&server.nodes, &mut term, node, Visibility::Sysop);
        if let Some(Ok(Some(why))) = server.stopping.run_until_cancelled(watching).await {
            term.println(why);
        }
        term.close().await;
    }
    Some(())
}

async fn carry_out(server: &Server, request: &Request) -> Reply {
    let notice = |text: &str| Signal::Notice(format!("From the sysop: {}", text::clean(text)));
    match request {
        Request::Message { node: None, text } => Ok(format!(
            "Callers who got the message: {}.",
            server.nodes.signal_all(|| notice(text))
        )),
        Request::Message {
            node: Some(node),
            text,
        } => signal(server, *node, notice(text)).map(|()| format!("Node {node} got the message.")),
        Request::Kick { node } => signal(server, *node, Signal::End(Ended::Kicked))
            .map(|()| format!("Node {node} is being disconnected.")),
        Request::LoadBans => server
            .load_bans()
            .await
            .map(|()| String::new())
            .map_err(|error| error.to_string()),
        Request::Watch { node, .. } if server.nodes.here().iter().any(|on| on.node == *node) => {
            Ok(String::new())
        }
        Request::Watch { node, .. } => Err(absent(server, *node)),
    }
}

fn signal(server: &Server, node: NodeId, signal: Signal) -> Result<(), String> {
    if server.nodes.signal(node, signal) {
        Ok(())
    } else {
        Err(absent(server, node))
    }
}

fn absent(server: &Server, node: NodeId) -> String {
    if server.nodes.everyone().iter().any(|on| on.node == node) {
        format!("node {node} is a door that the BBS or a user started; the daemon cannot reach it")
    } else {
        format!("nobody is on node {node}; `doorsrv who` lists the nodes")
    }
}
