//! A decoded instruction, and how one leads to the next.

use crate::cpu::Cpu;
use crate::ram::Ram;

/// Runs an instruction, and then as many of the rest of its trace as follow from it.
pub type Handler = fn(&mut Cpu, &mut Ram, &Op, &[Op]) -> Exit;

/// What an instruction gives: an error is anything but going on to the next one.
pub type Flow<T = ()> = Result<T, Break>;

#[derive(Clone, Copy)]
pub struct Op {
    pub handler: Handler,
    pub displacement: u32,
    /// The immediate operand, or the target of a relative jump.
    pub immediate: u32,
    /// The offset of the following instruction.
    pub next: u16,
    pub length: u8,
    /// The register that the opcode or the middle field of the ModR/M byte names.
    pub register: u8,
    /// The base of the address, or else the register that the last field of ModR/M names.
    pub base: u8,
    pub index: u8,
    pub segment: u8,
    pub addressing: Addressing,
}

/// The width of an address and, if it is 32 bits, the factor of its index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    Narrow = 0,
    Wide = 1,
    WideBy2 = 2,
    WideBy4 = 4,
    WideBy8 = 8,
}

impl Op {
    /// The offset of the instruction's first prefix.
    pub fn start(&self) -> u16 {
        self.next.wrapping_sub(self.length.into())
    }
}

/// Why a trace was left. It is as wide as an operand so that a [`Flow`] of one stays in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Break {
    /// IP says where to go on, and there is nothing else to do.
    Jump,
    /// IP says where to go on, and the trap or the interrupt flag may have been set.
    NewFlags,
    /// STI has set the interrupt flag.
    InterruptsEnabled,
    StackSegmentLoaded,
    /// A software interrupt, whose vector is the immediate operand.
    Interrupt,
    /// The instruction needs the ports, which handlers do not have.
    Port,
    Halt,
    Service,
    ProtectedMode,
    /// The instruction has run, and has raised an x87 exception that is not masked.
    CoprocessorError,
    DivideError,
    OutOfBounds,
    InvalidOpcode,
    NoCoprocessor,
    /// An access ran past the end of the stack segment.
    StackOverrun,
    /// An access or an instruction ran past the end of any other segment, or was too long.
    Overrun,
}

pub struct Exit {
    pub cause: Break,
    /// How many instructions of the trace were not reached.
    pub unreached: usize,
}

/// Ends every handler. An optimised build turns the call into a jump, so each kind of instruction
/// has a branch of its own for the host to predict.
#[inline(always)]
pub fn proceed(
    flow: Flow,
    writes: bool,
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
    rest: &[Op],
) -> Exit {
    let unreached = rest.len();
    if let Err(cause) = flow {
        return Exit { cause, unreached };
    }
    match rest.split_first() {
        Some((next, rest)) if !(writes && ram.code_changed()) => {
            (next.handler)(cpu, ram, next, rest)
        }
        _ => {
            cpu.ip = op.next;
            Exit {
                cause: Break::Jump,
                unreached,
            }
        }
    }
}

/// Makes a [`Handler`] of a function. If it is known not to write to memory, saying so spares the
/// test for whether it has changed the code that follows.
macro_rules! handler {
    ($function:expr) => {
        handler!($function, writes: true)
    };
    ($function:expr, writes: $writes:expr) => {
        (|cpu, ram, op, rest| {
            let flow = $function(cpu, ram, op);
            $crate::op::proceed(flow, $writes, cpu, ram, op, rest)
        }) as $crate::op::Handler
    };
}
pub(crate) use handler;

/// Makes a [`Handler`] that leaves all the work to the loop that runs traces.
macro_rules! leave {
    ($cause:ident) => {
        (|_, _, _, rest| $crate::op::Exit {
            cause: $crate::op::Break::$cause,
            unreached: rest.len(),
        }) as $crate::op::Handler
    };
}
pub(crate) use leave;
