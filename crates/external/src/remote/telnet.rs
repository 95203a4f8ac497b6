//! The client's side of telnet. It asks for nothing, and answers only when an option changes.

use term::Size;

use super::connection::Protocol;

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SB: u8 = 250;
const SE: u8 = 240;

const BINARY: u8 = 0;
const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
const TERMINAL_TYPE: u8 = 24;
const WINDOW_SIZE: u8 = 31;
const OURS: [u8; 4] = [BINARY, SUPPRESS_GO_AHEAD, TERMINAL_TYPE, WINDOW_SIZE];
const THEIRS: [u8; 3] = [BINARY, SUPPRESS_GO_AHEAD, ECHO];

const IS: u8 = 0;
const SEND: u8 = 1;
/// A subnegotiation that is longer than this has lost its end.
const MAX_SUBNEGOTIATION: usize = 4096;

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Data,
    AfterReturn,
    Command,
    Option(u8),
    Sub,
    SubCommand,
}

#[derive(Default)]
pub(super) struct Client {
    terminal: String,
    state: State,
    sub: Vec<u8>,
    /// The options that are on at each end.
    ours: Vec<u8>,
    theirs: Vec<u8>,
}

impl Client {
    pub fn new(terminal: &str) -> Self {
        Self {
            terminal: terminal.to_owned(),
            ..Self::default()
        }
    }

    /// Returns the byte if it is for the caller.
    fn step(&mut self, byte: u8, out: &mut Vec<u8>) -> Option<u8> {
        match (std::mem::take(&mut self.state), byte) {
            (State::Data | State::AfterReturn, IAC) => self.state = State::Command,
            (State::AfterReturn, 0) => {}
            (State::Data | State::AfterReturn, _) | (State::Command, IAC) => {
                if byte == b'\r' && !self.theirs.contains(&BINARY) {
                    self.state = State::AfterReturn;
                }
                return Some(byte);
            }
            (State::Command, WILL..=DONT) => self.state = State::Option(byte),
            (State::Command, SB) => (self.state, self.sub) = (State::Sub, Vec::new()),
            (State::Command, _) => {}
            (State::Option(verb), _) => self.negotiate(verb, byte, out),
            (State::Sub, IAC) => self.state = State::SubCommand,
            (State::SubCommand, SE) if self.sub == [TERMINAL_TYPE, SEND] => {
                let name = [&[IS], self.terminal.as_bytes()].concat();
                subnegotiate(TERMINAL_TYPE, &name, out);
            }
            (State::SubCommand, SE) => {}
            (State::Sub | State::SubCommand, _) if self.sub.len() >= MAX_SUBNEGOTIATION => {}
            (State::Sub | State::SubCommand, _) => {
                self.sub.push(byte);
                self.state = State::Sub;
            }
        }
        None
    }

    fn negotiate(&mut self, verb: u8, option: u8, out: &mut Vec<u8>) {
        let (on, known, yes, no) = match verb {
            DO | DONT => (&mut self.ours, &OURS[..], WILL, WONT),
            _ => (&mut self.theirs, &THEIRS[..], DO, DONT),
        };
        let is_wanted = matches!(verb, DO | WILL);
        if is_wanted == on.contains(&option) {
            return;
        }
        let is_agreed = is_wanted && known.contains(&option);
        on.retain(|&other| other != option);
        on.extend(is_agreed.then_some(option));
        out.extend([IAC, if is_agreed { yes } else { no }, option]);
    }
}

impl Protocol for Client {
    fn receive(&mut self, bytes: &[u8], out: &mut Vec<u8>) -> Vec<u8> {
        (bytes.iter().filter_map(|&byte| self.step(byte, out))).collect()
    }

    /// In telnet an urgent byte is a part of the stream like any other.
    fn receive_urgent(&mut self, byte: u8, out: &mut Vec<u8>) -> Vec<u8> {
        self.receive(&[byte], out)
    }

    fn send(&mut self, keys: &[u8], out: &mut Vec<u8>) {
        for (index, &key) in keys.iter().enumerate() {
            push_escaped(key, out);
            let is_bare_return = key == b'\r' && keys.get(index + 1) != Some(&b'\n');
            if is_bare_return && !self.ours.contains(&BINARY) {
                out.push(0);
            }
        }
    }

    fn wants_size(&self) -> bool {
        self.ours.contains(&WINDOW_SIZE)
    }

    fn send_size(&self, size: Size, out: &mut Vec<u8>) {
        let words = [size.width, size.height].map(|word| (word as u16).to_be_bytes());
        subnegotiate(WINDOW_SIZE, words.as_flattened(), out);
    }
}

fn subnegotiate(option: u8, bytes: &[u8], out: &mut Vec<u8>) {
    out.extend([IAC, SB, option]);
    bytes.iter().for_each(|&byte| push_escaped(byte, out));
    out.extend([IAC, SE]);
}

fn push_escaped(byte: u8, out: &mut Vec<u8>) {
    out.push(byte);
    out.extend((byte == IAC).then_some(IAC));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What the caller sees and what the server is told, if `bytes` come in pieces of this size.
    fn hear(bytes: &[u8], piece: usize) -> (Vec<u8>, Vec<u8>) {
        let (mut client, mut out) = (Client::new("ansi"), Vec::new());
        let pieces = bytes.chunks(piece);
        let data = pieces.flat_map(|piece| client.receive(piece, &mut out));
        (data.collect(), out)
    }

    #[test]
    fn an_option_is_answered_only_when_it_changes_and_an_unknown_one_is_refused() {
        let asked = [
            [WILL, ECHO],
            [WILL, ECHO],
            [DO, 39],
            [DONT, 39],
            [WONT, ECHO],
        ];
        let answers = [[DO, ECHO], [WONT, 39], [DONT, ECHO]];
        let command = |[verb, option]: [u8; 2]| [IAC, verb, option];
        let (data, out) = hear(asked.map(command).as_flattened(), 1);
        assert_eq!((data, out), (vec![], answers.map(command).concat()));
    }

    #[test]
    fn a_return_and_a_255_are_framed_in_both_directions() {
        assert_eq!(hear(b"a\r\0\xff\xff\r\n", 1).0, b"a\r\xff\r\n");
        let (mut client, mut out) = (Client::new("ansi"), Vec::new());
        client.send(b"\r\xff", &mut out);
        client.receive(&[IAC, DO, BINARY], &mut Vec::new());
        client.send(b"\r", &mut out);
        client.send_size(Size::new(255, 24), &mut out);
        assert_eq!(out, b"\r\0\xff\xff\r\xff\xfa\x1f\0\xff\xff\0\x18\xff\xf0");
    }

    #[test]
    fn a_subnegotiation_with_no_end_does_not_swallow_the_door() {
        let bytes = [&[IAC, SB][..], &[b'x'; MAX_SUBNEGOTIATION + 1], b"door"].concat();
        assert_eq!(hear(&bytes, 100).0, b"door");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_stream_reads_the_same_however_it_is_split(
            bytes in prop::collection::vec(prop_oneof![0..32_u8, SE..=IAC, Just(IAC)], 0..300),
            piece in 1..20_usize,
        ) {
            prop_assert_eq!(hear(&bytes, piece), hear(&bytes, usize::MAX));
        }
    }
}
