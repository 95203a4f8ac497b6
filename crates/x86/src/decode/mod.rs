//! Turns bytes into [`Op`]s: prefixes, the ModR/M byte and immediate operands.

/// Repeats an expression for each value that a constant may have, and picks one at run time. That
/// is how a field of an instruction selects an instance of a generic function. The last value
/// also stands for all that are not listed.
macro_rules! pick {
    ($name:ident: $type:ty = $value:expr, [$($case:expr),+; $last:expr], $body:expr) => {
        match $value {
            $(value if value == $case => {
                const $name: $type = $case;
                $body
            })+
            _ => {
                const $name: $type = $last;
                $body
            }
        }
    };
}

/// Picks by the width of an operand that may be a byte.
macro_rules! any_width {
    ($name:ident = $width:expr, $body:expr) => {
        pick!($name: usize = $width, [1, 2; 4], $body)
    };
}

/// Picks by the operand size.
macro_rules! full_width {
    ($name:ident = $width:expr, $body:expr) => {
        pick!($name: usize = $width, [2; 4], $body)
    };
}

/// Picks by whether the ModR/M operand is in memory.
macro_rules! place {
    ($name:ident = $in_memory:expr, $body:expr) => {
        if $in_memory {
            type $name = $crate::operand::Mem;
            $body
        } else {
            type $name = $crate::operand::Rm;
            $body
        }
    };
}

mod families;
mod one_byte;
mod two_byte;

use crate::cpu::Model;
use crate::memory::linear;
use crate::op::{Addressing, Handler, Op, leave};
use crate::operand::signed;
use crate::ram::Ram;
use crate::registers::{BP, BX, DI, DS, NONE, SI, SP, SS};

/// The most bytes that a decoded instruction can claim, even a faulty one.
pub const LONGEST_INSTRUCTION: u8 = 32;

/// After 0F, this is an instruction on no processor, and no other system's escape.
const SERVICE: u8 = 0x7A;

/// The bytes that end a run with [`Stop::Service`](crate::Stop::Service) and this number.
pub const fn service(number: u8) -> [u8; 3] {
    [0x0F, SERVICE, number]
}

/// Where an instruction may stand in a trace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Within,
    /// A conditional jump.
    Fork,
    /// What follows it may well not be code.
    Last,
    Alone,
}

/// Decodes the instruction at `cs:ip`. A faulty one decodes to something that raises its fault.
pub fn instruction(ram: &Ram, model: Model, cs: u16, ip: u16) -> (Op, Role) {
    let op = Op {
        handler: leave!(InvalidOpcode),
        displacement: 0,
        immediate: 0,
        next: 0,
        length: 0,
        register: 0,
        base: NONE,
        index: NONE,
        segment: DS,
        addressing: Addressing::Narrow,
    };
    let mut decoder = Decoder {
        ram,
        model,
        cs,
        ip,
        op,
        role: Role::Within,
        width: 2,
        segment: None,
        repeat: None,
    };
    let handler = decoder
        .prefixes()
        .and_then(|opcode| decoder.one_byte(opcode));
    let too_long = decoder.op.length > decoder.longest()
        || u32::from(ip) + u32::from(decoder.op.length) > 0x1_0000;
    decoder.op.handler = match handler {
        _ if too_long => decoder.last(leave!(Overrun)),
        Some(handler) => handler,
        None => decoder.last(leave!(InvalidOpcode)),
    };
    decoder.op.next = decoder.position();
    decoder.op.segment = decoder.segment.unwrap_or(decoder.op.segment);
    (decoder.op, decoder.role)
}

struct Decoder<'a> {
    ram: &'a Ram,
    model: Model,
    cs: u16,
    ip: u16,
    /// The instruction so far. Its length is the number of bytes read.
    op: Op,
    role: Role,
    /// The operand size in bytes.
    width: usize,
    segment: Option<u8>,
    repeat: Option<u8>,
}

