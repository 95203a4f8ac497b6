//! Option negotiation: commands in, commands out, no I/O.
//!
//! We answer only when an option changes state, and never wait for an answer.

use bytes::Bytes;
use nectar::event::TelnetEvent;
use nectar::option::TelnetOption;
use nectar::subnegotiation::SubnegotiationType;

use super::codec::TERMINAL_TYPE;

pub(super) const NAME: TelnetOption = TelnetOption::Unknown(TERMINAL_TYPE);
const SEND_NAME: &[u8] = &[1];
/// Far more than any client needs. One that argues on is no longer answered.
const MAX_REPLIES: usize = 64;

const OURS: [TelnetOption; 3] = [
    TelnetOption::Echo,
    TelnetOption::SuppressGoAhead,
    TelnetOption::Binary,
];
const THEIRS: [TelnetOption; 4] = [
    TelnetOption::SuppressGoAhead,
    TelnetOption::Binary,
    NAME,
    TelnetOption::NAWS,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// We have asked. The client's own request for the same thing counts as its answer.
    Asked,
    On,
    Off,
}

/// The options at one end of the line.
#[derive(Debug)]
struct Side {
    wanted: Vec<(TelnetOption, State)>,
    refused: Vec<TelnetOption>,
}

impl Side {
    fn new(wanted: &[TelnetOption]) -> Self {
        Self {
            wanted: wanted
                .iter()
                .map(|&option| (option, State::Asked))
                .collect(),
            refused: Vec::new(),
        }
    }

    /// The client wants `option` on or off. Returns whether to say that it is on, if anything.
    fn hear(&mut self, option: TelnetOption, on: bool) -> Option<bool> {
        let Some((_, state)) = self.wanted.iter_mut().find(|(wanted, _)| *wanted == option) else {
            let first = on && !self.refused.contains(&option);
            self.refused.extend(first.then_some(option));
            return first.then_some(false);
        };
        let now = if on { State::On } else { State::Off };
        let before = std::mem::replace(state, now);
        (before != now && before != State::Asked).then_some(on)
    }
}

#[derive(Debug)]
pub(super) struct Options {
    ours: Side,
    theirs: Side,
    name_asked: bool,
    replies: usize,
}

impl Options {
    /// The state after the opening, and the opening, which puts a client in character mode.
    pub(super) fn open() -> (Self, Vec<TelnetEvent>) {
        let options = Self {
            ours: Side::new(&OURS),
            theirs: Side::new(&THEIRS),
            name_asked: false,
            replies: 0,
        };
        let opening = OURS
            .map(TelnetEvent::Will)
            .into_iter()
            .chain(THEIRS.map(TelnetEvent::Do));
        (options, opening.collect())
    }

    pub(super) fn hear(&mut self, command: &TelnetEvent) -> Vec<TelnetEvent> {
        let ours = |option, on| {
            if on {
                TelnetEvent::Will(option)
            } else {
                TelnetEvent::Wont(option)
            }
        };
        let theirs = |option, on| {
            if on {
                TelnetEvent::Do(option)
            } else {
                TelnetEvent::Dont(option)
            }
        };
        let reply = match *command {
            // BusyBox says this when it means WONT, and agreeing would end character mode.
            TelnetEvent::Dont(TelnetOption::SuppressGoAhead) => None,
            TelnetEvent::Do(option) => self.ours.hear(option, true).map(|on| ours(option, on)),
            TelnetEvent::Dont(option) => self.ours.hear(option, false).map(|on| ours(option, on)),
            TelnetEvent::Will(option) => {
                self.theirs.hear(option, true).map(|on| theirs(option, on))
            }
            TelnetEvent::Wont(option) => {
                self.theirs.hear(option, false).map(|on| theirs(option, on))
            }
            _ => None,
        };
        let mut replies: Vec<TelnetEvent> = reply
            .filter(|_| self.replies < MAX_REPLIES)
            .into_iter()
            .collect();
        self.replies += replies.len();
        if *command == TelnetEvent::Will(NAME) && !std::mem::replace(&mut self.name_asked, true) {
            let request = SubnegotiationType::Unknown(NAME, Bytes::from_static(SEND_NAME));
            replies.push(TelnetEvent::Subnegotiate(request));
        }
        replies
    }
}
