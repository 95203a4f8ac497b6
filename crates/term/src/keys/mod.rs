//! From the bytes that a terminal sends to keys. There is no clock here: the owner asks how
//! long to wait for the rest of a sequence, and says when that time has passed.

mod machine;
mod sequences;

use std::time::Duration;

use crate::{Charset, Look};
use machine::Machine;

/// A key that the caller pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A printable character, or a space.
    Char(char),
    /// Ctrl with this lower-case letter.
    Ctrl(char),
    Enter,
    Backspace,
    Tab,
    BackTab,
    Esc,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    /// A function key, from 1.
    F(u8),
    /// A click on a button that stands for no key, by the number that its page gave it.
    Click(u16),
}

impl Key {
    /// The same key with a letter in upper case, for matching hot keys.
    #[must_use]
    pub fn upper(self) -> Self {
        match self {
            Self::Char(ch) => Self::Char(ch.to_ascii_uppercase()),
            other => other,
        }
    }
}

/// One thing that a terminal said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Key(Key),
    /// The answer to a cursor position request, counted from 1.
    Cursor {
        row: usize,
        column: usize,
    },
}

const ESC: u8 = 0x1b;
/// The longest real sequence is a terminal's list of features.
const MAX_SEQUENCE: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    AfterReturn,
    Escape,
    Csi,
    /// After `ESC O`.
    Shift,
    /// After IcyTerm's `CSI O`.
    IcyFunction,
    /// After the Linux console's `CSI [`.
    LinuxFunction,
    /// In what may be UTF-8, on a terminal with this character set.
    Utf8(Charset),
}

/// Decodes one caller's input, with the same result however it is split.
#[derive(Debug, Default)]
pub struct KeyDecoder {
    state: State,
    held: Vec<u8>,
    /// Whether the sequence that has begun is to give no keys.
    is_unwanted: bool,
    /// Present on a plain ASCII terminal.
    machine: Option<Machine>,
}

impl KeyDecoder {
    /// A plain ASCII terminal may turn out to be a home computer, with keys of its own.
    pub fn set_look(&mut self, look: Look) {
        self.machine = (look == Look::PLAIN).then(|| self.machine.unwrap_or_default());
    }

    /// Makes output right for the kind of machine that the keys have shown this to be.
    pub(crate) fn adapt(&self, output: &mut Vec<u8>) {
        self.machine.unwrap_or_default().write(output);
    }

    /// Takes one byte, and passes on whatever it completes.
    pub fn push(&mut self, byte: u8, charset: Charset, emit: &mut impl FnMut(Token)) {
        if !self.go_on(byte, &mut self.only_wanted(&mut *emit)) {
            self.begin(byte, charset, emit);
        }
    }

    /// Adds a byte to the sequence that has begun, and says whether it was part of that.
    fn go_on(&mut self, byte: u8, emit: &mut impl FnMut(Token)) -> bool {
        match std::mem::take(&mut self.state) {
            State::Ground => false,
            State::AfterReturn => matches!(self.read(byte), b'\n' | 0),
            State::Escape => self.after_escape(byte, emit),
            State::Csi => self.in_csi(byte, emit),
            State::Shift => {
                let key = sequences::shifted(byte);
                emit_keys(key.as_ref().map_or(&ESC_O, std::slice::from_ref), emit);
                key.is_some()
            }
            State::IcyFunction => function_key(byte, b'P', emit),
            State::LinuxFunction => function_key(byte, b'A', emit),
            State::Utf8(charset) => self.in_utf8(byte, charset, emit),
        }
    }

    /// Forgets a key that has begun to arrive. The rest of it is still read as part of it, and if it
    /// turns out to be a terminal's report, that is passed on.
    pub(crate) fn forget_key(&mut self) {
        self.is_unwanted = true;
    }

    /// Wraps `emit`, so that it gets no key from a sequence that has been forgotten.
    fn only_wanted<E: FnMut(Token)>(&self, mut emit: E) -> impl FnMut(Token) + use<E> {
        let is_unwanted = self.is_unwanted;
        move |token| match token {
            Token::Key(_) if is_unwanted => {}
            _ => emit(token),
        }
    }

    fn read(&self, byte: u8) -> u8 {
        self.machine.unwrap_or_default().read(byte)
    }

    /// For input that is passed on undecoded: the byte to pass, unless it is the second half
    /// of an Enter.
    pub(crate) fn pass(&mut self, byte: u8) -> Option<u8> {
        // A high byte may be part of a UTF-8 character here, so it shows nothing.
        if byte.is_ascii() {
            self.machine = self.machine.map(|machine| machine.after(byte));
        }
        let byte = self.read(byte);
        let second_half = self.state == State::AfterReturn && matches!(byte, b'\n' | 0);
        self.state = if byte == b'\r' {
            State::AfterReturn
        } else {
            State::Ground
        };
        (!second_half).then_some(byte)
    }

    /// How long to wait for more before calling [`KeyDecoder::expire`].
    pub fn patience(&self) -> Option<Duration> {
        let milliseconds = match self.state {
            State::Ground | State::AfterReturn => return None,
            State::Escape => 100,
            _ if self.is_in_report() => 1000,
            _ => 300,
        };
        Some(Duration::from_millis(milliseconds))
    }

    /// Whether a key that is still wanted may have begun to arrive.
    pub(crate) fn is_in_key(&self) -> bool {
        self.patience().is_some() && !self.is_in_report() && !self.is_unwanted
    }

    /// Hardly any key leaves this much unfinished: it is a report that the network has split.
    fn is_in_report(&self) -> bool {
        self.state == State::Csi && !self.held.iter().all(u8::is_ascii_digit)
    }

