//! From a new connection to an [`Arrival`], by way of the guard and the port's transport.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::net::TcpStream;
use tokio::sync::OnceCell;

use super::resolver::Resolver;
use super::site::Site;
use crate::accounts::Accounts;
use crate::call::{Arrival, Credentials};
use crate::config::Service;
use crate::guard::Guard;
use crate::settings::CurrentSettings;
use crate::transport::{self, proxy, rlogin, ssh, tcp, telnet};

pub(super) struct Greeter {
    settings: CurrentSettings,
    guard: Guard,
    accounts: Accounts,
    resolver: Resolver,
    site: Arc<Site>,
    ssh: OnceCell<ssh::Server>,
    web: Mutex<Option<web::Server>>,
}

impl Greeter {
    pub fn new(guard: Guard, accounts: Accounts, site: Site) -> Self {
        Self {
            settings: site.settings.clone(),
            guard,
            accounts,
            resolver: Resolver::system(),
            site: Arc::new(site),
            ssh: OnceCell::new(),
            web: Mutex::default(),
        }
    }

    /// Reads or makes the host keys in `folder`, the first time.
    pub async fn open_ssh(&self, folder: PathBuf) -> anyhow::Result<&ssh::Server> {
        self.ssh.get_or_try_init(|| ssh::Server::open(folder)).await
    }

    /// The web server for new connections.
    pub fn web(&self) -> MutexGuard<'_, Option<web::Server>> {
        self.web.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` if the connection was refused, or ended without becoming a call.
    pub async fn greet(
        &self,
        service: Service,
        mut stream: TcpStream,
        peer: IpAddr,
    ) -> Option<Arrival> {
        tcp::tune(&stream);
        let (settings, guard) = (self.settings.get(), &self.guard);
        let (config, log) = (&settings.config, |why| guard.log_refusal(peer, why));
        let proxies = &config.port(service)?.proxy_protocol;
        let address = proxy::caller_address(&mut stream, peer, proxies).await;
        let named = address.map_err(log).ok()?;
        let address = named.unwrap_or(peer.to_canonical());
        // A proxy that speaks for itself may share its address with a BBS, but is not that BBS.
        if named.is_none() && config.takes_only_a_bbs(service) {
            tcp::refuse(
                stream,
                "The proxy named no caller, and this port is for a BBS.",
            )
            .await;
            return None;
        }
        if service == Service::Web {
            guard.screen(service, address, config).ok()?;
            let server = self.web().clone()?;
            let call = server.serve(stream, address, self.site.clone()).await?;
            return transport::web::greet(call, guard, &self.settings.get()).await;
        }
        if service == Service::Rlogin {
            let lists = config.bbs_lists(service);
            self.resolver.refresh(&lists, address).await;
        }
        match (guard.admit(service, address, config), service) {
            (Err(why), Service::Rlogin) => rlogin::refuse(stream, &why.to_string()).await,
            (Err(why), _) => tcp::refuse(stream, &why.to_string()).await,
            (Ok(ticket), Service::Rlogin) => {
                let boards = &config.rlogin.as_ref()?.boards;
                return rlogin::greet(stream, ticket, boards, guard).await;
            }
            (Ok(ticket), Service::Ssh) => {
                let (server, accounts) = (self.ssh.get()?, self.accounts.clone());
                return ssh::greet(
                    stream,
                    ticket,
                    server,
                    accounts,
                    self.site.settings.clone(),
                    guard,
                )
                .await;
            }
            (Ok(ticket), _) => {
                let credentials = match service {
                    Service::Node(id) => Credentials::NodePort(id),
                    _ if named.is_none() => Credentials::None,
                    _ => Credentials::MainPort,
                };
                return telnet::greet(stream, ticket, credentials);
            }
        }
        None
    }
}
