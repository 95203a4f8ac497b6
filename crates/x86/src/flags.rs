//! The flags, in the form that is cheapest for arithmetic to write.

use crate::cpu::Model;
use crate::operand::signed;

#[derive(Clone, Debug)]
pub struct Flags {
    /// The last result, sign-extended, from which three flags are worked out when they are wanted.
    /// ZF says that the low half is zero and SF is the top bit. PF is the parity of the low bytes
    /// of both halves together, which sign extension does not disturb. So the three can also be
    /// set independently.
    result: i64,
    /// AF is bit 4.
    half_carries: u8,
    pub carry: bool,
    pub overflow: bool,
    pub trap: bool,
    pub interrupt: bool,
    pub direction: bool,
    /// IOPL and NT, in place. They do nothing in real mode, but a 386 remembers them.
    system: u16,
}

impl Flags {
    pub fn new() -> Self {
        Self {
            result: 1,
            half_carries: 0,
            carry: false,
            overflow: false,
            trap: false,
            interrupt: false,
            direction: false,
            system: 0,
        }
    }

    #[inline(always)]
    pub fn zero(&self) -> bool {
        self.result as u32 == 0
    }

    #[inline(always)]
    pub fn sign(&self) -> bool {
        self.result < 0
    }

    #[inline(always)]
    pub fn parity(&self) -> bool {
        ((self.result ^ self.result >> 32) as u8)
            .count_ones()
            .is_multiple_of(2)
    }

    #[inline(always)]
    pub fn adjust(&self) -> bool {
        self.half_carries & 0x10 != 0
    }

    /// Sets SF, ZF and PF from a result of `N` bytes.
    #[inline(always)]
    pub fn set_result<const N: usize>(&mut self, result: u32) {
        self.result = signed::<N>(result).into();
    }

    /// Sets AF from bit 4 of the exclusive or of a sum and its operands.
    #[inline(always)]
    pub fn set_half_carries(&mut self, bits: u32) {
        self.half_carries = bits as u8;
    }

    #[inline(always)]
    pub fn set_adjust(&mut self, on: bool) {
        self.half_carries = u8::from(on) << 4;
    }

    pub fn set_zero(&mut self, on: bool) {
        self.set_apart(self.sign(), on, self.parity());
    }

    fn set_apart(&mut self, sign: bool, zero: bool, parity: bool) {
        self.result = i64::from(sign) << 63 | i64::from(!parity) << 32 | i64::from(!zero) << 8;
    }

    /// Whether the condition that the low four bits of a Jcc or SETcc opcode name is met.
    #[inline(always)]
    pub fn meet(&self, condition: u8) -> bool {
        let met = match condition >> 1 & 7 {
            0 => self.overflow,
            1 => self.carry,
            2 => self.zero(),
            3 => self.carry | self.zero(),
            4 => self.sign(),
            5 => self.parity(),
            6 => self.sign() != self.overflow,
            _ => self.zero() | (self.sign() != self.overflow),
        };
        met != (condition & 1 != 0)
    }

    pub fn word(&self) -> u16 {
        u16::from(self.carry)
            | 1 << 1
            | u16::from(self.parity()) << 2
            | u16::from(self.adjust()) << 4
            | u16::from(self.zero()) << 6
            | u16::from(self.sign()) << 7
            | u16::from(self.trap) << 8
            | u16::from(self.interrupt) << 9
            | u16::from(self.direction) << 10
            | u16::from(self.overflow) << 11
            | self.system
    }

    pub fn set_low_byte(&mut self, byte: u8) {
        let bit = |number: u8| byte >> number & 1 != 0;
        self.carry = bit(0);
        self.half_carries = byte;
        self.set_apart(bit(7), bit(6), bit(2));
    }

    pub fn set_word(&mut self, word: u16, model: Model) {
        let bit = |number: u8| word >> number & 1 != 0;
        self.set_low_byte(word as u8);
        self.trap = bit(8);
        self.interrupt = bit(9);
        self.direction = bit(10);
        self.overflow = bit(11);
        // Programs tell the two models apart by whether these bits can be set.
        self.system = match model {
            Model::I286 => 0,
            Model::I386 => word & 0x7000,
        };
    }
}