    /// Gives up on an unfinished sequence, and passes on the keys that were typed in it.
    pub fn expire(&mut self, emit: &mut impl FnMut(Token)) {
        let emit = &mut self.only_wanted(emit);
        match self.state {
            State::Ground | State::AfterReturn => return,
            State::Escape => emit(Token::Key(Key::Esc)),
            State::Shift => emit_keys(&ESC_O, emit),
            State::Csi => self.abandon_csi(emit),
            State::Utf8(charset) => self.abandon_utf8(charset, emit),
            State::IcyFunction | State::LinuxFunction => {}
        }
        self.state = State::Ground;
    }

    fn begin(&mut self, byte: u8, charset: Charset, emit: &mut impl FnMut(Token)) {
        self.held.clear();
        self.is_unwanted = false;
        self.machine = self.machine.map(|machine| machine.after(byte));
        let byte = self.read(byte);
        let key = match byte {
            ESC => return self.state = State::Escape,
            b'\r' => {
                self.state = State::AfterReturn;
                Key::Enter
            }
            b'\n' => Key::Enter,
            b'\t' => Key::Tab,
            0x08 | 0x7f => Key::Backspace,
            1..=26 => Key::Ctrl(char::from(b'a' + byte - 1)),
            b' '..=b'~' => Key::Char(char::from(byte)),
            // A BBS may recode our output as CP437, and pass its caller's UTF-8 on as it is.
            0xc2..=0xf4 => {
                self.held.push(byte);
                return self.state = State::Utf8(charset);
            }
            _ => return self.high_byte(byte, charset, emit),
        };
        emit(Token::Key(key));
    }

    fn after_escape(&mut self, byte: u8, emit: &mut impl FnMut(Token)) -> bool {
        match byte {
            b'[' => self.state = State::Csi,
            b'O' => self.state = State::Shift,
            b'@' => emit(Token::Key(Key::Insert)),
            _ => {
                emit(Token::Key(Key::Esc));
                return false;
            }
        }
        true
    }

    fn in_csi(&mut self, byte: u8, emit: &mut impl FnMut(Token)) -> bool {
        match (byte, self.held.as_slice()) {
            (b'O', []) => self.state = State::IcyFunction,
            (b'[', []) => self.state = State::LinuxFunction,
            (b'0'..=b'9' | b';', held) | (b'<'..=b'?', held @ []) if held.len() < MAX_SEQUENCE => {
                self.held.push(byte);
                self.state = State::Csi;
            }
            (_, held) => match sequences::csi(held, byte) {
                sequences::Meaning::Token(token) => emit(token),
                sequences::Meaning::Ignored => {}
                sequences::Meaning::NotASequence => {
                    self.abandon_csi(emit);
                    return false;
                }
            },
        }
        true
    }

    /// Old SyncTERMs send `CSI 1` and no more for F1 to F5, so digits after that were typed.
    fn abandon_csi(&self, emit: &mut impl FnMut(Token)) {
        if let [b'1', typed @ ..] = self.held.as_slice()
            && typed.iter().all(u8::is_ascii_digit)
        {
            for &digit in typed {
                emit(Token::Key(Key::Char(char::from(digit))));
            }
        }
    }

    fn in_utf8(&mut self, byte: u8, charset: Charset, emit: &mut impl FnMut(Token)) -> bool {
        self.held.push(byte);
        match str::from_utf8(&self.held) {
            Ok(typed) => {
                let printable = typed.chars().filter(|ch| !ch.is_control());
                printable.for_each(|ch| emit(Token::Key(Key::Char(ch))));
            }
            Err(error) if error.error_len().is_none() => self.state = State::Utf8(charset),
            Err(_) => {
                self.held.pop();
                self.abandon_utf8(charset, emit);
                return false;
            }
        }
        true
    }

    fn abandon_utf8(&self, charset: Charset, emit: &mut impl FnMut(Token)) {
        for &byte in &self.held {
            self.high_byte(byte, charset, emit);
        }
    }

    /// Passes on what a byte means when it is no part of UTF-8, if anything.
    fn high_byte(&self, byte: u8, charset: Charset, emit: &mut impl FnMut(Token)) {
        let typed = match byte {
            0x80.. if charset == Charset::Cp437 => Some(text::cp437::to_char(byte)),
            _ => self.machine.and(machine::shifted_letter(byte)),
        };
        typed
            .into_iter()
            .for_each(|ch| emit(Token::Key(Key::Char(ch))));
    }
}

const ESC_O: [Key; 2] = [Key::Esc, Key::Char('O')];

fn emit_keys(keys: &[Key], emit: &mut impl FnMut(Token)) {
    keys.iter().for_each(|&key| emit(Token::Key(key)));
}

/// F1 to F5, sent as five letters in a row from `first`.
fn function_key(byte: u8, first: u8, emit: &mut impl FnMut(Token)) -> bool {
    let known = (first..first + 5).contains(&byte);
    if known {
        emit(Token::Key(Key::F(byte - first + 1)));
    }
    known
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forgotten_sequence_that_turns_out_to_be_a_report_is_passed_on() {
        let report = b"\x1b[24;80R";
        for split in 1..report.len() {
            let (mut decoder, mut tokens) = (KeyDecoder::default(), Vec::new());
            for (index, &byte) in report.iter().enumerate() {
                if index == split {
                    decoder.forget_key();
                }
                decoder.push(byte, Charset::Utf8, &mut |token| tokens.push(token));
            }
            let (row, column) = (24, 80);
            assert_eq!(tokens, [Token::Cursor { row, column }], "split at {split}");
        }
    }
}
