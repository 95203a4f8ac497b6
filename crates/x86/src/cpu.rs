//! The processor's state.

use crate::exec::system::SystemRegisters;
use crate::flags::Flags;
use crate::fpu::Fpu;
use crate::memory::{Memory, linear};
use crate::registers::{CS, Registers};

/// Which processor a program finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    I286,
    I386,
}

/// A processor in real mode. A clone is cheap, and is a whole copy of the registers.
#[derive(Clone, Debug)]
pub struct Cpu {
    pub(crate) registers: Registers,
    /// In the order in which instructions number them, padded so that an index needs only a mask.
    pub(crate) segments: [u16; 8],
    pub(crate) ip: u16,
    pub(crate) flags: Flags,
    pub(crate) model: Model,
    pub(crate) system: SystemRegisters,
    pub(crate) fpu: Option<Fpu>,
    /// The last instruction holds interrupts off until the next one has run.
    pub(crate) shadow: bool,
    pub(crate) interrupt_waiting: bool,
    pub(crate) instructions: u64,
    /// The count of instructions at which a repeated string instruction must pause.
    pub(crate) deadline: u64,
}

impl Cpu {
    /// A processor with an x87, with every register zero and every flag clear. An x87 exception
    /// that the program has not masked raises interrupt 2 directly, with no IRQ 13 on the way.
    pub fn new(model: Model) -> Self {
        Self {
            fpu: Some(Fpu::new()),
            ..Self::without_fpu(model)
        }
    }

    /// The same, with the coprocessor's socket empty: its instructions do nothing.
    pub fn without_fpu(model: Model) -> Self {
        Self {
            registers: Registers::default(),
            segments: [0; 8],
            ip: 0,
            flags: Flags::new(),
            model,
            system: SystemRegisters::new(),
            fpu: None,
            shadow: false,
            interrupt_waiting: false,
            instructions: 0,
            deadline: 0,
        }
    }

    pub fn model(&self) -> Model {
        self.model
    }

    pub fn has_fpu(&self) -> bool {
        self.fpu.is_some()
    }

    /// How many instructions have run. Each round of a repeated string instruction counts as one.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    pub fn ip(&self) -> u16 {
        self.ip
    }

    pub fn set_ip(&mut self, ip: u16) {
        self.ip = ip;
    }

    /// The flags word, as PUSHF would store it.
    pub fn flags(&self) -> u16 {
        self.flags.word()
    }

    /// Loads the flags word, as POPF would.
    pub fn set_flags(&mut self, word: u16) {
        self.flags.set_word(word, self.model);
    }

    pub fn carry(&self) -> bool {
        self.flags.carry
    }

    pub fn set_carry(&mut self, on: bool) {
        self.flags.carry = on;
    }

    pub fn zero(&self) -> bool {
        self.flags.zero()
    }

    pub fn set_zero(&mut self, on: bool) {
        self.flags.set_zero(on);
    }

    pub fn interrupt_flag(&self) -> bool {
        self.flags.interrupt
    }

    pub fn set_interrupt_flag(&mut self, on: bool) {
        self.flags.interrupt = on;
    }

    /// Pushes a word for the machine. Unlike a program's push, this never faults.
    pub fn push(&mut self, memory: &mut Memory, value: u16) {
        self.set_sp(self.sp().wrapping_sub(2));
        memory.write_u16(linear(self.ss(), self.sp()), value);
    }

    /// Pops a word for the machine. Unlike a program's pop, this never faults.
    pub fn pop(&mut self, memory: &Memory) -> u16 {
        let value = memory.read_u16(linear(self.ss(), self.sp()));
        self.set_sp(self.sp().wrapping_add(2));
        value
    }

    /// Whether a hardware interrupt may be taken now: the interrupt flag is set, and the last
    /// instruction was neither the STI that set it nor a load of SS.
    pub fn accepts_interrupts(&self) -> bool {
        self.flags.interrupt && !self.shadow
    }

    /// Says whether the machine has an interrupt to deliver. For as long as it has, a run ends
    /// with [`Stop::Interruptible`](crate::Stop::Interruptible) as soon as the processor accepts
    /// interrupts, which may be before the first instruction.
    pub fn set_interrupt_waiting(&mut self, waiting: bool) {
        self.interrupt_waiting = waiting;
    }

    /// Takes an interrupt, whatever the interrupt flag says: pushes the flags, CS and IP, clears
    /// the interrupt and trap flags, and jumps through the vector.
    pub fn interrupt(&mut self, memory: &mut Memory, vector: u8) {
        for word in [self.flags(), self.cs(), self.ip] {
            self.push(memory, word);
        }
        let handler = memory.read_u32(self.system.vector_address(vector));
        self.segments[usize::from(CS)] = (handler >> 16) as u16;
        self.ip = handler as u16;
        self.flags.interrupt = false;
        self.flags.trap = false;
        self.shadow = false;
    }
}
