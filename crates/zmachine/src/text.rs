//! The Z-machine's packed text: five-bit characters, three alphabets and abbreviations.

use crate::memory::Memory;
use crate::zscii::NEWLINE;
use crate::{Cause, header};

/// The most words that one string may take, with its abbreviations.
pub const MAX_WORDS: usize = 1 << 15;

const LETTERS: usize = 26;
/// The Z-character of an alphabet's first letter. In the third alphabet it is the escape.
const FIRST_LETTER: u8 = 6;
/// The Z-character that fills out a word.
pub const PADDING: u8 = 5;

const LOWER: &[u8; LETTERS] = b"abcdefghijklmnopqrstuvwxyz";
const UPPER: &[u8; LETTERS] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MARKS: &[u8; LETTERS] = b"\0\r0123456789.,!?_#'\"/\\-:()";
const VERSION_1_MARKS: &[u8; LETTERS] = b"\x000123456789.,!?_#'\"/\\<-:()";

/// Three Z-characters in a word.
pub fn pack(three: &[u8]) -> u16 {
    three.iter().fold(0, |word, &z| word << 5 | u16::from(z))
}

/// A story's three alphabets, and the version that says how to shift between them.
pub struct Alphabets {
    rows: [[u8; LETTERS]; 3],
    /// What each Z-character prints in the first alphabet, or 0 if it may do something else.
    plain: [u8; 32],
    version: u8,
}

impl Alphabets {
    pub fn standard(version: u8) -> Self {
        let marks = if version == 1 { VERSION_1_MARKS } else { MARKS };
        Self::new([*LOWER, *UPPER, *marks], version)
    }

    fn new(rows: [[u8; LETTERS]; 3], version: u8) -> Self {
        let mut plain = [0; _];
        plain[0] = b' ';
        plain[FIRST_LETTER.into()..].copy_from_slice(&rows[0]);
        Self {
            rows,
            plain,
            version,
        }
    }

    pub fn of(story: &[u8]) -> Self {
        let mut alphabets = Self::standard(story[header::VERSION]);
        let table = usize::from(header::word(story, header::ALPHABET));
        if alphabets.version >= 5
            && table != 0
            && let Some(own) = story.get(table..table + 3 * LETTERS)
        {
            alphabets.rows.as_flattened_mut().copy_from_slice(own);
            // The escape and the new line cannot be replaced.
            alphabets.rows[2][..2].copy_from_slice(&MARKS[..2]);
        }
        Self::new(alphabets.rows, alphabets.version)
    }

    /// Appends the ZSCII of the string at `address` to `out`. Returns the address after the
    /// string, and how many words were read.
    pub fn decode(
        &self,
        memory: &Memory,
        address: usize,
        out: &mut Vec<u8>,
    ) -> Result<(usize, usize), Cause> {
        let mut decoder = Decoder {
            alphabets: self,
            memory,
            out,
            words: 0,
        };
        let end = decoder.string(address, false)?;
        Ok((end, decoder.words))
    }

    /// The alphabet and the Z-character of a ZSCII character, if it is in one.
    fn find(&self, zscii: u8) -> Option<(u8, u8)> {
        // Nearly every letter of a command is where the standard alphabet has it.
        let usual = zscii.wrapping_sub(b'a');
        if self.rows[0].get(usize::from(usual)) == Some(&zscii) {
            return Some((0, usual + FIRST_LETTER));
        }
        let letters = self.rows.as_flattened();
        let index = letters.iter().position(|&letter| letter == zscii);
        let index = index.filter(|_| zscii != 0)?;
        let (row, column) = (index / LETTERS, index % LETTERS);
        Some((row as u8, column as u8 + FIRST_LETTER))
    }

