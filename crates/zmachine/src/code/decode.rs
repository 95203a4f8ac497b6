//! Reads one instruction, or the start of a routine, from memory.

use std::ops::Deref;

use crate::Cause;
use crate::memory::Memory;
use crate::opcode::{EXTENDED, FIRST_0OP, FIRST_1OP, FIRST_EXT, FIRST_VAR, Opcode, Spec, Trailer};
use crate::stack::{Locals, MAX_LOCALS};
use crate::text::MAX_WORDS;

pub const MAX_OPERANDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Constant(u16),
    Variable(u8),
}

/// The operands of one instruction.
#[derive(Debug)]
pub struct Operands {
    places: [Operand; MAX_OPERANDS],
    count: u8,
}

impl Deref for Operands {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        &self.places[..self.count.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Return(bool),
    Address(u32),
}

impl Target {
    /// The place `offset` away, as the story counts from the end of an instruction.
    pub fn relative(end: u32, offset: i16) -> Self {
        Self::Address(end.wrapping_add_signed(i32::from(offset) - 2))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The outcome of the test on which it is taken.
    pub when: bool,
    pub target: Target,
}

#[derive(Debug)]
pub struct Instruction {
    pub address: u32,
    pub spec: &'static Spec,
    pub operands: Operands,
    /// The address just after the operands.
    pub trailer: u32,
    pub store: Option<u8>,
    pub branch: Option<Branch>,
    pub next: u32,
}

impl Instruction {
    /// Where a branch or a jump goes, if that is known before it runs.
    pub fn target(&self) -> Option<Target> {
        match (self.spec.opcode, self.operands.first()) {
            (Opcode::Jump, Some(&Operand::Constant(offset))) => {
                Some(Target::relative(self.next, offset as i16))
            }
            _ => self.branch.map(|branch| branch.target),
        }
    }

    /// Whether the bytes that follow can be taken for code.
    pub fn falls_through(&self) -> bool {
        use Opcode::*;
        !matches!(
            self.spec.opcode,
            Ret | Rtrue | Rfalse | RetPopped | PrintRet | Jump | Throw | Quit | Restart | Illegal
        )
    }
}

/// A place in the story's code.
pub struct Cursor<'a> {
    /// Dynamic memory if the cursor started there, and otherwise the story.
    near: &'a [u8],
    story: &'a [u8],
    version: u8,
    pub address: u32,
}

impl Memory {
    pub fn cursor(&self, address: u32) -> Cursor<'_> {
        Cursor {
            near: match (address as usize) < self.dynamic().len() {
                true => self.dynamic(),
                false => self.story(),
            },
            story: self.story(),
            version: self.version,
            address,
        }
    }
}

#[cold]
#[inline(never)]
fn beyond(story: &[u8], address: usize) -> Result<u8, Cause> {
    story.get(address).copied().ok_or(Cause::BadJump)
}

impl Cursor<'_> {
    #[inline(always)]
    pub fn byte(&mut self) -> Result<u8, Cause> {
        let address = self.address as usize;
        let byte = match self.near.get(address) {
            Some(&byte) => byte,
            None => beyond(self.story, address)?,
        };
        self.address += 1;
        Ok(byte)
    }

    #[inline(always)]
    fn word(&mut self) -> Result<u16, Cause> {
        Ok(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    /// Reads the start of a routine: how many locals it has, and their first values.
    pub fn routine_header(&mut self) -> Result<(u8, Locals), Cause> {
        let Ok(count @ ..=MAX_LOCALS) = self.byte() else {
            return Err(Cause::BadCall);
        };
        let mut locals = Locals::default();
        if self.version <= 4 {
            for local in &mut locals[1..=count.into()] {
                *local = self.word()?;
            }
        }
        Ok((count, locals))
    }

    #[inline(always)]
    pub fn instruction(&mut self) -> Result<Instruction, Cause> {
        let address = self.address;
        let (spec, mut types) = self.opcode()?;
        let (mut places, mut count) = ([Operand::Constant(0); MAX_OPERANDS], 0);
        for place in &mut places {
            if types >> 14 == 3 {
                break;
            }
            *place = match types >> 14 {
                0 => Operand::Constant(self.word()?),
                1 => Operand::Constant(self.byte()?.into()),
                _ => Operand::Variable(self.byte()?),
            };
            (types, count) = (types << 2, count + 1);
        }
        let trailer = self.address;
        let store = spec.stores().then(|| self.byte()).transpose()?;
        let branch = spec.branches().then(|| self.branch()).transpose()?;
        // Compilers give these a branch that leads nowhere when only the result is wanted.
        let is_idle = |branch: &Branch| {
            matches!(spec.opcode, Opcode::GetChild | Opcode::GetSibling)
                && branch.target == Target::Address(self.address)
        };
        let branch = branch.filter(|branch| !is_idle(branch));
        if spec.trailer == Trailer::Text {
            self.skip_text()?;
        }
        Ok(Instruction {
            address,
            spec,
            operands: Operands { places, count },
            trailer,
            store,
            branch,
            next: self.address,
        })
    }

    /// Whether the next instruction holds a string, which may take long to skip.
    pub fn is_at_text(&self) -> bool {
        let opcode = Self { ..*self }.opcode();
        opcode.is_ok_and(|(spec, _)| spec.trailer == Trailer::Text)
    }

    /// The opcode, and its operands' types at two bits each, from the top.
    #[inline(always)]
    fn opcode(&mut self) -> Result<(&'static Spec, u16), Cause> {
        let version = self.version;
        let find = |number| Spec::find(number, version);
        let first = u16::from(self.byte()?);
        let spec = match first {
            0x00..=0x7f => {
                let kind = |bit: u16| if first & bit == 0 { 1 } else { 2 };
                let types = kind(0x40) << 14 | kind(0x20) << 12 | 0x0fff;
                return Ok((find(first & 0x1f), types));
            }
            0x80..=0xaf => {
                let types = (first & 0x30) << 10 | 0x3fff;
                return Ok((find(FIRST_1OP + (first & 15)), types));
            }
            _ if first == EXTENDED.into() && version >= 5 => {
                find(FIRST_EXT + u16::from(self.byte()?))
            }
            0xb0..=0xbf => return Ok((find(FIRST_0OP + (first & 15)), 0xffff)),
            0xc0..=0xdf => find(first & 0x1f),
            _ => find(FIRST_VAR + (first & 0x1f)),
        };
        let first_four = self.byte()?;
        let last_four = if spec.is_wide() { self.byte()? } else { 0xff };
        Ok((spec, u16::from_be_bytes([first_four, last_four])))
    }

    #[inline(always)]
    pub fn branch(&mut self) -> Result<Branch, Cause> {
        let first = self.byte()?;
        let offset = match first & 0x40 {
            // Fourteen bits, signed.
            0 => i16::from_be_bytes([first, self.byte()?]) << 2 >> 2,
            _ => i16::from(first & 0x3f),
        };
        let target = match offset {
            0 | 1 => Target::Return(offset == 1),
            _ => Target::relative(self.address, offset),
        };
        Ok(Branch {
            when: first & 0x80 != 0,
            target,
        })
    }

    #[inline(always)]
    fn skip_text(&mut self) -> Result<(), Cause> {
        for _ in 0..MAX_WORDS {
            if self.word()? & 0x8000 != 0 {
                return Ok(());
            }
        }
        Err(Cause::EndlessText)
    }
}
