//! The daemon's ports: opening them, and following a reload.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinHandle;

use crate::config::{Config, Service};

const BACKLOG: u32 = 4096;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// What to do with a new connection, given its port and its peer's address.
pub type OnConnection = Arc<dyn Fn(Service, TcpStream, IpAddr) + Send + Sync>;

struct Port {
    address: SocketAddr,
    listener: Arc<TcpListener>,
    accepting: JoinHandle<()>,
}

/// The open ports. Dropping this closes them, and leaves calls alone.
pub struct Listeners {
    ports: BTreeMap<Service, Port>,
    on_connection: OnConnection,
}

impl Listeners {
    pub fn new(on_connection: OnConnection) -> Self {
        Self {
            ports: BTreeMap::new(),
            on_connection,
        }
    }

    /// Opens the ports that `config` adds and closes those that it drops. On failure it goes back
    /// to the old ones.
    pub async fn follow(&mut self, config: &Config) -> Result<()> {
        let before: Vec<_> = self.addresses().collect();
        let wanted = config.ports();
        let addresses = wanted
            .iter()
            .map(|(service, listen)| (*service, listen.address));
        let Err((service, error)) = self.open(addresses.collect()).await else {
            return Ok(());
        };
        self.open(before).await.ok();
        let listen = config
            .port(service)
            .context("the port is gone from the config")?;
        bail!(
            "{}",
            listen
                .location
                .problem(cannot_listen(listen.address, &error))
        )
    }

    /// Has exactly these ports open. Those that it already has are kept, with their queues.
    async fn open(
        &mut self,
        wanted: Vec<(Service, SocketAddr)>,
    ) -> Result<(), (Service, io::Error)> {
        // The others close first, since a new address may need the same port.
        let mut kept = BTreeMap::new();
        for (old, mut port) in std::mem::take(&mut self.ports) {
            port.accepting.abort();
            (&mut port.accepting).await.ok();
            let successor = wanted
                .iter()
                .find(|&&(service, address)| match address.port() {
                    0 => service == old && address.ip() == port.address.ip(),
                    _ => address == port.address,
                });
            kept.extend(successor.map(|&(service, _)| (service, port.listener.clone())));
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
                        accepting: tokio::spawn(accept(
                            listener.clone(),
                            service,
                            self.on_connection.clone(),
                        )),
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

async fn accept(listener: Arc<TcpListener>, service: Service, on_connection: OnConnection) {
    let mut failing = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if std::mem::take(&mut failing) {
                    tracing::info!("accepting calls again");
                }
                on_connection(service, stream, peer.ip());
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
