//! The inner loop's place in the translated code, and the calls that it has made on the way.
//!
//! Most routines return before anything looks at the stack. So the loop notes only what it needs
//! to go back to a caller, and makes the real frames when it ends or meets a rare instruction.

use super::Machine;
use crate::code::step::{Call, CallSite, Step};
use crate::code::{Routine, Routines};
use crate::stack::{Frame, Locals, MAX_FRAMES};

/// So many calls can be without their frames.
const MOST_CALLERS: usize = 16;

/// Where the loop is.
pub struct Position<'a> {
    pub routine: &'a Routine,
    /// The routine's own, kept at hand.
    pub steps: &'a [Step],
    /// The index of the next step.
    pub next: usize,
    pub fuel: i64,
}

impl<'a> Position<'a> {
    #[inline(always)]
    fn go(&mut self, routine: &'a Routine, index: u16) {
        (self.routine, self.steps, self.next) = (routine, &routine.steps, index.into());
    }
}

/// A routine that waits for a call to return.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Caller<'a> {
    locals: Locals,
    routine: &'a Routine,
    steps: &'a [Step],
    resume: u16,
    site: u16,
    result_register: u8,
    /// How many values were on the stack.
    base: u16,
}

impl Caller<'_> {
    fn site(&self) -> &CallSite {
        &self.routine.calls[usize::from(self.site)]
    }
}

/// The calls that have no frames yet, outermost first.
pub struct Callers<'a> {
    places: [Caller<'a>; MOST_CALLERS],
    count: usize,
    /// Near the stack's limit, not all of the places may be used.
    room: usize,
}

impl<'a> Callers<'a> {
    /// `routine` only fills the empty places.
    pub fn new(machine: &Machine, routine: &'a Routine) -> Self {
        let empty = Caller {
            locals: Locals::default(),
            routine,
            steps: &[],
            resume: 0,
            site: 0,
            result_register: 0,
            base: 0,
        };
        Self {
            places: [empty; _],
            count: 0,
            room: machine.room_for_callers(),
        }
    }

    #[inline(always)]
    fn last(&self) -> Option<&Caller<'a>> {
        self.places.get(self.count.wrapping_sub(1))
    }
}

impl Machine {
    fn room_for_callers(&self) -> usize {
        MOST_CALLERS.min(MAX_FRAMES.saturating_sub(self.stack.frames.len()))
    }

    /// Goes straight into a translated routine, and says whether that was possible.
    /// `IS_PLAIN` says that it is a [`Step::PlainCall`].
    #[inline(always)]
    pub(super) fn call_step<'a, const IS_PLAIN: bool>(
        &mut self,
        routines: &'a Routines,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        call: &Call,
    ) -> bool {
        let packed = match IS_PLAIN {
            true => call.routine.plus,
            false => self.value(call.routine),
        };
        let Some(callee) = routines
            .get(packed)
            .filter(|_| callers.count < callers.room)
        else {
            std::hint::cold_path();
            if packed == 0 {
                self.set(call.result_register, 0);
            }
            return packed == 0;
        };
        let caller = &mut callers.places[callers.count % MOST_CALLERS];
        *caller = Caller {
            locals: self.memory.locals(),
            routine: position.routine,
            steps: position.steps,
            resume: position.next as u16,
            site: call.site,
            result_register: call.result_register,
            base: self.stack.values.len() as u16,
        };
        callers.count += 1;
        if (IS_PLAIN || caller.site().is_short()) && callee.locals.is_none() {
            let arguments = call.arguments.map(|argument| self.value(argument));
            self.memory.set_locals(&Locals::default());
            for (local, value) in (1..).zip(arguments) {
                self.set(local, value);
            }
        } else {
            self.pass_arguments(caller.site(), callee);
        }
        position.go(callee, 0);
        true
    }

    /// Sets up the callee's locals, for any call.
    #[inline(never)]
    fn pass_arguments(&mut self, site: &CallSite, callee: &Routine) {
        let values = site.arguments.map(|argument| self.value(argument));
        let count = match &callee.locals {
            Some(locals) => {
                self.memory.set_locals(locals);
                site.link.argument_count.into()
            }
            // The arguments that the story left out are 0 too.
            None => {
                self.memory.set_locals(&Locals::default());
                values.len()
            }
        };
        for (local, value) in (1..).zip(values).take(count) {
            self.set(local, value);
        }
    }

    /// Goes straight back to a translated caller, and says whether that was possible.
    #[inline(always)]
    pub(super) fn return_step<'a>(
        &mut self,
        routines: &'a Routines,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        value: u16,
    ) -> bool {
        let Some(caller) = callers.last() else {
            std::hint::cold_path();
            let back = self.return_from_frame(routines, value);
            return back.map(|(to, resume)| position.go(to, resume)).is_some();
        };
        self.memory.set_locals(&caller.locals);
        self.set(caller.result_register, value);
        self.stack.values.truncate(caller.base.into());
        (position.routine, position.steps) = (caller.routine, caller.steps);
        position.next = caller.resume.into();
        callers.count -= 1;
        true
    }

    /// Drops a real frame, if it leads to a translated step. Returns that step.
    #[inline(never)]
    fn return_from_frame<'a>(
        &mut self,
        routines: &'a Routines,
        value: u16,
    ) -> Option<(&'a Routine, u16)> {
        let frame = (self.stack.frames.last()).filter(|frame| frame.link.resume != 0)?;
        let (caller, link) = (routines.get(frame.caller)?, frame.link);
        self.memory.set_locals(&frame.caller_locals);
        self.set(link.result_register, value);
        self.stack.drop_frame();
        Some((caller, link.resume))
    }

    /// Gives each call its frame. The last of them is to `running`.
    #[inline(never)]
    pub(super) fn make_frames(&mut self, callers: &mut Callers, running: &Routine) {
        let waiting = &callers.places[..std::mem::take(&mut callers.count)];
        for (index, caller) in waiting.iter().enumerate() {
            let callee = waiting.get(index + 1).map_or(running, |next| next.routine);
            self.stack.frames.push(Frame {
                caller_locals: caller.locals,
                link: caller.site().link,
                caller: std::mem::replace(&mut self.stack.routine, callee.packed),
                base: caller.base,
                local_count: callee.local_count,
            });
        }
        callers.room = self.room_for_callers();
    }

    /// As [`Self::pop`], whether the running routine has a frame or not.
    #[inline(always)]
    pub(super) fn pop_step(&mut self, callers: &Callers) -> u16 {
        let Some(caller) = callers.last() else {
            return self.pop();
        };
        let has_one = self.stack.values.len() > caller.base.into();
        self.stack.values.pop_if(|_| has_one).unwrap_or(0)
    }

    /// How many arguments the running routine was given.
    #[inline(always)]
    pub(super) fn argument_count(&self, callers: &Callers) -> u16 {
        match callers.last() {
            Some(caller) => caller.site().link.argument_count.into(),
            None => self.stack.argument_count(),
        }
    }
}
