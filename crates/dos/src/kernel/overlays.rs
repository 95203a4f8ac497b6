//! Giving a Turbo Pascal program room for its overlays.
//!
//! Unless the program asks for more, its buffer holds only its largest overlay. Two large ones
//! that call each other in a loop are then loaded again at every call, and expanded memory does
//! not help, since what costs time is decoding the code afresh. So a program that would leave
//! much memory unused gets some of it as a larger buffer. Its heap stays as it was.

use super::program::Program;

/// The paragraphs that stay free, for any program that this one starts.
const RESERVE: u16 = 0x3000;
const FAR_CALL: u8 = 0x9A;
const MOV_DX: u8 = 0xBA;

/// Makes the buffer up to three times as large, given the paragraphs that would be left free.
pub fn widen(program: &mut Program, unused: u16) -> Option<()> {
    let at = size_of_buffer(program)?;
    let bytes = program.image.get_mut(at..)?.first_chunk_mut()?;
    let size = u16::from_le_bytes(*bytes);
    let extra = size.saturating_mul(2).min(unused.saturating_sub(RESERVE));
    *bytes = size.checked_add(extra)?.to_le_bytes();
    let header = program.header.as_mut()?;
    header.least = header.least.saturating_add(extra);
    header.most = header.most.saturating_add(extra);
    Some(())
}

/// Where the image holds that size. A program begins with a far call to the System unit, which
/// loads its data segment and soon adds the size to the end of the stack.
fn size_of_buffer(program: &Program) -> Option<usize> {
    let word = |low, high| u16::from_le_bytes([low, high]);
    let place = |segment: u16, offset: u16| usize::from(segment) * 16 + usize::from(offset);
    let (segment, offset) = program.header?.entry;
    let &[FAR_CALL, a, b, c, d, ..] = program.image.get(place(segment, offset)..)? else {
        return None;
    };
    let system = program.image.get(place(word(c, d), word(a, b))..)?;
    let &[MOV_DX, low, high, ..] = system else {
        return None;
    };
    let variable = system.windows(12).take(64).find_map(|code| match *code {
        // ADD AX, DX; two MOVs from AX to memory; ADD AX, [size].
        [0x03, 0xC2, 0xA3, _, _, 0xA3, _, _, 0x03, 0x06, low, high] => Some(word(low, high)),
        _ => None,
    })?;
    Some(place(word(low, high), variable))
}
