//! One call's part in the talk: whom it hears, and its latest messages.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use term::Signals;
use tokio::sync::Notify;

use super::pace::Slot;
use crate::ids::{NodeId, PlayerId, Speaker};
use crate::inbox::Calls;

/// How many messages a call remembers, sent and received.
const REMEMBERED: usize = 60;

/// A message that a call has sent or received.
#[derive(Clone, Debug)]
pub struct Message {
    /// The sender, or for one of the caller's own the receiver.
    pub other: Speaker,
    pub is_own: bool,
    /// Unix seconds.
    pub at: i64,
    pub text: String,
    pub(super) is_unread: bool,
    /// Its id, while it is in the database.
    pub(super) stored: Option<i64>,
}

/// Someone with whom a call has exchanged messages.
#[derive(Clone, Debug)]
pub struct Correspondent {
    pub speaker: Speaker,
    pub unread: usize,
}

/// Someone whom a call ignores. It keeps no names, since thousands of calls have such a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ignored {
    Player(PlayerId),
    Guest { node: NodeId, serial: u32 },
}

impl Ignored {
    /// `None` for the sysop, whom nobody can ignore.
    pub fn of(speaker: &Speaker) -> Option<Self> {
        match *speaker {
            Speaker::Player(ref player) => Some(Self::Player(player.id)),
            Speaker::Guest { node, serial } => Some(Self::Guest { node, serial }),
            Speaker::Sysop => None,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct State {
    pub refuses: bool,
    pub ignored: Vec<Ignored>,
    /// The oldest first.
    pub messages: VecDeque<Message>,
    /// Whose messages the caller is looking at, so that they need no notice.
    pub reading: Option<Speaker>,
}

#[derive(Debug)]
pub(super) struct Shared {
    pub speaker: Speaker,
    pub node: NodeId,
    pub call: Calls,
    pub slot: Slot,
    pub signals: Signals,
    pub state: Mutex<State>,
    pub arrived: Notify,
}

/// Its clones are the same call.
#[derive(Clone, Debug)]
pub struct Talker(pub(super) Arc<Shared>);

impl State {
    pub fn remember(&mut self, message: Message) {
        if self.messages.len() >= REMEMBERED {
            let read = self.messages.iter().position(|old| !old.is_unread);
            // If all are unread, whoever sent the most makes room.
            let count = |by: &Speaker| self.messages.iter().filter(|it| it.other == *by).count();
            let oldest_first = (0..self.messages.len()).rev();
            let flooded = || oldest_first.max_by_key(|&at| count(&self.messages[at].other));
            self.messages.remove(read.or_else(flooded).unwrap_or(0));
        }
        self.messages.push_back(message);
    }

    pub fn set_ignores(&mut self, other: Ignored, ignores: bool) {
        self.ignored.retain(|old| *old != other);
        if ignores {
            self.ignored.push(other);
            (self.messages).retain(|message| Ignored::of(&message.other) != Some(other));
        }
    }
}

impl Talker {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn speaker(&self) -> &Speaker {
        &self.0.speaker
    }

    /// Whether this caller is to be shown what `speaker` says, wherever it is said.
    pub fn hears(&self, speaker: &Speaker) -> bool {
        Ignored::of(speaker).is_none_or(|other| !self.state().ignored.contains(&other))
    }

    /// The same for a player who is known only by number, as at a table.
    pub fn hears_player(&self, player: PlayerId) -> bool {
        !self.state().ignored.contains(&Ignored::Player(player))
    }

    pub fn refuses_messages(&self) -> bool {
        self.state().refuses
    }

    /// The one who wrote, or was written to, last comes first.
    pub fn correspondents(&self) -> Vec<Correspondent> {
        let mut found: Vec<Correspondent> = Vec::new();
        for message in self.state().messages.iter().rev() {
            let unread = usize::from(message.is_unread);
            match found.iter_mut().find(|old| old.speaker == message.other) {
                Some(known) => known.unread += unread,
                None => found.push(Correspondent {
                    speaker: message.other.clone(),
                    unread,
                }),
            }
        }
        found
    }

    /// The last to have sent something unread, or else the last correspondent.
    pub fn next_to_answer(&self) -> Option<Correspondent> {
        self.correspondents()
            .into_iter()
            .min_by_key(|other| other.unread == 0)
    }

    pub fn unread(&self) -> usize {
        self.state()
            .messages
            .iter()
            .filter(|it| it.is_unread)
            .count()
    }

    /// While the messages of `other` are being read, they bring no notices.
    pub fn set_reading(&self, other: Option<Speaker>) {
        self.state().reading = other;
    }

    /// Waits until there may be a new message. It is cancel safe.
    pub async fn arrival(&self) {
        self.0.arrived.notified().await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_messages_pushes_out_only_its_own() {
        let mut state = State::default();
        for serial in [1].into_iter().chain([2; 2 * REMEMBERED]) {
            let node = NodeId::new(serial).unwrap();
            let text = format!("from {serial}");
            state.remember(Message::new(Speaker::Guest { node, serial }, false, &text));
        }
        assert_eq!(state.messages.len(), REMEMBERED);
        assert_eq!(state.messages[0].text, "from 1");
    }
}
