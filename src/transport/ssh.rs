//! SSH calls.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use kit::async_trait;
use ssh::{Algorithms, HandshakeError, Login, Rations, Verdict};
use tokio::net::TcpStream;

use crate::accounts::{AccountError, Accounts, Request};
use crate::call::{Arrival, Credentials};
use crate::catalog::Doors;
use crate::guard::{Guard, Ticket, address_group};
use crate::ids::{Player, Via};
use crate::priority::Priority;
use crate::settings::CurrentSettings;
use crate::worker::AsyncWorker;

/// The user name that always leads to the sign-up screen, even if someone takes it as a handle.
const NEW: &str = "new";
const GUEST: &str = "guest";

/// What all SSH connections share.
pub struct Server {
    protocol: Arc<ssh::Server>,
    /// A key exchange can compute for long enough to make a game stutter, and anyone may ask for one.
    handshakes: AsyncWorker,
    rations: Rations,
}

impl Server {
    /// Reads the host keys in `folder`, or makes them.
    pub async fn open(folder: PathBuf) -> anyhow::Result<Self> {
        let protocol = tokio::task::spawn_blocking(move || ssh::Server::open(&folder)).await??;
        Ok(Self {
            protocol: Arc::new(protocol),
            handshakes: AsyncWorker::start("handshakes", Priority::Lower)?,
            rations: Rations::default(),
        })
    }

    pub fn fingerprints(&self) -> &[ssh::Fingerprint] {
        self.protocol.fingerprints()
    }
}

/// Runs the handshake, in which an account's password is checked.
pub async fn greet(
    stream: TcpStream,
    ticket: Ticket,
    server: &Server,
    accounts: Accounts,
    settings: CurrentSettings,
    guard: &Guard,
) -> Option<Arrival> {
    let algorithms = match settings.get().config.old_ssh_algorithms {
        true => Algorithms::OldToo,
        false => Algorithms::Current,
    };
    let (address, login_time) = (ticket.address(), settings.get().config.limits.login);
    let doors = settings.get().catalog.open.clone();
    let checker = PasswordChecker {
        accounts,
        settings,
        address,
    };
    let protocol = server.protocol.clone();
    let ration = server.rations.of(address_group(address));
    let handshake = async move {
        protocol
            .accept(stream, checker, login_time, algorithms, ration)
            .await
    };
    let call = server.handshakes.run(handshake).await?;
    let call = call
        .inspect_err(|error| match (error, algorithms) {
            (HandshakeError::NothingInCommon { .. }, Algorithms::Current) => {
                let fix = "old_algorithms = true under [ssh] may let it in";
                guard.log_refusal(address, &format!("the SSH client {error}; {fix}"));
            }
            (HandshakeError::NothingInCommon { .. }, _) => {
                guard.log_refusal(address, &format!("the SSH client {error}"))
            }
            _ => tracing::debug!("SSH from {address}: {error}"),
        })
        .ok()?;
    if let Some(objection) = objection(&call, &doors) {
        call.link.refuse(&objection).await;
        return None;
    }
    let credentials = match call.login {
        Login::Player(player) => Credentials::Account(player),
        Login::Newcomer(name) => match text::fold(&name).as_str() {
            GUEST => Credentials::None,
            NEW => Credentials::NewName(String::new()),
            _ => Credentials::NewName(name),
        },
    };
    Some(Arrival {
        link: Box::new(call.link),
        via: Via::Ssh,
        ticket: Some(ticket),
        credentials,
        door: call.command,
    })
}

/// Why a command cannot work. It is said at once, so that nobody signs up first and scp fails.
fn objection(call: &ssh::Call<Player>, doors: &Doors) -> Option<String> {
    let command = call.command.as_deref()?;
    if let Err(no) = doors.find(command) {
        return Some(format!(
            "The only commands here are the doors: {}.",
            no.known
        ));
    }
    (!call.has_terminal).then(|| format!("A door needs a terminal. Add -t: ssh -t HOST {command}"))
}

/// Checks the passwords that come from one address.
struct PasswordChecker {
    accounts: Accounts,
    settings: CurrentSettings,
    address: IpAddr,
}

#[async_trait]
impl ssh::Accounts for PasswordChecker {
    type Player = Player;

    async fn exists(&self, name: &str) -> bool {
        text::fold(name) != NEW && self.accounts.exists(name).await
    }

    async fn check(&self, name: &str, password: &str) -> Verdict<Player> {
        let request = Request {
            address: Some(self.address),
            settings: self.settings.get(),
        };
        match self.accounts.log_in(&request, name, password).await {
            Ok(player) => Verdict::Right(player),
            Err(AccountError::Wrong) => Verdict::Wrong,
            Err(error) => Verdict::Refused(error.to_string()),
        }
    }
}
