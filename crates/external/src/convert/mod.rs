//! Converting each direction of the stream between the door's terminal and the caller's.

mod decoder;
mod plain;

use term::{Charset, Look};

use decoder::Decoder;
use plain::Flattener;

const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7f;
const CLEAR: &[u8; 4] = b"\x1b[2J";
const HOME: &[u8] = b"\x1b[H";
/// What a PC shows for the first 32 bytes. A space marks one that is a control there too.
const LOW_GLYPHS: &str = " ☺☻♥♦♣♠       ♫☼►◄↕‼¶§▬↨↑↓  ∟↔▲▼";

/// The byte that the door gets when the caller rubs out a character.
pub(crate) fn erase_key(caller: Charset, door: Charset) -> u8 {
    if caller == Charset::Cp437 || door == Charset::Cp437 {
        BACKSPACE
    } else {
        DELETE
    }
}

/// The door's output, made right for the caller's terminal.
pub(crate) struct ToCaller {
    decoder: Decoder,
    caller: Charset,
    /// Whether a door that was written for a PC's screen is shown on some other.
    imitates_pc: bool,
    flattener: Option<Flattener>,
    /// The last bytes sent, to spot a clearing of the screen.
    recent: [u8; CLEAR.len()],
}

impl ToCaller {
    pub(crate) fn new(door: Charset, caller: Look) -> Self {
        Self {
            decoder: Decoder::new(door),
            caller: caller.charset,
            imitates_pc: door == Charset::Cp437 && caller.charset != Charset::Cp437,
            flattener: caller.is_plain().then(Flattener::default),
            recent: [0; CLEAR.len()],
        }
    }

    pub(crate) fn convert(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = self.decoder.decode(bytes);
        if let Some(flattener) = &mut self.flattener {
            text = flattener.flatten(&text);
        }
        let mut out = Vec::with_capacity(text.len());
        for ch in text.chars() {
            if self.imitates_pc {
                self.encode_as_pc(ch, &mut out);
            } else {
                encode(self.caller, ch, &mut out);
            }
        }
        out
    }

    /// On a PC, most low bytes are pictures, and clearing the screen homes the cursor.
    fn encode_as_pc(&mut self, ch: char, out: &mut Vec<u8>) {
        match ch {
            '\x0c' => out.extend([CLEAR, HOME].concat()),
            '\0'..' ' => {
                let glyph = LOW_GLYPHS
                    .chars()
                    .nth(ch as usize)
                    .filter(|&glyph| glyph != ' ');
                encode(self.caller, glyph.unwrap_or(ch), out);
            }
            _ => encode(self.caller, ch, out),
        }
        self.recent.rotate_left(1);
        self.recent[CLEAR.len() - 1] = u8::try_from(ch).unwrap_or(0);
        if &self.recent == CLEAR {
            out.extend_from_slice(HOME);
        }
    }
}

/// The caller's typing, made right for the door.
pub(crate) struct ToDoor {
    decoder: Decoder,
    door: Charset,
    /// What both Backspace and Delete become. Only a BBS terminal tells them apart.
    erase: Option<u8>,
}

impl ToDoor {
    pub(crate) fn new(caller: Charset, door: Charset) -> Self {
        Self {
            decoder: Decoder::new(caller),
            door,
            erase: (caller != Charset::Cp437).then(|| erase_key(caller, door)),
        }
    }

    pub(crate) fn convert(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(bytes.len());
        for ch in self.decoder.decode(bytes).chars() {
            match (u8::try_from(ch), self.erase) {
                (Ok(BACKSPACE | DELETE), Some(erase)) => out.push(erase),
                _ => encode(self.door, ch, &mut out),
            }
        }
        out
    }
}

/// Appends `ch` or the nearest thing to it, and lets ASCII's controls through.
fn encode(charset: Charset, ch: char, out: &mut Vec<u8>) {
    if ch.is_ascii() {
        out.push(ch as u8);
    } else {
        charset.encode(ch, out);
    }
}

#[cfg(test)]
mod tests;
