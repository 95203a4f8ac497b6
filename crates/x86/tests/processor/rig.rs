//! A processor and a memory, ready to run a program.

use x86::{Cpu, Memory, Model, NoPorts, Stop, linear, service};

pub const CODE: u16 = 0x1000;
pub const DATA: u16 = 0x2000;
pub const STACK: u16 = 0x3000;
pub const STACK_TOP: u16 = 0x1000;
const HANDLERS: u16 = 0xF000;

pub const HLT: u8 = 0xF4;

pub struct Rig {
    pub cpu: Cpu,
    pub memory: Memory,
}

impl Rig {
    /// A 386, in which each vector leads to the service with its number and then an IRET.
    pub fn new(program: &[&[u8]]) -> Self {
        Self::with(Cpu::new(Model::I386), program)
    }

    pub fn with(cpu: Cpu, program: &[&[u8]]) -> Self {
        let mut memory = Memory::new();
        for vector in 0..=255 {
            let offset = u16::from(vector) * 4;
            memory.write_u32(offset.into(), u32::from(HANDLERS) << 16 | u32::from(offset));
            memory.write(linear(HANDLERS, offset), &service(vector));
            memory.write_u8(linear(HANDLERS, offset + 3), 0xCF);
        }
        let mut rig = Self { cpu, memory };
        rig.load(program);
        rig
    }

    /// Puts the instructions and a HLT at the start of the code segment, and goes there.
    pub fn load(&mut self, program: &[&[u8]]) {
        self.memory
            .write(linear(CODE, 0), &[&program.concat()[..], &[HLT]].concat());
        self.cpu.set_cs(CODE);
        self.cpu.set_ip(0);
        self.cpu.set_ds(DATA);
        self.cpu.set_es(DATA);
        self.cpu.set_ss(STACK);
        self.cpu.set_sp(STACK_TOP);
    }

    pub fn run_for(&mut self, budget: u64) -> Stop {
        self.cpu.run(&mut self.memory, &mut NoPorts, budget)
    }

    pub fn run(&mut self) -> Stop {
        self.run_for(10_000_000)
    }

    #[track_caller]
    pub fn finish(&mut self) -> &Cpu {
        assert_eq!(self.run(), Stop::Halted);
        &self.cpu
    }

    /// The offset to which the interrupt that has just been taken would return.
    pub fn return_offset(&self) -> u16 {
        self.memory.read_u16(linear(self.cpu.ss(), self.cpu.sp()))
    }

    pub fn set_data(&mut self, offset: u16, bytes: &[u8]) {
        self.memory.write(linear(DATA, offset), bytes);
    }

    pub fn data<const N: usize>(&self, offset: u16) -> [u8; N] {
        let mut bytes = [0; N];
        self.memory.read(linear(DATA, offset), &mut bytes);
        bytes
    }
}

/// How often a seeded test tries each thing. `X86_ROUNDS` replaces the quick default.
pub fn rounds(default: usize) -> usize {
    std::env::var("X86_ROUNDS").map_or(default, |text| {
        text.parse().expect("X86_ROUNDS is a number")
    })
}
