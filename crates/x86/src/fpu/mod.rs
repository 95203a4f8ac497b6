//! The x87, as a 387 has it: the register stack and the words that control it.
//!
//! An exception that is not masked raises interrupt 2 as soon as its instruction has run. The
//! first PCs were wired so, and later ones pass IRQ 13 on to the same vector.

mod arithmetic;
mod constants;
mod context;
mod convert;
mod environment;
mod memory_forms;
mod real;
mod register_forms;
mod series;
mod transcendental;

use std::cmp::Ordering;

use context::{C0, C1, C2, C3, Context, DENORMAL, EXCEPTIONS, INVALID, STACK_FAULT};
pub use memory_forms::memory_form;
use real::Real;
pub use register_forms::register_form;

use crate::memory::linear;
use crate::op::{Break, Flow, Op};

/// The summary bit and the busy bit, which say that an exception is not masked.
const ERROR: u32 = 0x8080;

/// The small fields are all 32 bits wide. The compiler would read narrower ones together with their
/// neighbours, and the host would stall whenever one of those had just been written.
#[derive(Clone, Debug)]
pub struct Fpu {
    /// By their physical numbers, and not by their places on the stack.
    registers: [Real; 8],
    /// One bit for each register that is not empty. The rest of its tag follows from its value.
    full: u32,
    top: u32,
    control: u32,
    /// The status word, without the top of the stack and without [`ERROR`].
    status: u32,
    last: Last,
}

/// What an exception's handler can learn about the last instruction that did arithmetic.
#[derive(Clone, Copy, Debug, Default)]
struct Last {
    address: u32,
    opcode: u32,
    operand: u32,
}

impl Fpu {
    pub fn new() -> Self {
        Self {
            registers: [Real::zero(false); 8],
            full: 0,
            top: 0,
            control: 0x37F,
            status: 0,
            last: Last::default(),
        }
    }

    fn initialise(&mut self) {
        *self = Self {
            registers: self.registers,
            ..Self::new()
        };
    }

    #[inline]
    fn in_error(&self) -> bool {
        self.status & !self.control & EXCEPTIONS != 0
    }

    /// Ends an instruction, and interrupts the program if that has brought about an error.
    #[inline]
    fn report(&self, was_in_error: bool) -> Flow {
        if self.in_error() && !was_in_error {
            Err(Break::CoprocessorError)
        } else {
            Ok(())
        }
    }

    fn status_word(&self) -> u32 {
        self.status | self.top << 11 | if self.in_error() { ERROR } else { 0 }
    }

    fn set_control_word(&mut self, word: u32) {
        self.control = word & 0x1F3F | 0x40;
    }

    /// Starts an instruction that is not one of the control instructions. Its immediate operand
    /// is the eleven bits of its opcode.
    #[inline]
    fn begin(&mut self, cs: u16, op: &Op) -> Context {
        self.last.address = linear(cs, op.start());
        self.last.opcode = op.immediate;
        Context::new(self.control)
    }

    /// Puts what an instruction raised in the status word, and says whether its result stands.
    #[inline]
    fn commit(&mut self, context: &Context) -> bool {
        // An instruction that stops at a denormal has not got as far as rounding.
        let raised = if context.unmasked() & DENORMAL != 0 {
            DENORMAL
        } else {
            context.raised
        };
        self.status = self.status & !C1 | raised;
        !context.abandoned()
    }

    fn set_codes(&mut self, codes: u32) {
        self.status = self.status & !(C0 | C1 | C2 | C3) | codes;
    }

    #[inline]
    fn physical(&self, place: u8) -> usize {
        (self.top as usize + usize::from(place)) & 7
    }

    #[inline]
    fn peek(&self, place: u8) -> Option<Real> {
        let number = self.physical(place);
        (self.full >> number & 1 != 0).then_some(self.registers[number])
    }

    #[inline]
    fn fetch(&self, context: &mut Context, place: u8) -> Option<Real> {
        let value = self.peek(place);
        if value.is_none() {
            context.raised |= INVALID | STACK_FAULT;
        }
        value
    }

    /// A register as an operand of arithmetic, which an empty one makes invalid.
    #[inline]
    fn operand(&self, context: &mut Context, place: u8) -> Real {
        self.fetch(context, place).unwrap_or(Real::UNSUPPORTED)
    }

    /// A register as something to move, bit for bit.
    #[inline]
    fn contents(&self, context: &mut Context, place: u8) -> Real {
        self.fetch(context, place).unwrap_or(Real::INDEFINITE)
    }

    #[inline]
    fn set(&mut self, place: u8, value: Real) {
        let number = self.physical(place);
        self.registers[number] = value;
        self.full |= 1 << number;
    }

    #[inline]
    fn free(&mut self, place: u8) {
        self.full &= !(1 << self.physical(place));
    }

    #[inline]
    fn pop(&mut self, count: u8) {
        for _ in 0..count {
            self.free(0);
            self.top = self.physical(1) as u32;
        }
    }

    #[inline]
    fn push(&mut self, value: Real) {
        self.top = self.physical(7) as u32;
        self.set(0, value);
    }

    /// Says whether a push would overflow the stack. That outranks all but an empty operand.
    #[inline]
    fn overflows(&self, context: &mut Context) -> bool {
        let overflows = self.peek(7).is_some();
        if overflows && context.raised & STACK_FAULT == 0 {
            context.raised = INVALID | STACK_FAULT | C1;
        }
        overflows
    }

    /// Ends an instruction that pushes its result.
    #[inline]
    fn load(&mut self, context: &mut Context, value: Real) {
        let value = if self.overflows(context) {
            Real::INDEFINITE
        } else {
            value
        };
        // A denormal is loaded even if its exception is not masked.
        if self.commit(context) || context.unmasked() == DENORMAL {
            self.push(value);
        }
    }

    /// Ends an instruction that puts its result in a register.
    #[inline]
    fn store(&mut self, context: &Context, place: u8, value: Real, pops: u8) {
        if self.commit(context) {
            self.set(place, value);
            self.pop(pops);
        }
    }

    /// Compares the top of the stack with `other`.
    fn compare(&mut self, context: &mut Context, other: Real, quiet: bool, pops: u8) {
        let top = self.operand(context, 0);
        self.set_codes(match context.compare(top, other, quiet) {
            Some(Ordering::Greater) => 0,
            Some(Ordering::Less) => C0,
            Some(Ordering::Equal) => C3,
            None => C0 | C2 | C3,
        });
        if self.commit(context) {
            self.pop(pops);
        }
    }

    /// One of the eight operations that the middle field of the ModR/M byte selects, between the
    /// top of the stack and `other`.
    #[inline(always)]
    fn operate(&mut self, context: &mut Context, kind: u8, other: Real, destination: u8, pops: u8) {
        if matches!(kind, 2 | 3) {
            return self.compare(context, other, false, pops + kind - 2);
        }
        let top = self.operand(context, 0);
        let result = match kind {
            0 => context.add(top, other, false),
            1 => context.multiply(top, other),
            4 => context.add(top, other, true),
            5 => context.add(other, top, true),
            6 => context.divide(top, other),
            _ => context.divide(other, top),
        };
        self.store(context, destination, result, pops);
    }
}
