//! The call stack. It grows on demand, up to a limit.

use crate::Cause;

pub const MAX_LOCALS: u8 = 15;
pub const MAX_FRAMES: usize = 4096;
pub const MAX_VALUES: usize = 61_440;

/// A routine's locals, by variable number. The first is always 0.
pub type Locals = [u16; 16];

/// What becomes of a routine's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Discard,
    Store(u8),
    /// It is a timer or newline routine, which returns into the middle of an instruction.
    Interrupt,
}

/// How a routine was called.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    pub return_address: u32,
    pub destination: Destination,
    pub argument_count: u8,
    /// The register that takes the result, when a return goes straight to `resume`.
    pub result_register: u8,
    /// The caller's step at which to go on, or 0 if the return has to use `return_address`.
    pub resume: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// The running routine's own locals are in the registers.
    pub caller_locals: Locals,
    pub link: Link,
    /// The caller's packed address, or 0 if that is not known.
    pub caller: u16,
    /// How many of the stack's values belong to earlier frames.
    pub base: u16,
    pub local_count: u8,
}

#[derive(Clone, Debug)]
pub struct Stack {
    /// Never empty: the first stands for the code in which the story starts.
    pub frames: Vec<Frame>,
    pub values: Vec<u16>,
    /// The running routine's packed address, or 0 if that is not known.
    pub routine: u16,
}

impl Stack {
    pub fn new() -> Self {
        Self {
            frames: vec![Frame::default()],
            values: Vec::new(),
            routine: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, value: u16) -> Result<(), Cause> {
        if self.values.len() >= MAX_VALUES {
            return Err(Cause::StackOverflow);
        }
        self.values.push(value);
        Ok(())
    }

    /// Whether a value can be pushed without growing the stack.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.values.len() < self.values.capacity() && self.values.len() < MAX_VALUES
    }

    /// Takes a value, if the running routine has one.
    #[inline]
    pub fn pop(&mut self) -> Option<u16> {
        let has_one = self.values.len() > self.frames.last()?.base.into();
        self.values.pop_if(|_| has_one)
    }

    #[inline]
    pub fn argument_count(&self) -> u16 {
        let frame = self.frames.last();
        frame.map_or(0, |frame| frame.link.argument_count.into())
    }

    #[inline]
    pub fn enter(
        &mut self,
        routine: u16,
        local_count: u8,
        link: &Link,
        caller_locals: Locals,
    ) -> Result<(), Cause> {
        if self.frames.len() >= MAX_FRAMES {
            return Err(Cause::StackOverflow);
        }
        self.frames.push(Frame {
            caller_locals,
            link: *link,
            caller: std::mem::replace(&mut self.routine, routine),
            base: self.values.len() as u16,
            local_count,
        });
        Ok(())
    }

    /// Drops the running routine's frame, unless it is the first.
    #[inline]
    pub fn leave(&mut self) -> Option<Frame> {
        let frame = *self.frames.get(1..)?.last()?;
        self.drop_frame();
        Some(frame)
    }

    /// The same, for a frame that is known not to be the first.
    #[inline]
    pub fn drop_frame(&mut self) {
        if let [earlier @ .., frame] = &self.frames[..] {
            self.values.truncate(frame.base.into());
            self.routine = frame.caller;
            self.frames.truncate(earlier.len());
        }
    }
}

/// All of a game's state but its memory.
#[derive(Clone, Debug)]
pub struct Thread {
    pub pc: u32,
    pub stack: Stack,
    pub locals: Locals,
}
