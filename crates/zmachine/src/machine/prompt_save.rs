//! Saving at a prompt, without the story's help.
//!
//! Quetzal can only describe a game that has just saved: it goes on by giving that instruction
//! its result. So this save has one more frame, of a routine that takes the result and returns at
//! once, to the `read` that was waiting. Any interpreter can restore that.

use super::{Machine, Task};
use crate::code::decode::{Instruction, Operand};
use crate::opcode::Opcode;
use crate::quetzal;
use crate::stack::{Link, Locals, MAX_LOCALS};

/// An opcode, a byte of types and four large operands.
const LONGEST_READ: u32 = 10;
/// The branch bytes that return if a `save` has worked.
const RETURNING_BRANCHES: [u8; 2] = [0xc0, 0xc1];
/// `rtrue` and `rfalse`.
const RETURNS: [u8; 2] = [0xb0, 0xb1];

impl Machine {
    /// A Quetzal file that comes back to the open `Request::Line`, with nothing printed.
    /// `None` at any other time, and inside a timer routine, which Quetzal cannot describe.
    /// The story will not print its `prompt` again, so the file keeps that for
    /// [`saved_prompt`](crate::saved_prompt).
    pub fn save_at_prompt(&self, prompt: &str) -> Option<Vec<u8>> {
        let task = self.task.as_ref().filter(|_| self.interrupted.is_empty())?;
        let read = self.read_instruction(task)?;
        let mut thread = self.thread();
        // The read will take its operands off the stack again.
        for (operand, value) in read.operands.iter().zip(task.operands).rev() {
            if *operand == Operand::Variable(0) {
                thread.stack.push(value).ok()?;
            }
        }
        let link = Link {
            return_address: read.address,
            ..Link::default()
        };
        thread
            .stack
            .enter(0, MAX_LOCALS, &link, thread.locals)
            .ok()?;
        (thread.pc, thread.locals) = (self.result_then_return()?, Locals::default());
        Some(quetzal::write(
            &self.story,
            self.memory.dynamic(),
            &thread,
            prompt,
        ))
    }

    /// The `read` that `task` came from. Only the address of its end has been kept.
    fn read_instruction(&self, task: &Task) -> Option<Instruction> {
        let agrees = |(operand, value): (&Operand, u16)| match *operand {
            Operand::Constant(constant) => constant == value,
            Operand::Variable(_) => true,
        };
        let starts = self.pc.saturating_sub(LONGEST_READ)..self.pc;
        let mut candidates = starts.filter_map(|at| self.memory.cursor(at).instruction().ok());
        candidates.find(|read| {
            [read.spec.opcode, task.spec.opcode] == [Opcode::Read; 2]
                && read.trailer == self.pc
                && read.operands.len() == task.count.into()
                && read.operands.iter().zip(task.operands).all(agrees)
        })
    }

    /// An address in static memory whose bytes, read as the end of a `save`, only return.
    fn result_then_return(&self) -> Option<u32> {
        let start = self.story.dynamic().len();
        let mut pairs = self.story.bytes[start..].windows(2);
        let found = pairs.position(|pair| match self.version() {
            ..=3 => RETURNING_BRANCHES.contains(&pair[0]),
            _ => pair[0] <= MAX_LOCALS && RETURNS.contains(&pair[1]),
        });
        u32::try_from(start + found?).ok()
    }
}
