//! Tables in memory, and the stacks that a version 6 story keeps there.

use super::{Machine, Task};
use crate::Cause;

/// Words, two bytes apart.
const DEFAULT_FORM: u16 = 0x82;

impl Machine {
    pub(super) fn copy_table(&mut self, first: u16, second: u16, size: i16) -> Result<(), Cause> {
        let [from, to, count] = [first, second, size.unsigned_abs()].map(usize::from);
        self.spend(count);
        if second == 0 {
            self.memory.set_bytes(from, &vec![0; count])
        } else if size >= 0 {
            self.memory.set_bytes(to, &self.memory.bytes(from, count)?)
        } else {
            // Forwards even over an overlap, with which stories fill a table.
            (0..count).try_for_each(|n| self.memory.set_byte(to + n, self.memory.byte(from + n)?))
        }
    }

    pub(super) fn scan_table(&mut self, task: &Task) -> Result<(), Cause> {
        let [wanted, mut address, length, ..] = task.operands;
        let form = task.optional(3).unwrap_or(DEFAULT_FORM);
        for _ in 0..length {
            self.spend(1);
            let value = match form & 0x80 {
                0 => self.memory.byte(address.into())?.into(),
                _ => self.memory.word(address.into())?,
            };
            if value == wanted {
                self.store(address)?;
                return self.branch(true);
            }
            address = address.wrapping_add(form & 0x7f);
        }
        self.store(0)?;
        self.branch(false)
    }

    /// A user stack's first word counts its free places, which are filled from the far end.
    pub(super) fn push_user_stack(&mut self, value: u16, stack: u16) -> Result<(), Cause> {
        let stack = usize::from(stack);
        let free = self.memory.word(stack)?;
        if free > 0 {
            self.memory.set_word(stack + 2 * usize::from(free), value)?;
            self.memory.set_word(stack, free - 1)?;
        }
        self.branch(free > 0)
    }

    pub(super) fn pull_user_stack(&mut self, stack: Option<u16>) -> Result<(), Cause> {
        let value = match stack {
            None => self.pop(),
            Some(stack) => {
                self.drop_from_stack(1, Some(stack))?;
                let free = usize::from(self.memory.word(stack.into())?);
                self.memory.word(usize::from(stack) + 2 * free)?
            }
        };
        self.store(value)
    }

    pub(super) fn drop_from_stack(&mut self, count: u16, stack: Option<u16>) -> Result<(), Cause> {
        let Some(stack) = stack.map(usize::from) else {
            self.spend(count.into());
            for _ in 0..count {
                self.pop();
            }
            return Ok(());
        };
        self.memory
            .set_word(stack, self.memory.word(stack)?.wrapping_add(count))
    }
}
