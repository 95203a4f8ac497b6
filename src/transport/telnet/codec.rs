//! Framing the telnet stream, with bounds.
//!
//! nectar panics or stalls on split and damaged input, and cannot send CP437. So it is given
//! only whole, checked commands, and the data bytes are carried here.

use std::io;

use bytes::{Buf, BufMut, BytesMut};
use nectar::TelnetCodec;
use nectar::constants::{DO, DONT, IAC, NAWS, SB, SE, WILL, WONT};
use nectar::event::TelnetEvent;
use tokio_util::codec::{Decoder, Encoder};

pub(super) const TERMINAL_TYPE: u8 = 24;
const INTERRUPT: u8 = 244;
const ERASE_CHARACTER: u8 = 247;
/// How much of a subnegotiation is kept.
const KEPT: usize = 64;
/// One that is longer than this has lost its end, and what follows is taken as typing.
const LONGEST: usize = 4096;

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Data(u8),
    Command(TelnetEvent),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Data,
    Command,
    Option(u8),
    Sub,
    SubCommand,
}

/// Consumes every byte that it is given, so nothing piles up in front of it.
#[derive(Debug, Default)]
pub struct Codec {
    state: State,
    /// The option and the first bytes of a subnegotiation.
    sub: Vec<u8>,
    sub_length: usize,
}

impl Codec {
    /// Whether decoding `bytes` next would give just those bytes, and change nothing here.
    pub fn is_all_data(&self, bytes: &[u8]) -> bool {
        self.state == State::Data && !bytes.contains(&IAC)
    }

    fn step(&mut self, byte: u8) -> Option<Frame> {
        match (std::mem::take(&mut self.state), byte) {
            (State::Data, IAC) => self.state = State::Command,
            (State::Data, _) | (State::Command, IAC) => return Some(Frame::Data(byte)),
            (State::Command, DO | DONT | WILL | WONT) => self.state = State::Option(byte),
            (State::Command, SB) => {
                self.sub.clear();
                (self.state, self.sub_length) = (State::Sub, 0);
            }
            (State::Command, INTERRUPT) => return Some(Frame::Data(0x03)),
            (State::Command, ERASE_CHARACTER) => return Some(Frame::Data(0x08)),
            (State::Command, _) => {}
            (State::Option(verb), _) => return whole_command(&[IAC, verb, byte]),
            (State::Sub, IAC) => self.state = State::SubCommand,
            // Some clients do not double a 255, so a height of 255 swallows the IAC before SE.
            (State::Sub, SE) if matches!(self.sub[..], [NAWS, _, _, _, IAC]) => {
                return self.end_sub();
            }
            (State::Sub, _) | (State::SubCommand, IAC) => self.keep(byte),
            (State::SubCommand, SE) => return self.end_sub(),
            (State::SubCommand, _) => {
                self.keep(IAC);
                self.keep(byte);
            }
        }
        None
    }

    fn keep(&mut self, byte: u8) {
        if self.sub.len() < KEPT {
            self.sub.push(byte);
        }
        self.sub_length += 1;
        self.state = if self.sub_length < LONGEST {
            State::Sub
        } else {
            State::Data
        };
    }

    fn end_sub(&mut self) -> Option<Frame> {
        if !matches!(self.sub[..], [NAWS, _, _, _, _] | [TERMINAL_TYPE, _, ..]) {
            return None;
        }
        let mut command = BytesMut::from(&[IAC, SB][..]);
        escape(&self.sub, &mut command);
        command.put_slice(&[IAC, SE]);
        whole_command(&command)
    }
}

fn whole_command(bytes: &[u8]) -> Option<Frame> {
    let event = TelnetCodec::new(0).decode(&mut BytesMut::from(bytes));
    event.ok().flatten().map(Frame::Command)
}

/// Doubles each 255.
pub(super) fn escape(data: &[u8], out: &mut BytesMut) {
    for piece in data.split_inclusive(|&byte| byte == IAC) {
        out.put_slice(piece);
        if piece.ends_with(&[IAC]) {
            out.put_u8(IAC);
        }
    }
}

impl Decoder for Codec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> io::Result<Option<Frame>> {
        while input.has_remaining() {
            if let Some(frame) = self.step(input.get_u8()) {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }
}

impl Encoder<TelnetEvent> for Codec {
    type Error = io::Error;

    fn encode(&mut self, command: TelnetEvent, out: &mut BytesMut) -> io::Result<()> {
        TelnetCodec::new(0)
            .encode(command, out)
            .map_err(|error| io::Error::other(error.message))
    }
}
