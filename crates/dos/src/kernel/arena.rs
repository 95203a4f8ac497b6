//! Conventional memory: a chain of blocks, each with a header in the paragraph before it.
//!
//! The chain lives only in the machine's memory, since programs that swap themselves out
//! walk it and change it. Sizes are in paragraphs.

use x86::{Memory, linear};

use crate::files::DosError;

pub const FIRST: u16 = 0x0100;
const END: u16 = 0xA000;
/// The owner of a block that DOS itself holds.
pub const SYSTEM: u16 = 8;

#[derive(Clone, Copy)]
struct Block {
    header: u16,
    last: bool,
    owner: u16,
    size: u16,
}

impl Block {
    fn read(memory: &Memory, header: u16) -> Option<Self> {
        let at = linear(header, 0);
        let (kind, size) = (memory.read_u8(at), memory.read_u16(at + 3));
        let fits = u32::from(header) + u32::from(size) < END.into();
        (fits && matches!(kind, b'M' | b'Z')).then(|| Self {
            header,
            last: kind == b'Z',
            owner: memory.read_u16(at + 1),
            size,
        })
    }

    fn before(memory: &Memory, segment: u16) -> Result<Self, DosError> {
        Self::read(memory, segment.wrapping_sub(1)).ok_or(DosError::InvalidBlock)
    }

    fn write(self, memory: &mut Memory) {
        let at = linear(self.header, 0);
        memory.write_u8(at, if self.last { b'Z' } else { b'M' });
        memory.write_u16(at + 1, self.owner);
        memory.write_u16(at + 3, self.size);
    }

    fn next(self, memory: &Memory) -> Result<Option<Self>, DosError> {
        let next = || Self::read(memory, self.header + self.size + 1);
        ((!self.last).then(|| next().ok_or(DosError::ArenaDestroyed))).transpose()
    }

    /// Takes in the free blocks that follow.
    fn absorb(&mut self, memory: &mut Memory) -> Result<(), DosError> {
        while let Some(next) = self.next(memory)?.filter(|next| next.owner == 0) {
            (self.size, self.last) = (self.size + next.size + 1, next.last);
            self.write(memory);
        }
        Ok(())
    }

    /// Cuts this down to `size`, and frees the rest.
    fn cut(&mut self, memory: &mut Memory, size: u16) {
        if size < self.size {
            let rest = Self {
                header: self.header + size + 1,
                last: self.last,
                owner: 0,
                size: self.size - size - 1,
            };
            rest.write(memory);
            (self.size, self.last) = (size, false);
        }
        self.write(memory);
    }
}

pub fn install(memory: &mut Memory) {
    let all = Block {
        header: FIRST,
        last: true,
        owner: 0,
        size: END - FIRST - 1,
    };
    all.write(memory);
}

/// Every block, with free neighbours joined.
fn blocks(memory: &mut Memory) -> Result<Vec<Block>, DosError> {
    let mut blocks = Vec::new();
    let mut next = Some(Block::read(memory, FIRST).ok_or(DosError::ArenaDestroyed)?);
    while let Some(mut block) = next {
        if block.owner == 0 {
            block.absorb(memory)?;
        }
        next = block.next(memory)?;
        blocks.push(block);
    }
    Ok(blocks)
}

pub fn largest(memory: &mut Memory) -> Result<u16, DosError> {
    let free = blocks(memory)?.into_iter().filter(|block| block.owner == 0);
    Ok(free.map(|block| block.size).max().unwrap_or(0))
}

/// Takes the first, the best or the last fit, as the strategy is 0, 1 or 2.
pub fn allocate(
    memory: &mut Memory,
    size: u16,
    owner: u16,
    strategy: u16,
) -> Result<u16, DosError> {
    let mut fits = (blocks(memory)?.into_iter()).filter(|b| b.owner == 0 && b.size >= size);
    let found = match strategy & 3 {
        0 => fits.next(),
        1 => fits.min_by_key(|block| block.size),
        _ => fits.next_back(),
    };
    let mut block = found.ok_or(DosError::NoMemory)?;
    if strategy & 2 != 0 && block.size > size {
        block.cut(memory, block.size - size - 1);
        block = block.next(memory)?.ok_or(DosError::ArenaDestroyed)?;
    }
    block.owner = owner;
    block.cut(memory, size);
    Ok(block.header + 1)
}

pub fn free(memory: &mut Memory, segment: u16) -> Result<(), DosError> {
    set_owner(memory, segment, 0)
}

pub fn set_owner(memory: &mut Memory, segment: u16, owner: u16) -> Result<(), DosError> {
    let block = Block::before(memory, segment)?;
    Block { owner, ..block }.write(memory);
    Ok(())
}

/// Brings a block as near to `size` as it can come, and returns its new size.
pub fn resize(memory: &mut Memory, segment: u16, size: u16) -> Result<u16, DosError> {
    let mut block = Block::before(memory, segment)?;
    block.absorb(memory)?;
    block.cut(memory, size);
    Ok(block.size)
}

pub fn free_all(memory: &mut Memory, owner: u16) -> Result<(), DosError> {
    let mut owned = blocks(memory)?.into_iter().filter(|b| b.owner == owner);
    owned.try_for_each(|block| free(memory, block.header + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_blocks_join_again_whatever_the_strategy() {
        let mut memory = Memory::new();
        install(&mut memory);
        let all = largest(&mut memory).unwrap();
        let low = allocate(&mut memory, 0x10, 9, 0).unwrap();
        let high = allocate(&mut memory, 0x20, 9, 2).unwrap();
        assert_eq!((low, high), (FIRST + 1, END - 0x20));
        assert_eq!(resize(&mut memory, low, 0xFFFF), Ok(all - 0x21));
        assert_eq!(allocate(&mut memory, 1, 9, 1), Err(DosError::NoMemory));
        free_all(&mut memory, 9).unwrap();
        assert_eq!(largest(&mut memory), Ok(all));
        memory.write_u8(linear(FIRST, 0), 0);
        assert_eq!(largest(&mut memory), Err(DosError::ArenaDestroyed));
    }
}