    /// Hands the Z-characters of some ZSCII to `put`.
    pub fn encode(&self, text: &[u8], mut put: impl FnMut(u8)) {
        let row_of = |zscii: u8| self.find(zscii).map_or(2, |found| found.0);
        let mut locked = 0;
        for (index, &zscii) in text.iter().enumerate() {
            if zscii == b' ' || (zscii == NEWLINE && self.version == 1) {
                put(u8::from(zscii == NEWLINE));
                continue;
            }
            let found = self.find(zscii);
            let (row, letter) = found.unwrap_or((2, FIRST_LETTER));
            let turn = (row + 3 - locked) % 3;
            if turn != 0 && self.version >= 3 {
                put(3 + turn);
            } else if turn != 0 && text.get(index + 1).is_some_and(|&next| row_of(next) == row) {
                put(3 + turn);
                locked = row;
            } else if turn != 0 {
                put(1 + turn);
            }
            put(letter);
            if found.is_none() {
                put(zscii >> 5);
                put(zscii & 0x1f);
            }
        }
    }
}

/// What the next Z-character means.
#[derive(Clone, Copy)]
enum Expect {
    /// A letter of this alphabet.
    Letter(u8),
    /// An abbreviation from this bank.
    Abbreviation(u8),
    HighBits,
    LowBits(u8),
}

struct Decoder<'a> {
    alphabets: &'a Alphabets,
    memory: &'a Memory,
    out: &'a mut Vec<u8>,
    words: usize,
}

impl Decoder<'_> {
    fn string(&mut self, mut address: usize, nested: bool) -> Result<usize, Cause> {
        let mut locked = 0;
        let mut expect = Expect::Letter(0);
        loop {
            self.words += 1;
            if self.words > MAX_WORDS {
                return Err(Cause::EndlessText);
            }
            let word = self.memory.word(address)?;
            address += 2;
            let three = [10, 5, 0].map(|shift| (word >> shift) as u8 & 0x1f);
            let plain = three.map(|z| self.alphabets.plain[usize::from(z)]);
            let is_plain = plain.iter().fold(true, |all, &zscii| all & (zscii != 0));
            if is_plain && locked == 0 && matches!(expect, Expect::Letter(0)) {
                self.out.extend_from_slice(&plain);
            } else {
                for z in three {
                    expect = match expect {
                        Expect::Letter(row) => self.letter(row, z, &mut locked),
                        Expect::HighBits => Expect::LowBits(z),
                        Expect::LowBits(high) => {
                            self.out.push(if high < 8 { high << 5 | z } else { b'?' });
                            Expect::Letter(locked)
                        }
                        // An abbreviation may not use another.
                        Expect::Abbreviation(_) if nested => Expect::Letter(locked),
                        Expect::Abbreviation(bank) => {
                            self.abbreviation(32 * bank + z)?;
                            Expect::Letter(locked)
                        }
                    };
                }
            }
            if word & 0x8000 != 0 {
                return Ok(address);
            }
        }
    }

    #[inline]
    fn letter(&mut self, row: u8, z: u8, locked: &mut u8) -> Expect {
        let zscii = match (z, self.alphabets.version) {
            (FIRST_LETTER, _) if row == 2 => return Expect::HighBits,
            (FIRST_LETTER.., _) => {
                self.alphabets.rows[usize::from(row)][usize::from(z - FIRST_LETTER)]
            }
            (0, _) => b' ',
            (1, 1) => NEWLINE,
            (1, _) | (2 | 3, 3..) => return Expect::Abbreviation(z - 1),
            (2 | 3, _) => return Expect::Letter((*locked + z - 1) % 3),
            (_, 3..) => return Expect::Letter(z - 3),
            _ => {
                *locked = (*locked + z - 3) % 3;
                return Expect::Letter(*locked);
            }
        };
        self.out.push(zscii);
        Expect::Letter(*locked)
    }

    fn abbreviation(&mut self, number: u8) -> Result<usize, Cause> {
        let table = usize::from(self.memory.header(header::ABBREVIATIONS));
        let word_address = self.memory.word(table + 2 * usize::from(number))?;
        self.string(2 * usize::from(word_address), true)
    }
}
