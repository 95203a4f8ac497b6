//! Converting each direction of the stream between the door's terminal and the caller's.

mod decoder;
mod music;
mod plain;
mod wrap;

use term::{Charset, Look, Size};

use decoder::Decoder;
use music::Silencer;
use plain::Flattener;
use wrap::Wrapper;

const BACKSPACE: u8 = 0x08;
const DELETE: u8 = 0x7f;
const CLEAR: &str = "\x1b[2J";
const HOME: &str = "\x1b[H";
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
    silencer: Option<Silencer>,
    flattener: Option<Flattener>,
    wrapper: Option<Wrapper>,
    /// The last bytes sent, to spot a clearing of the screen.
    recent: [u8; CLEAR.len()],
}

impl ToCaller {
    pub(crate) fn new(door: Charset, caller: Look) -> Self {
        let imitates_pc = door == Charset::Cp437 && caller.charset != Charset::Cp437;
        let cannot_play = imitates_pc || (door == Charset::Cp437 && caller.is_plain());
        Self {
            decoder: Decoder::new(door),
            caller: caller.charset,
            imitates_pc,
            silencer: cannot_play.then(Silencer::default),
            wrapper: (imitates_pc && !caller.is_plain())
                .then(|| Wrapper::new(Size::STANDARD.width)),
            flattener: caller.is_plain().then(Flattener::default),
            recent: [0; CLEAR.len()],
        }
    }

    /// Says how wide the door takes the screen to be, if not 80 columns.
    pub(crate) fn set_width(&mut self, width: usize) {
        if let Some(wrapper) = &mut self.wrapper {
            wrapper.width = width;
        }
    }

    pub(crate) fn convert(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut text = self.decoder.decode(bytes);
        if let Some(silencer) = &mut self.silencer {
            text = silencer.silence(&text);
        }
        if let Some(flattener) = &mut self.flattener {
            text = flattener.flatten(&text);
        }
        if self.imitates_pc {
            text = self.as_on_a_pc(&text);
        }
        if let Some(wrapper) = &mut self.wrapper {
            text = wrapper.wrap(&text);
        }
        let mut out = Vec::with_capacity(text.len());
        text.chars()
            .for_each(|ch| encode(self.caller, ch, &mut out));
        out
    }

    /// On a PC, most low bytes are pictures, and clearing the screen homes the cursor.
    fn as_on_a_pc(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for ch in text.chars() {
            match ch {
                '\x0c' => out.extend([CLEAR, HOME]),
                '\0'..' ' => {
                    let glyph = LOW_GLYPHS.chars().nth(ch as usize);
                    out.push(glyph.filter(|&glyph| glyph != ' ').unwrap_or(ch));
                }
                _ => out.push(ch),
            }
            self.recent.rotate_left(1);
            self.recent[CLEAR.len() - 1] = u8::try_from(ch).unwrap_or(0);
            if self.recent == CLEAR.as_bytes() {
                out.push_str(HOME);
            }
        }
        out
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
        // A BBS may recode our output for its caller, and pass the caller's UTF-8 on as it is.
        let typed_as_utf8 = str::from_utf8(bytes)
            .ok()
            .filter(|text| self.erase.is_none() && text.chars().all(is_typed));
        let text = typed_as_utf8.map_or_else(|| self.decoder.decode(bytes), str::to_owned);
        for ch in text.chars() {
            match (u8::try_from(ch), self.erase) {
                (Ok(BACKSPACE | DELETE), Some(erase)) => out.push(erase),
                _ => encode(self.door, ch, &mut out),
            }
        }
        out
    }
}

/// Whether a key could have sent it, which tells typing from a file transfer.
fn is_typed(ch: char) -> bool {
    ch == '\r' || text::is_narrow(ch)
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
