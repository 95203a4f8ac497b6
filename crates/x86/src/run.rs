//! The loop that runs traces, and deals with whatever ends them.

use crate::cpu::{Cpu, Model};
use crate::exec::port;
use crate::memory::Memory;
use crate::op::{Break, Op};
use crate::ports::Ports;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The whole budget has been run.
    BudgetSpent,
    /// The program ran HLT. IP is past it, so the machine waits for an interrupt before it runs on.
    Halted,
    /// The program reached the bytes of [`service`](crate::service). IP is past them.
    Service(u8),
    /// The machine said that an interrupt is waiting, and the processor now accepts it.
    Interruptible,
    /// [`Ports::wants_stop`] said so. The access is complete.
    Port,
    /// The instruction at CS:IP would enter protected mode. It has not been run.
    ProtectedMode,
    /// An interrupt or an exception had no room on the stack, which shuts a real processor down.
    Fault,
}

const SINGLE_STEP: u8 = 1;
const NON_MASKABLE: u8 = 2;

impl Cpu {
    /// Runs at most `budget` instructions, as [`instructions`](Self::instructions) counts them.
    /// Exceptions go through the vector table, and do not end the run.
    pub fn run(&mut self, memory: &mut Memory, ports: &mut impl Ports, budget: u64) -> Stop {
        self.run_with(memory, ports, budget)
    }

    /// This is not generic so that it is compiled here, with this crate's level of optimisation.
    fn run_with(&mut self, memory: &mut Memory, ports: &mut dyn Ports, budget: u64) -> Stop {
        memory.cache.decode_for(self.model);
        let end = self.instructions.saturating_add(budget);
        loop {
            if self.interrupt_waiting && self.accepts_interrupts() {
                return Stop::Interruptible;
            }
            if self.instructions >= end {
                return Stop::BudgetSpent;
            }
            let stepping = self.flags.trap;
            let one_only = stepping || (self.shadow && self.interrupt_waiting);
            self.deadline = if one_only { self.instructions + 1 } else { end };
            self.shadow = false;
            let (cause, op) = self.run_traces(memory);
            if let Err(stop) = self.finish(memory, ports, cause, &op, stepping) {
                return stop;
            }
        }
    }

    /// Runs until the deadline or an instruction that needs more than a jump, and gives the last
    /// instruction that was reached.
    #[inline(never)]
    fn run_traces(&mut self, memory: &mut Memory) -> (Break, Op) {
        let Memory { ram, cache } = memory;
        loop {
            let mut trace = cache.trace(ram, self.cs(), self.ip);
            let allowed = self.deadline - self.instructions;
            if allowed < trace.len() as u64 {
                std::hint::cold_path();
                trace = &trace[..allowed as usize];
            }
            let exit = (trace[0].handler)(self, ram, &trace[0], &trace[1..]);
            let reached = trace.len() - exit.unreached;
            self.instructions += reached as u64;
            if exit.cause != Break::Jump || self.instructions >= self.deadline {
                return (exit.cause, trace[reached - 1]);
            }
        }
    }

    /// Does what is left of the instruction that broke out of its trace.
    fn finish(
        &mut self,
        memory: &mut Memory,
        ports: &mut dyn Ports,
        cause: Break,
        op: &Op,
        stepping: bool,
    ) -> Result<(), Stop> {
        if !matches!(cause, Break::Jump | Break::NewFlags) {
            self.ip = op.next;
        }
        match cause {
            Break::Jump | Break::NewFlags => self.trap(memory, stepping),
            Break::InterruptsEnabled => {
                self.shadow = true;
                self.trap(memory, stepping)
            }
            // The trap waits too, as it would otherwise push onto half of a new stack pointer.
            Break::StackSegmentLoaded => {
                self.shadow = true;
                Ok(())
            }
            Break::Interrupt => self.deliver(memory, op.immediate as u8),
            Break::CoprocessorError => self.deliver(memory, NON_MASKABLE),
            Break::Port => {
                match port::transfer(self, &mut memory.ram, ports, op) {
                    Ok(()) => self.trap(memory, stepping)?,
                    Err(cause) => self.finish(memory, ports, cause, op, stepping)?,
                }
                if ports.wants_stop() {
                    Err(Stop::Port)
                } else {
                    Ok(())
                }
            }
            Break::Halt => Err(Stop::Halted),
            Break::Service => Err(Stop::Service(op.immediate as u8)),
            Break::ProtectedMode => {
                self.ip = op.start();
                Err(Stop::ProtectedMode)
            }
            Break::DivideError => self.fault(memory, op, 0),
            Break::OutOfBounds => self.fault(memory, op, 5),
            Break::InvalidOpcode => self.fault(memory, op, 6),
            Break::NoCoprocessor => self.fault(memory, op, 7),
            Break::StackOverrun if self.model == Model::I386 => self.fault(memory, op, 12),
            Break::StackOverrun | Break::Overrun => self.fault(memory, op, 13),
        }
    }

    fn trap(&mut self, memory: &mut Memory, stepping: bool) -> Result<(), Stop> {
        if stepping {
            self.deliver(memory, SINGLE_STEP)
        } else {
            Ok(())
        }
    }

    /// A fault's handler returns to the instruction itself.
    fn fault(&mut self, memory: &mut Memory, op: &Op, vector: u8) -> Result<(), Stop> {
        self.ip = op.start();
        self.deliver(memory, vector)
    }

    fn deliver(&mut self, memory: &mut Memory, vector: u8) -> Result<(), Stop> {
        // One of the three words would straddle the end of the segment.
        if matches!(self.sp(), 1 | 3 | 5) {
            return Err(Stop::Fault);
        }
        self.interrupt(memory, vector);
        Ok(())
    }
}
