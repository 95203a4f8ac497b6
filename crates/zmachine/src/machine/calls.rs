//! Variables, branches, calls and returns without translated steps, using `pc` and the real stack.

use super::{Interrupted, Machine, Stage};
use crate::code::decode::Target;
use crate::memory::FIRST_GLOBAL;
use crate::stack::{Destination, Link};
use crate::{Cause, Request};

/// How deep timer and newline routines may interrupt one another.
pub const MAX_INTERRUPTS: usize = 16;

impl Machine {
    /// An empty stack gives 0. Published stories take from one, and Frotz lets them.
    #[inline]
    pub(super) fn pop(&mut self) -> u16 {
        self.stack.pop().unwrap_or(0)
    }

    /// Variable 0 pops.
    pub(super) fn read_variable(&mut self, variable: u8) -> Result<u16, Cause> {
        match variable {
            0 => Ok(self.pop()),
            1..FIRST_GLOBAL => Ok(self.memory.registers[usize::from(variable)]),
            _ => self.memory.global(variable),
        }
    }

    /// Variable 0 pushes.
    pub(super) fn write_variable(&mut self, variable: u8, value: u16) -> Result<(), Cause> {
        match variable {
            0 => self.stack.push(value)?,
            1..FIRST_GLOBAL => self.memory.registers[usize::from(variable)] = value,
            _ => {
                let address = self.memory.global_address(variable);
                self.memory.set_word(address.into(), value)?;
            }
        }
        Ok(())
    }

    /// Stores a result as the byte at `pc` says.
    pub(super) fn store(&mut self, value: u16) -> Result<(), Cause> {
        let variable = self.memory.cursor(self.pc).byte()?;
        self.pc += 1;
        self.write_variable(variable, value)
    }

    /// Branches on the outcome of a test, as the bytes at `pc` say.
    pub(super) fn branch(&mut self, outcome: bool) -> Result<(), Cause> {
        let mut cursor = self.memory.cursor(self.pc);
        let branch = cursor.branch()?;
        self.pc = cursor.address;
        if branch.when == outcome {
            self.go_to(branch.target)?;
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, target: Target) -> Result<(), Cause> {
        match target {
            Target::Return(value) => self.return_value(value.into())?,
            Target::Address(address) => self.pc = address,
        }
        Ok(())
    }

    /// Calls a routine with the first `link.argument_count` of `arguments`.
    pub(super) fn call(&mut self, packed: u16, link: Link, arguments: &[u16]) -> Result<(), Cause> {
        if packed == 0 {
            return self.resume_caller(link, 0);
        }
        let mut cursor = self.memory.cursor(self.memory.routine_address(packed));
        let header = cursor.routine_header().map(Some);
        let Some((local_count, mut locals)) = header.or_else(|cause| self.memory.fault(cause))?
        else {
            return self.resume_caller(link, 0);
        };
        let count = usize::from(link.argument_count);
        locals[1..=count].copy_from_slice(&arguments[..count]);
        self.pc = cursor.address;
        self.stack
            .enter(packed, local_count, &link, self.memory.locals())?;
        self.memory.set_locals(&locals);
        Ok(())
    }

    /// Returns from the running routine. Returning from the first one ends the story.
    pub(super) fn return_value(&mut self, value: u16) -> Result<(), Cause> {
        let Some(frame) = self.stack.leave() else {
            self.end = Some(Request::Quit);
            return Ok(());
        };
        self.memory.set_locals(&frame.caller_locals);
        self.resume_caller(frame.link, value)
    }

    fn resume_caller(&mut self, link: Link, value: u16) -> Result<(), Cause> {
        self.pc = link.return_address;
        match link.destination {
            Destination::Discard => Ok(()),
            Destination::Store(variable) => self.write_variable(variable, value),
            Destination::Interrupt => self.end_interrupt(value),
        }
    }

    /// Puts aside what is unfinished, and calls a timer or newline routine.
    pub(super) fn interrupt(&mut self, routine: u16) -> Result<(), Cause> {
        if self.end.is_some() {
            return Ok(());
        }
        if self.interrupted.len() >= MAX_INTERRUPTS {
            return Err(Cause::StackOverflow);
        }
        let (text, task) = (std::mem::take(&mut self.output.text), self.task.take());
        self.interrupted.push(Interrupted { text, task });
        let link = Link {
            return_address: self.pc,
            destination: Destination::Interrupt,
            ..Link::default()
        };
        self.call(routine, link, &[])
    }

    fn end_interrupt(&mut self, value: u16) -> Result<(), Cause> {
        let Some(Interrupted { text, task }) = self.interrupted.pop() else {
            return Ok(());
        };
        self.output.text.push_str(&text);
        match task {
            Some(task) if task.stage == Stage::TimedOut => self.after_timer(task, value != 0)?,
            _ => self.task = task,
        }
        Ok(())
    }

    /// The value of `catch`. As in saved games, it counts the routines that have been called.
    pub(super) fn depth(&self) -> u16 {
        self.stack.frames.len() as u16 - u16::from(self.version() != 6)
    }

    pub(super) fn throw(&mut self, value: u16, depth: u16) -> Result<(), Cause> {
        let unwind = self.depth().checked_sub(depth).ok_or(Cause::BadThrow)?;
        self.spend(unwind.into());
        for _ in 0..unwind {
            let destination = self.stack.leave().map(|frame| frame.link.destination);
            if destination == Some(Destination::Interrupt) {
                self.interrupted.pop();
            }
        }
        self.return_value(value)
    }
}
