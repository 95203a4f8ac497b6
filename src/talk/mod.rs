//! What callers say to each other and to the sysop, in whichever process they are.
//!
//! The sender's process applies the switch and the limits. The receiver's knows whom its calls
//! ignore, so a sender never learns of that.

mod hearing;
mod messages;
mod pace;
mod room;
mod sysop;
mod talker;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use term::Signals;
use tokio::sync::broadcast;

pub use messages::Delivery;
pub use room::RoomNews;
pub use talker::{Message, Talker};

use crate::clock;
use crate::config::TalkConfig;
use crate::home::Home;
use crate::ids::{NodeId, Origin, Speaker};
use crate::inbox::{self, Order, RoomEvent, Speech};
use crate::locks::NamedLocks;
use crate::nodes::{Node, NodeTable};
use crate::settings::CurrentSettings;
use crate::store::{self, Store, StoreError, players};
use pace::{Act, Pace, Slot};
use talker::{Ignored, State};

/// The longest line, in characters.
pub const MAX_LINE: usize = 160;
/// The room for a name in a notice or a sentence.
pub const NAME_WIDTH: usize = 40;
/// A listener that is further behind than so many events misses the oldest.
const BACKLOG: usize = 128;

/// Why something cannot be said or done, as a sentence for the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("The sysop has switched that off.")]
    SwitchedOff,
    #[error("Guests can only read. Sign up to talk.")]
    Guest,
    #[error("There is nothing to send.")]
    Empty,
    #[error("Not so fast. Try again in {}.", in_words(*.0))]
    TooFast(u64),
    #[error("That caller has left.")]
    Gone,
    #[error("{0} is not taking messages.")]
    NotTaken(String),
    #[error("You refuse messages, so nobody could answer you.")]
    OneWay,
    #[error("{0} is not on, and guests cannot leave word.")]
    NoWord(String),
    #[error("{0} has enough messages waiting.")]
    TooMany(String),
    #[error("You cannot ignore any more people.")]
    ListFull,
    #[error("The chat room is full.")]
    RoomFull,
    #[error("The sysop is not here.")]
    NoSysop,
    #[error("That did not work: {0}.")]
    Store(#[from] StoreError),
}

fn in_words(seconds: u64) -> String {
    match seconds {
        ..=1 => "a second".to_owned(),
        2..=90 => format!("{seconds} seconds"),
        _ => format!("{} minutes", seconds.div_ceil(60)),
    }
}

struct Shared {
    home: Home,
    settings: CurrentSettings,
    store: Store,
    nodes: NodeTable,
    locks: Arc<NamedLocks>,
    pace: Pace,
    /// This process's calls.
    talkers: Mutex<HashMap<NodeId, Talker>>,
    /// Whether accounts need a tag. Once they do, they always will.
    board_has_bbs: AtomicBool,
    room: broadcast::Sender<RoomEvent>,
    to_sysop: broadcast::Sender<(NodeId, String)>,
}

/// One for each process. Its clones are the same.
#[derive(Clone)]
pub struct Talk(Arc<Shared>);

impl Talk {
    pub fn open(
        home: &Home,
        settings: &CurrentSettings,
        store: &Store,
        nodes: &NodeTable,
        locks: &Arc<NamedLocks>,
    ) -> anyhow::Result<Self> {
        Ok(Self(Arc::new(Shared {
            home: home.clone(),
            settings: settings.clone(),
            store: store.clone(),
            nodes: nodes.clone(),
            locks: locks.clone(),
            pace: Pace::new(home.run_file("talk")?),
            talkers: Mutex::default(),
            board_has_bbs: AtomicBool::new(false),
            room: broadcast::Sender::new(BACKLOG),
            to_sysop: broadcast::Sender::new(BACKLOG),
        })))
    }

    pub fn config(&self) -> TalkConfig {
        self.0.settings.get().config.talk
    }

    fn talkers(&self) -> MutexGuard<'_, HashMap<NodeId, Talker>> {
        self.0
            .talkers
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the known caller on `node` talk and be reached. If the database cannot say whom they
    /// ignore, the call takes no messages.
    pub async fn join(&self, node: &Node, signals: Signals) -> Option<Talker> {
        let on = self.0.nodes.on(node.id())?;
        let speaker = on.speaker()?;
        let player = speaker.player();
        let reading = self.0.store.read(move |db| {
            let mut state = State::default();
            if let Some(id) = player {
                let ignored = store::talk::ignored(db, id)?.into_iter();
                state.ignored = ignored.map(|other| Ignored::Player(other.id)).collect();
                state.refuses = store::talk::refuses(db, id)?;
                let waiting = store::talk::waiting(db, id)?.into_iter();
                state.messages = waiting.map(Message::from).collect();
            }
            Ok((state, players::board_has_bbs(db)?))
        });
        let unknown = State {
            refuses: true,
            ..State::default()
        };
        let (state, has_bbs) = reading.await.unwrap_or((unknown, true));
        self.0.board_has_bbs.fetch_or(has_bbs, Ordering::Relaxed);
        let talker = Talker(Arc::new(talker::Shared {
            speaker,
            node: on.node,
            call: on.call(),
            slot: player.map_or_else(|| Slot::of_guest(on.address), Slot::of_player),
            signals,
            state: Mutex::new(state),
            arrived: tokio::sync::Notify::new(),
        }));
        self.talkers().insert(on.node, talker.clone());
        let takes_messages = !talker.refuses_messages();
        node.update(|on| on.takes_messages = takes_messages);
        Some(talker)
    }

