//! One call from start to end: identify the caller, detect the terminal, run the lobby or a
//! door, write back, hang up.

pub mod accounts;
mod admit;
mod bbs;
mod call;
mod services;
mod table;
mod visit;

use std::fmt;
use std::sync::Arc;

use dropfile::DropFile;
use kit::link::Link;
use kit::{Charset, Ended, Terminal};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tracing::Instrument;

pub use call::Call;
pub use services::{Services, Visitor};
pub use table::{Applicant, Node, NodeId, NodeTable, Presence, Who};
pub use visit::enter;

use crate::guard::Ticket;
use crate::lobby;
use crate::server::Server;
use crate::store::StoreError;
use crate::store::players::Player;

/// How many signals can wait for one call.
pub const SIGNALS: usize = 32;

/// How a caller came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Telnet,
    Rlogin,
    Ssh,
    Web,
    /// `doorsrv door`.
    Door,
    /// `doorsrv play`.
    Play,
}

impl fmt::Display for Via {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What a transport knows of its caller.
pub enum Claim {
    /// Nothing: the caller logs in, signs up or plays as a guest.
    Stranger,
    /// The same, unless a node that shares the main port has a drop file waiting.
    MainPort,
    /// The node's own port, and so its drop file if it has one.
    NodePort(NodeId),
    /// An account whose password the transport has checked.
    Account(Player),
    /// A name that is no account, to offer on the sign-up screen.
    Newcomer(String),
    /// An RLogin board vouches for this name.
    Remote { tag: String, name: String },
    /// The BBS started this process, and so needs to prove nothing.
    Launched {
        file: Box<DropFile>,
        node: Option<NodeId>,
        charset: Option<Charset>,
    },
}

/// A new call.
pub struct Arrival {
    pub link: Box<dyn Link>,
    pub via: Via,
    /// Every caller from the network has one.
    pub ticket: Option<Ticket>,
    pub claim: Claim,
    /// The name of a door to go straight to.
    pub door: Option<String>,
}

/// Why a call ends, other than by saying goodbye in the lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Ended(Ended),
    /// The caller is told this.
    Refused(String),
}

impl From<Ended> for Stop {
    fn from(ended: Ended) -> Self {
        Self::Ended(ended)
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::Refused(format!(
            "The board cannot take calls just now: {error}. Please try again soon."
        ))
    }
}

/// Sees a call through to its end.
pub async fn answer(server: Arc<Server>, arrival: Arrival) {
    let Arrival {
        link,
        via,
        mut ticket,
        claim,
        door,
    } = arrival;
    let (signals, receiver) = mpsc::channel(SIGNALS);
    let mut term = Terminal::new(link);
    term.set_signals(receiver);
    let applicant = Applicant {
        via,
        address: ticket.as_ref().map(Ticket::address),
        signals,
    };
    let span = tracing::error_span!("call", node = tracing::field::Empty);
    let outcome = async {
        let admitting = Box::pin(admit::admit(&server, &mut term, applicant, claim));
        let mut call = server
            .stopping
            .run_until_cancelled(admitting)
            .await
            .ok_or(Ended::Shutdown)??;
        ticket.iter_mut().for_each(Ticket::logged_in);
        call.run(&mut term, door).await
    };
    let outcome = outcome.instrument(span).await;
    lobby::farewell(&mut term, &outcome);
    // The caller may be back before the old line has closed.
    drop(ticket);
    Box::pin(term.close()).await;
}
