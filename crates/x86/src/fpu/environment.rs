//! The coprocessor's state in memory, in the layout of real mode.

use super::memory_forms::{read_ten, write_ten};
use super::real::{Class, Real};
use super::{ERROR, Fpu, Last};
use crate::ram::Ram;

/// The environment is this many fields, each as wide as the instruction's operand size.
pub const FIELDS: usize = 7;
/// The bytes that the registers take after it.
pub const REGISTER_BYTES: usize = 80;

const EMPTY: u32 = 3;

impl Fpu {
    fn tag_word(&self) -> u32 {
        let tag = |number: usize| match self.registers[number].class() {
            _ if self.full >> number & 1 == 0 => EMPTY,
            Class::Normal => 0,
            Class::Zero => 1,
            _ => 2,
        };
        (0..8).map(|number| tag(number) << (2 * number)).sum()
    }

    pub(super) fn store_environment<const N: usize>(&self, ram: &mut Ram, address: u32) {
        // The upper half of a 32-bit field that holds only a word reads as ones.
        let word = |value: u32| 0xFFFF_0000 | value;
        let fields: [u32; FIELDS] = [
            word(self.control),
            word(self.status_word()),
            word(self.tag_word()),
            word(self.last.address),
            self.last.address >> 16 << 12 | self.last.opcode,
            word(self.last.operand),
            self.last.operand >> 16 << 12,
        ];
        for (index, field) in fields.into_iter().enumerate() {
            ram.write::<N>(address + (index * N) as u32, field);
        }
    }

    pub(super) fn load_environment<const N: usize>(&mut self, ram: &Ram, address: u32) {
        let [
            control,
            status,
            tags,
            code_low,
            code_high,
            operand_low,
            operand_high,
        ] = std::array::from_fn(|index| ram.read::<N>(address + (index * N) as u32));
        self.set_control_word(control);
        self.status = status & 0xFFFF & !(ERROR | 7 << 11);
        self.top = status >> 11 & 7;
        self.full = (0..8)
            .map(|number| u32::from(tags >> (2 * number) & 3 != EMPTY) << number)
            .sum();
        self.last = Last {
            address: code_high >> 12 << 16 | code_low & 0xFFFF,
            opcode: code_high & 0x7FF,
            operand: operand_high >> 12 << 16 | operand_low & 0xFFFF,
        };
    }

    pub(super) fn save<const N: usize>(&mut self, ram: &mut Ram, address: u32) {
        self.store_environment::<N>(ram, address);
        for place in 0..8 {
            write_ten(
                ram,
                register_address::<N>(address, place),
                self.registers[self.physical(place)].to_bits(),
            );
        }
        self.initialise();
    }

    pub(super) fn restore<const N: usize>(&mut self, ram: &Ram, address: u32) {
        self.load_environment::<N>(ram, address);
        for place in 0..8 {
            self.registers[self.physical(place)] =
                Real::from_bits(read_ten(ram, register_address::<N>(address, place)));
        }
    }
}

fn register_address<const N: usize>(start: u32, place: u8) -> u32 {
    start + (FIELDS * N) as u32 + 10 * u32::from(place)
}
