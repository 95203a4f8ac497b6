//! SSH calls.

use std::net::IpAddr;
use std::sync::Arc;

use kit::async_trait;
use ssh::{Accounts, Call, Login, Verdict};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;

use crate::guard::Ticket;
use crate::node::accounts::{self, AccountError};
use crate::node::{self, Arrival, Claim, Via};
use crate::server::{Server, Settings};
use crate::store::players::{self, Origin, Player};

/// The user name that always leads to the sign-up screen, even if someone takes it as a handle.
const NEW: &str = "new";
const GUEST: &str = "guest";

/// What the daemon keeps for SSH.
#[derive(Debug, Default)]
pub(crate) struct State(OnceCell<ssh::Server>);

/// Gets ready before the port opens, and returns lines for the start-up message.
pub(super) async fn prepare(server: &Server) -> anyhow::Result<Vec<String>> {
    let folder = server.home.join("ssh");
    let open = async || {
        anyhow::Ok(tokio::task::spawn_blocking(move || ssh::Server::open(&folder)).await??)
    };
    let keys = server.ssh.0.get_or_try_init(open).await?.fingerprints();
    Ok(keys
        .iter()
        .map(|key| format!("Host key {} ({})", key.digest, key.kind))
        .collect())
}

pub(super) async fn answer(server: Arc<Server>, stream: TcpStream, ticket: Ticket) {
    let handshake = Box::pin(handshake(&server, stream, ticket.address()));
    let Some(Some(call)) = server.stopping.run_until_cancelled(handshake).await else {
        return;
    };
    if let Some(objection) = objection(&call, &server.settings()) {
        return call.link.refuse(&objection).await;
    }
    let claim = match call.login {
        Login::Player(player) => Claim::Account(player),
        Login::Newcomer(name) => match text::fold(&name).as_str() {
            GUEST => Claim::Stranger,
            NEW => Claim::Newcomer(String::new()),
            _ => Claim::Newcomer(name),
        },
    };
    let arrival = Arrival {
        link: Box::new(call.link),
        via: Via::Ssh,
        ticket: Some(ticket),
        claim,
        door: call.command,
    };
    node::answer(server, arrival).await;
}

async fn handshake(
    server: &Arc<Server>,
    stream: TcpStream,
    address: IpAddr,
) -> Option<Call<Player>> {
    let login_time = server.settings().config.limits.login;
    let desk = Desk {
        server: server.clone(),
        address,
    };
    let outcome = server.ssh.0.get()?.accept(stream, desk, login_time).await;
    outcome
        .inspect_err(|error| tracing::debug!("SSH from {address}: {error}"))
        .ok()
}

/// Why a command cannot work. It is said at once, so that nobody signs up first and scp fails.
fn objection(call: &Call<Player>, settings: &Settings) -> Option<String> {
    let command = call.command.as_deref()?;
    let built_in = settings.doors.iter().map(|door| door.info.name);
    let external = settings
        .config
        .external
        .iter()
        .map(|door| &*door.program.name);
    let doors: Vec<&str> = built_in.chain(external).collect();
    if !doors.iter().any(|door| door.eq_ignore_ascii_case(command)) {
        let doors = doors.join(", ");
        return Some(format!("The only commands here are the doors: {doors}."));
    }
    (!call.has_terminal).then(|| format!("A door needs a terminal. Add -t: ssh -t HOST {command}"))
}

/// The accounts, as one address sees them.
struct Desk {
    server: Arc<Server>,
    address: IpAddr,
}

#[async_trait]
impl Accounts for Desk {
    type Player = Player;

    async fn exists(&self, name: &str) -> bool {
        if text::fold(name) == NEW {
            return false;
        }
        let name = name.to_owned();
        let login = self
            .server
            .store
            .read(move |db| players::login(db, &Origin::Account, &name));
        // If the database cannot say, asking for a password is the safe side.
        !matches!(login.await, Ok(None))
    }

    async fn check(&self, name: &str, password: &str) -> Verdict<Player> {
        match accounts::log_in(&self.server, Some(self.address), name, password).await {
            Ok(player) => Verdict::Right(player),
            Err(AccountError::TooManyGuesses) => Verdict::Barred,
            Err(_) => Verdict::Wrong,
        }
    }
}
