//! File control blocks, the way in which DOS 1 named files.
//!
//! Runtime libraries still parse names into them for the programs that they start, and some
//! programs delete and rename with them. Reading and writing through them is not implemented.

use text::cp437;

use super::{Call, Kernel};
use crate::files::{DosError, Path, Pattern};
use crate::pc::Pc;

const FAILED: u8 = 0xFF;

impl Kernel {
    pub(super) fn fcb_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let answer = match function {
            0x29 => {
                let text = pc.string(pc.ds_si(), 0, 128);
                let (block, used) = parse(&text, pc.cpu.al(), &pc.bytes(pc.es_di(), 12));
                pc.memory.write(pc.es_di(), &block);
                pc.cpu.set_si(pc.cpu.si().wrapping_add(used as u16));
                (self.numbered_drive(block[0])).map_or(FAILED, |_| block.contains(&b'?').into())
            }
            0x13 | 0x17 => self.delete_or_rename(pc, function).map_or(FAILED, |()| 0),
            _ => {
                pc.log_missing_function(0x21);
                // Reads and writes give 1 for "no data" and "disk full".
                if matches!(function, 0x14 | 0x15 | 0x21 | 0x22 | 0x27 | 0x28) {
                    1
                } else {
                    FAILED
                }
            }
        };
        pc.cpu.set_al(answer);
        Ok(())
    }

    fn delete_or_rename(&mut self, pc: &Pc, function: u8) -> Result<(), DosError> {
        let extended = pc.memory.read_u8(pc.ds_dx()) == 0xFF;
        let block = pc.bytes(pc.ds_dx() + if extended { 7 } else { 0 }, 28);
        let pattern = |field: &[u8]| {
            Pattern::parse(&[&field[..8], b".", &field[8..11]].concat())
                .ok_or(DosError::FileNotFound)
        };
        let folder: Path = self.directories.current(self.numbered_drive(block[0])?);
        let mut outcome = Err(DosError::FileNotFound);
        for entry in self.files.list(&folder, &pattern(&block[1..])?)? {
            let path = folder.join(entry.name);
            outcome = outcome.or(match function {
                0x13 => self.remove(&path),
                _ => self.rename(
                    &path,
                    &folder.join(pattern(&block[17..])?.apply(&entry.name)),
                ),
            });
        }
        outcome
    }
}

/// Fills the two blocks in a new PSP from the first two words of its command line.
pub fn fill_defaults(pc: &mut Pc, address: u32, tail: &[u8]) {
    let tail = cp437::decode(tail);
    let mut words = tail.split_whitespace();
    for at in [address, address + 16] {
        let word = cp437::encode(words.next().unwrap_or_default());
        pc.memory.write(at, &parse(&word, 1, &[0; 12]).0);
    }
}

/// Reads a drive and a name, and says how much of the text they took. Bit 0 of the options skips
/// a separator first, and the next three keep the old drive, name and extension if none is given.
fn parse(text: &[u8], options: u8, old: &[u8]) -> (Vec<u8>, usize) {
    let skips = |byte: &&u8| b" \t".contains(byte) || (options & 1 != 0 && b":;,=+".contains(byte));
    let mut rest = &text[text.iter().take_while(skips).count()..];
    let mut block = old.to_vec();
    if let [letter, b':', after @ ..] = rest
        && letter.is_ascii_alphabetic()
    {
        (block[0], rest) = (letter & 0x1F, after);
    } else if options & 2 == 0 {
        block[0] = 0;
    }
    rest = field(rest, &mut block[1..9], options & 4 != 0);
    match rest {
        [b'.', after @ ..] => rest = field(after, &mut block[9..], false),
        _ => drop(field(b"", &mut block[9..], options & 8 != 0)),
    }
    (block, text.len() - rest.len())
}

fn field<'a>(text: &'a [u8], field: &mut [u8], keep: bool) -> &'a [u8] {
    let belongs = |byte: &&u8| **byte > b' ' && !b"\"+,./:;<=>[\\]|".contains(byte);
    let (word, rest) = text.split_at(text.iter().take_while(belongs).count());
    if !(keep && word.is_empty()) {
        let star = word
            .iter()
            .position(|&byte| byte == b'*')
            .unwrap_or(usize::MAX);
        for (at, slot) in field.iter_mut().enumerate() {
            *slot = if at >= star {
                b'?'
            } else {
                word.get(at).map_or(b' ', u8::to_ascii_uppercase)
            };
        }
    }
    rest
}