    /// For a process with no call of its own, which would otherwise leave accounts untagged.
    pub async fn learn_of_bbs(&self) {
        let has_bbs = self.0.store.read(players::board_has_bbs).await;
        self.0
            .board_has_bbs
            .fetch_or(has_bbs.unwrap_or(true), Ordering::Relaxed);
    }

    /// Undoes [`Self::join`]. Messages that a player has not read are kept for their next call.
    pub fn leave(&self, node: &Node, talker: &Talker) {
        node.update(|on| (on.takes_messages, on.talking) = (false, None));
        self.talkers().remove(&node.id());
        self.keep_unread(talker);
    }

    /// The line as it may be shown, if the caller may say it now. It counts towards their limit.
    pub fn check(&self, talker: &Talker, line: &str) -> Result<String, Refusal> {
        self.may_write(talker)?;
        self.charge_for(talker, line)
    }

    /// Whether the sysop lets this caller write at all.
    pub fn may_write(&self, talker: &Talker) -> Result<(), Refusal> {
        let config = self.config();
        match talker.speaker() {
            _ if !config.enabled => Err(Refusal::SwitchedOff),
            Speaker::Guest { .. } if !config.guests => Err(Refusal::Guest),
            _ => Ok(()),
        }
    }

    fn charge_for(&self, talker: &Talker, line: &str) -> Result<String, Refusal> {
        let line = tidy(line);
        if line.is_empty() {
            return Err(Refusal::Empty);
        }
        self.charge(talker, Act::Line(self.config().lines_per_minute))?;
        Ok(line)
    }

    fn charge(&self, talker: &Talker, act: Act) -> Result<(), Refusal> {
        let now = clock::now().timestamp_millis();
        (self.0.pace.take(talker.0.slot, act, now)).map_err(Refusal::TooFast)
    }

    /// A speaker's name with its tag, in at most `width` characters.
    pub fn name(&self, speaker: &Speaker, width: usize) -> String {
        let (name, tag) = match speaker {
            Speaker::Player(player) => {
                // The BBS's first caller may have come since this process last asked.
                let is_bbs = player.origin == Origin::Bbs;
                let has_bbs = self.0.board_has_bbs.fetch_or(is_bbs, Ordering::Relaxed);
                (without_brackets(&player.name), player.origin.tag(has_bbs))
            }
            Speaker::Guest { node, .. } => ("Guest".to_owned(), Some(format!("node {node}"))),
            Speaker::Sysop => ("[Sysop]".to_owned(), None),
        };
        kit::tagged(&name, tag.as_deref(), width)
    }

    /// Passes `speech` to this process's listeners and to every other's.
    fn announce(&self, speech: Speech) {
        inbox::post(&self.0.home, &Order::Talk(speech.clone()));
        self.receive(speech);
    }

    /// Passes on to this process's listeners what was said in any process.
    pub fn receive(&self, speech: Speech) {
        match speech {
            Speech::Message { to, from, text } => self.take_message(to, from, &tidy(&text)),
            Speech::Invitation { to, from, text } => self.take_invitation(to, &from, &tidy(&text)),
            Speech::ToSysop { node, text } => drop(self.0.to_sysop.send((node, tidy(&text)))),
            Speech::Room(event) => drop(self.0.room.send(event)),
            Speech::Ignore {
                player,
                other,
                ignores,
            } => self.take_ignore(player, other, ignores),
            Speech::Merge { from, into } => self.take_merge(from, into),
        }
    }
}

/// Brackets set off names, tags and the sysop, so a name must not bring its own.
pub fn without_brackets(name: &str) -> String {
    let round = |ch| match text::ascii(ch) {
        b'<' | b'[' => '(',
        b'>' | b']' => ')',
        _ => ch,
    };
    text::clean(name).chars().map(round).collect()
}

/// One line of at most [`MAX_LINE`] characters, each of which takes one cell.
pub fn tidy(line: &str) -> String {
    let line = text::clean(&text::straighten(text::fit(line, 4 * MAX_LINE)));
    let narrow = |ch| match text::is_narrow(ch) {
        true => ch,
        false => char::from(text::ascii(ch)),
    };
    let line = String::from_iter(line.chars().take(MAX_LINE).map(narrow));
    line.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn no_name_brings_a_tag_or_a_line_of_its_own() {
        assert_eq!(
            without_brackets("Owl [MOON]> hi\r\n‹Zoë"),
            "Owl (MOON)) hi (Zoë"
        );
    }

    proptest! {
        #[test]
        fn a_tidied_line_is_short_and_has_only_printable_cells(line in "(?s).{0,400}") {
            let line = tidy(&line);
            prop_assert!(line.chars().count() <= MAX_LINE && line.chars().all(text::is_narrow));
        }
    }
}
