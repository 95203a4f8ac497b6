//! The two formats of a program's file, COM and EXE.

use x86::{Memory, linear};

use crate::files::{DosError, File};

const HEADER: usize = 28;
const LARGEST_COM: u32 = 0xFF00;
const LARGEST_IMAGE: u32 = 640 * 1024;

/// A segment, counted from where the image is loaded, and an offset.
type Pointer = (u16, u16);

pub struct Program {
    pub image: Vec<u8>,
    /// What an EXE's header says. A COM has none.
    pub header: Option<Header>,
    /// The paragraphs that the image takes.
    pub size: u16,
    relocations: Vec<Pointer>,
}

#[derive(Clone, Copy)]
pub struct Header {
    /// The paragraphs that it needs beyond its image, and those that it would like.
    pub least: u16,
    pub most: u16,
    pub stack: Pointer,
    pub entry: Pointer,
}

impl Program {
    pub fn com(image: Vec<u8>) -> Self {
        Self {
            size: image.len().div_ceil(16) as u16,
            image,
            header: None,
            relocations: Vec::new(),
        }
    }

    /// Reads a program. As in DOS, its first bytes give its format and its name does not.
    pub fn read(file: &mut dyn File) -> Result<Self, DosError> {
        let head = read(file, 0, HEADER as u32)?;
        if !head.starts_with(b"MZ") && !head.starts_with(b"ZM") {
            return match file.size()? {
                size @ 1..=LARGEST_COM => Ok(Self::com(read(file, 0, size)?)),
                _ => Err(DosError::InvalidFormat),
            };
        }
        let head: [u8; HEADER] = head.try_into().or(Err(DosError::InvalidFormat))?;
        let word = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
        // DOS loads whole pages of 512 bytes, whatever the header says of the last one.
        let start = u32::from(word(8)) * 16;
        let length = (u32::from(word(4) & 0x7FF) * 512).saturating_sub(start);
        if length > LARGEST_IMAGE {
            return Err(DosError::NoMemory);
        }
        let image = read(file, start, length)?;
        let table = read(file, word(24).into(), u32::from(word(6)) * 4)?;
        let cut_short = image.len() + 512 < length as usize;
        if image.is_empty() || cut_short || table.len() != usize::from(word(6)) * 4 {
            return Err(DosError::InvalidFormat);
        }
        let pointer =
            |&[a, b, c, d]: &[u8; 4]| (u16::from_le_bytes([c, d]), u16::from_le_bytes([a, b]));
        Ok(Self {
            image,
            header: Some(Header {
                least: word(10),
                most: word(12),
                stack: (word(14), word(16)),
                entry: (word(22), word(20)),
            }),
            size: (length / 16) as u16,
            relocations: table.as_chunks().0.iter().map(pointer).collect(),
        })
    }

    /// Copies the image to `segment`, and adds `base` to each segment that it names.
    pub fn place(&self, memory: &mut Memory, segment: u16, base: u16) {
        memory.write(linear(segment, 0), &self.image);
        for &(relative, offset) in &self.relocations {
            let at = linear(segment.wrapping_add(relative), offset);
            memory.write_u16(at, memory.read_u16(at).wrapping_add(base));
        }
    }
}

fn read(file: &mut dyn File, offset: u32, length: u32) -> Result<Vec<u8>, DosError> {
    let mut bytes = vec![0; length as usize];
    let count = file.read(offset, &mut bytes)?;
    bytes.truncate(count);
    Ok(bytes)
}