impl Decoder<'_> {
    fn longest(&self) -> u8 {
        match self.model {
            Model::I286 => 10,
            Model::I386 => 15,
        }
    }

    fn position(&self) -> u16 {
        self.ip.wrapping_add(self.op.length.into())
    }

    fn byte(&mut self) -> u8 {
        let byte = self.ram.read::<1>(linear(self.cs, self.position()));
        self.op.length += 1;
        byte as u8
    }

    fn number(&mut self, width: usize) -> u32 {
        (0..width)
            .map(|index| u32::from(self.byte()) << (8 * index))
            .sum()
    }

    fn signed_byte(&mut self) -> u32 {
        signed::<1>(self.byte().into()) as u32
    }

    fn immediate(&mut self, width: usize) {
        self.op.immediate = self.number(width);
    }

    /// Reads a jump's distance, and leaves its target as the immediate operand.
    fn relative(&mut self, width: usize) {
        let distance = if width == 1 {
            self.signed_byte()
        } else {
            self.number(width)
        };
        let target = distance.wrapping_add(self.position().into());
        self.op.immediate = if self.width == 2 {
            target & 0xFFFF
        } else {
            target
        };
    }

    /// The width that the lowest bit of most opcodes selects.
    fn width_of(&self, opcode: u8) -> usize {
        if opcode & 1 == 0 { 1 } else { self.width }
    }

    fn last(&mut self, handler: Handler) -> Handler {
        self.role = Role::Last;
        handler
    }

    /// Reads the prefixes and gives the byte after them, unless there are too many.
    fn prefixes(&mut self) -> Option<u8> {
        let is_386 = self.model == Model::I386;
        while self.op.length <= self.longest() {
            match self.byte() {
                prefix @ (0x26 | 0x2E | 0x36 | 0x3E) => self.segment = Some(prefix >> 3 & 3),
                prefix @ (0x64 | 0x65) if is_386 => self.segment = Some(prefix & 7),
                0x66 if is_386 => self.width = 4,
                0x67 if is_386 => self.op.addressing = Addressing::Wide,
                // LOCK means nothing to a lone processor.
                0xF0 => {}
                prefix @ (0xF2 | 0xF3) => self.repeat = Some(prefix),
                opcode => return Some(opcode),
            }
        }
        None
    }

    /// Reads the ModR/M byte and what belongs to it, and says whether it names memory.
    fn modrm(&mut self) -> bool {
        let byte = self.byte();
        self.operands(byte)
    }

    /// The same, for an instruction that is invalid unless its operand is in memory.
    fn memory_operand(&mut self) -> Option<()> {
        self.modrm().then_some(())
    }

    fn operands(&mut self, modrm: u8) -> bool {
        let (mode, last) = (modrm >> 6, modrm & 7);
        self.op.register = modrm >> 3 & 7;
        if mode == 3 {
            self.op.base = last;
            return false;
        }
        let direct = match self.op.addressing {
            Addressing::Narrow => self.narrow_registers(last),
            _ => self.wide_registers(last),
        };
        match mode {
            0 if direct => self.direct_address(),
            0 => {}
            1 => self.op.displacement = self.signed_byte(),
            _ => self.op.displacement = self.number(self.address_width()),
        }
        if matches!(self.op.base, BP | SP) {
            self.op.segment = SS;
        }
        true
    }

    /// Sets the base and the index, and says whether mode 0 would replace the base with a number.
    fn narrow_registers(&mut self, field: u8) -> bool {
        self.op.base = [BX, BX, BP, BP, SI, DI, BP, BX][usize::from(field)];
        self.op.index = [SI, DI, SI, DI, NONE, NONE, NONE, NONE][usize::from(field)];
        field == 6
    }

    /// The same for a 32-bit address.
    fn wide_registers(&mut self, field: u8) -> bool {
        use Addressing::{Wide, WideBy2, WideBy4, WideBy8};
        self.op.base = field;
        if field == SP {
            let sib = self.byte();
            let index = sib >> 3 & 7;
            self.op.base = sib & 7;
            self.op.index = if index == SP { NONE } else { index };
            self.op.addressing = [Wide, WideBy2, WideBy4, WideBy8][usize::from(sib >> 6)];
        }
        self.op.base == BP
    }

    fn address_width(&self) -> usize {
        if self.op.addressing == Addressing::Narrow {
            2
        } else {
            4
        }
    }

    fn direct_address(&mut self) {
        self.op.base = NONE;
        self.op.displacement = self.number(self.address_width());
    }
}
