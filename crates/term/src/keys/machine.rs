//! The home computers of the 8-bit era, which have Return and rub-out codes of their own.
//!
//! None answers a probe, so each is known by the first such code that it sends.

const BACKSPACE: u8 = 0x08;
const BELL: u8 = 0x07;
const HIGH_BIT: u8 = 0x80;
const COMMODORE_DELETE: u8 = 0x14;
const ATARI_RETURN: u8 = 0x9b;
const ATARI_BACKSPACE: u8 = 0x7e;
const ATARI_BELL: u8 = 0xfd;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Machine {
    #[default]
    Ordinary,
    Commodore,
    Atari,
    /// It sets the top bit of what it sends: an Apple II, or a line with parity.
    HighBit,
}

impl Machine {
    /// What a plain terminal is known to be once it has sent `byte`.
    pub(super) fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (_, COMMODORE_DELETE) => Self::Commodore,
            // A Commodore has neither, so that was Ctrl-T.
            (Self::Commodore, b'a'..=b'z' | b'\n') => Self::Ordinary,
            // Neither has this Return, so that was an accented letter or noise on the line.
            (Self::Atari | Self::HighBit, b'\r') => Self::Ordinary,
            (Self::Ordinary, ATARI_RETURN) => Self::Atari,
            (Self::Ordinary, 0x88 | 0x8d) => Self::HighBit,
            _ => self,
        }
    }

    /// The ASCII for a byte that it sent.
    pub(super) fn read(self, byte: u8) -> u8 {
        match (self, byte) {
            (Self::Commodore, COMMODORE_DELETE) | (Self::Atari, ATARI_BACKSPACE) => BACKSPACE,
            (Self::Atari, ATARI_RETURN) => b'\r',
            // Shifted letters, space and Return. The other high codes are graphics and cursor keys.
            (Self::Commodore, 0xc1..=0xda | 0xa0 | 0x8d) | (Self::Atari | Self::HighBit, _) => {
                byte & !HIGH_BIT
            }
            _ => byte,
        }
    }

    /// Gives ASCII output the machine's own line ends and rub-outs.
    pub(crate) fn write(self, bytes: &mut Vec<u8>) {
        let changes: &[(u8, u8)] = match self {
            Self::Ordinary | Self::HighBit => return,
            Self::Commodore => &[(b'\n', b'\r'), (BACKSPACE, COMMODORE_DELETE)],
            Self::Atari => &[
                (b'\n', ATARI_RETURN),
                (BACKSPACE, ATARI_BACKSPACE),
                (BELL, ATARI_BELL),
                // It has no braces or tilde, and two of their codes would clear and rub out.
                (b'{', b'('),
                (b'}', b')'),
                (b'~', b'-'),
            ],
        };
        // Neither can return without also starting a new line.
        bytes.retain(|&byte| byte != b'\r');
        for byte in bytes {
            *byte = changes
                .iter()
                .find(|(from, _)| from == byte)
                .map_or(*byte, |&(_, to)| to);
        }
    }
}

/// The capital that a Commodore or an Apple II means by `byte`.
pub(super) fn shifted_letter(byte: u8) -> Option<char> {
    Some(char::from(byte ^ HIGH_BIT)).filter(char::is_ascii_uppercase)
}

#[cfg(test)]
mod tests {
    use crate::{Charset, KeyDecoder, Look};

    fn plain() -> KeyDecoder {
        let mut decoder = KeyDecoder::default();
        decoder.set_look(Look::PLAIN);
        decoder
    }

    fn output_after(typed: &[u8]) -> Vec<u8> {
        let (mut decoder, mut output) = (plain(), b"{~}\r\n".to_vec());
        for &byte in typed {
            decoder.push(byte, Charset::Ascii, &mut |_| {});
        }
        decoder.adapt(&mut output);
        output
    }

    #[test]
    fn an_atari_is_sent_nothing_that_would_clear_its_screen() {
        assert_eq!(output_after(b"\x9b"), b"(-)\x9b");
    }

    #[test]
    fn a_stray_high_byte_is_forgotten_at_the_next_return() {
        assert_eq!(output_after(b"5\x9b\r"), b"{~}\r\n");
    }

    #[test]
    fn a_commodores_first_del_may_come_in_a_hosted_door() {
        let mut decoder = plain();
        let passed = b"A\x14\xc2\r".map(|byte| decoder.pass(byte));
        assert_eq!(passed, b"A\x08B\r".map(Some));
    }
}
