//! The daemon's ports: opening them, following a reload, and what happens to a new connection.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::tcp::{self, TcpLink};
use super::telnet::Telnet;
use super::{proxy, rlogin, ssh, web};
use crate::config::{Config, Networks, Service};
use crate::guard::Refusal;
use crate::node::{self, Arrival, Claim, Via};
use crate::server::Server;

const BACKLOG: u32 = 4096;
const PROXY_TIME: Duration = Duration::from_secs(5);
const REFUSAL_TIME: Duration = Duration::from_millis(250);
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Port {
    address: SocketAddr,
    listener: Arc<TcpListener>,
    accepting: JoinHandle<()>,
}

/// The open ports. Dropping this closes them, and leaves calls alone.
#[derive(Default)]
pub struct Listeners {
    ports: BTreeMap<Service, Port>,
    /// More for the start-up message.
    pub notes: Vec<String>,
}

impl Listeners {
    /// Opens the ports that `config` adds and closes those that it drops. On failure it goes back
    /// to the old ones.
    pub async fn follow(&mut self, server: &Arc<Server>, config: &Config) -> Result<()> {
        if config.ssh.is_some() {
            self.notes = ssh::prepare(server).await?;
        }
        let before: Vec<_> = self.addresses().collect();
        let wanted = config.ports();
        let addresses = wanted
            .iter()
            .map(|(service, listen)| (*service, listen.address));
        let Err((service, error)) = self.open(server, addresses.collect()).await else {
            return Ok(());
        };
        self.open(server, before).await.ok();
        let listen = config
            .port(service)
            .context("the port is gone from the config")?;
        bail!(
            "{}",
            listen.place.problem(cannot_listen(listen.address, &error))
        )
    }

    /// Has exactly these ports open. Those that it already has are kept, with their queues.
    async fn open(
        &mut self,
        server: &Arc<Server>,
        wanted: Vec<(Service, SocketAddr)>,
    ) -> Result<(), (Service, io::Error)> {
        // The others close first, since a new address may need the same port.
        let mut kept = BTreeMap::new();
        for (old, mut port) in std::mem::take(&mut self.ports) {
            port.accepting.abort();
            (&mut port.accepting).await.ok();
            let heir = wanted
                .iter()
                .find(|&&(service, address)| match address.port() {
                    0 => service == old && address.ip() == port.address.ip(),
                    _ => address == port.address,
                });
            kept.extend(heir.map(|&(service, _)| (service, port.listener.clone())));
        }
        let mut outcome = Ok(());
        for (service, address) in wanted {
            match kept
                .remove(&service)
                .map_or_else(|| bind(address).map(Arc::new), Ok)
            {
                Ok(listener) => {
                    let port = Port {
                        address: listener.local_addr().unwrap_or(address),
                        accepting: tokio::spawn(accept(server.clone(), service, listener.clone())),
                        listener,
                    };
                    self.ports.insert(service, port);
                }
                Err(error) => outcome = outcome.and(Err((service, error))),
            }
        }
        outcome
    }

    /// Each service and the address that it really has.
    pub fn addresses(&self) -> impl Iterator<Item = (Service, SocketAddr)> {
        self.ports
            .iter()
            .map(|(&service, port)| (service, port.address))
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()
    } else {
        TcpSocket::new_v6()
    }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Why a port did not open, and the fix. It follows the name of the key.
pub fn cannot_listen(address: SocketAddr, error: &io::Error) -> String {
    let fix = match error.kind() {
        io::ErrorKind::AddrInUse => "stop the program that has it, or choose another port",
        io::ErrorKind::PermissionDenied => "a port below 1024 needs CAP_NET_BIND_SERVICE",
        _ => "use one of this machine's addresses, or 0.0.0.0 for all",
    };
    format!("cannot be opened on {address}: {error}; {fix}")
}

async fn accept(server: Arc<Server>, service: Service, listener: Arc<TcpListener>) {
    let mut failing = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if std::mem::take(&mut failing) {
                    tracing::info!("accepting calls again");
                }
                server
                    .tasks
                    .spawn(connection(server.clone(), service, stream, peer.ip()));
            }
            Err(error) => {
                if !std::mem::replace(&mut failing, true) {
                    tracing::error!("cannot accept calls: {error}; still trying");
                }
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// One task for one caller. The brief stages are boxed, so that a long call does not carry them.
async fn connection(server: Arc<Server>, service: Service, stream: TcpStream, peer: IpAddr) {
    if let Some(arrival) = Box::pin(greet(&server, service, stream, peer)).await {
        node::answer(server, arrival).await;
    }
}

/// Screens a connection. SSH and the web then see their calls through themselves.
async fn greet(
    server: &Arc<Server>,
    service: Service,
    mut stream: TcpStream,
    peer: IpAddr,
) -> Option<Arrival> {
    tcp::tune(&stream);
    let config = &server.settings().config;
    let address = real_address(
        server,
        &config.port(service)?.proxy_protocol,
        &mut stream,
        peer,
    )
    .await?;
    if service == Service::Web {
        server.guard.screen(service, address, config).ok()?;
        Box::pin(web::answer(server.clone(), stream, address)).await;
        return None;
    }
    let ticket = match server.guard.admit(service, address, config) {
        Ok(ticket) => ticket,
        Err(refusal) => return turn_away(service, stream, refusal).await,
    };
    let claim = match service {
        Service::Rlogin => {
            return server
                .stopping
                .run_until_cancelled(rlogin::greet(server, stream, ticket))
                .await?;
        }
        Service::Ssh => {
            Box::pin(ssh::answer(server.clone(), stream, ticket)).await;
            return None;
        }
        Service::Node(id) => Claim::NodePort(id),
        Service::Telnet | Service::Web => Claim::MainPort,
    };
    Some(Arrival {
        link: Box::new(Telnet::new(TcpLink::new(stream))),
        via: Via::Telnet,
        ticket: Some(ticket),
        claim,
        door: None,
    })
}

/// A port either always needs a PROXY header or never takes one.
async fn real_address(
    server: &Server,
    proxies: &Networks,
    stream: &mut TcpStream,
    peer: IpAddr,
) -> Option<IpAddr> {
    if proxies.is_empty() {
        return Some(peer.to_canonical());
    }
    if !proxies.contains(peer) {
        server.guard.log_refusal(
            peer,
            "this port takes calls only from its proxy_protocol list",
        );
        return None;
    }
    match timeout(PROXY_TIME, proxy::read_header(stream)).await {
        // The proxy's own address must never stand in for a caller's: a BBS may share it.
        Ok(Ok(source)) => source.map(|source| source.to_canonical()),
        _ => {
            server
                .guard
                .log_refusal(peer, "the proxy sent no valid PROXY header");
            None
        }
    }
}

async fn turn_away(service: Service, stream: TcpStream, refusal: Refusal) -> Option<Arrival> {
    let lead = if service == Service::Rlogin {
        rlogin::REFUSAL
    } else {
        ""
    };
    refuse(stream, &format!("{lead}{refusal}")).await;
    None
}

/// Says one line and closes, briefly reading on so that no reset wipes the line out.
pub(super) async fn refuse(mut stream: TcpStream, line: &str) {
    let closing = async {
        stream.write_all(format!("{line}\r\n").as_bytes()).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut (&mut stream).take(4096), &mut tokio::io::sink()).await
    };
    timeout(REFUSAL_TIME, closing).await.ok();
}
