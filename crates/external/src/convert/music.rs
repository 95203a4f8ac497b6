//! Taking ANSI music out of a door's output, for a terminal that would print its notes.

/// The codes that begin a tune. The first also deletes a line, so only what follows can tell.
const OPENINGS: [&str; 3] = ["\x1b[M", "\x1b[N", "\x1b[|"];
const END: char = '\x0e';
/// What a tune is written in: BASIC's PLAY language, and the figures of its SOUND statement.
const NOTATION: &str = "ABCDEFGLMNOPST0123456789#+-.<>; ";
const LONGEST_TUNE: usize = 4096;

#[derive(Default)]
pub(super) struct Silencer {
    /// An opening or the start of one, and what has followed it.
    held: String,
}

impl Silencer {
    pub(super) fn silence(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for ch in text.chars() {
            let in_tune = self.held.len() >= OPENINGS[0].len();
            if in_tune && ch == END {
                self.held.clear();
                continue;
            }
            self.held.push(ch);
            let goes_on = match in_tune {
                true => {
                    NOTATION.contains(ch.to_ascii_uppercase()) && self.held.len() < LONGEST_TUNE
                }
                false => OPENINGS
                    .iter()
                    .any(|opening| opening.starts_with(&self.held)),
            };
            if !goes_on {
                self.held.pop();
                out.extend(self.held.drain(..));
                match ch {
                    '\x1b' => self.held.push(ch),
                    _ => out.push(ch),
                }
            }
        }
        out
    }
}
