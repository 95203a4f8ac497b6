//! What a transport hands over: a new connection, and what is known of who is on it.

use dropfile::DropFile;
use term::Charset;
use term::link::Link;

use crate::guard::Ticket;
use crate::ids::{NodeId, Player, Via};

pub struct Arrival {
    pub link: Box<dyn Link>,
    pub via: Via,
    /// Every caller from the network has one.
    pub ticket: Option<Ticket>,
    pub credentials: Credentials,
    /// The name of a door to go straight to.
    pub door: Option<String>,
}

/// How a caller is to be identified.
pub enum Credentials {
    /// By logging in, signing up or playing as a guest.
    None,
    /// As a guest who only watches this game of the door, unless the board takes no guests.
    Spectator(i64),
    /// As with none, unless a node that shares the main port has a drop file waiting.
    MainPort,
    /// By the drop file of the node whose own port this is, if it has one.
    NodePort(NodeId),
    /// As an account whose password the transport has checked.
    Account(Player),
    /// By signing up, with this name offered as the handle.
    NewName(String),
    /// By the word of an RLogin board.
    Remote { tag: String, name: String },
    /// By the drop file of the BBS that started this process, which needs to prove nothing.
    Launched {
        file: Box<DropFile>,
        node: Option<NodeId>,
        charset: Option<Charset>,
    },
}
