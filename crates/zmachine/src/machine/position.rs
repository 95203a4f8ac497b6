//! The inner loop's place in the translated code, and the calls that it has made on the way.
//!
//! Most routines return before anything looks at the stack. So the loop notes only what it needs
//! to go back to a caller, and makes the real frames when it ends or meets a rare instruction.

use super::Machine;
use crate::code::step::{Call, CallSite, Step};
use crate::code::{DEEPEST_COPY, Routine, Routines};
use crate::stack::{Frame, Locals, MAX_FRAMES};

/// So many calls can be without their frames.
const MOST_CALLERS: usize = 16;
const MOST_TRANSLATED_FRAMES: usize = MAX_FRAMES - DEEPEST_COPY;

/// Where the loop is.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// The running routine's.
    pub steps: &'a [Step],
    /// The index of the next step.
    pub next: usize,
    pub fuel: i64,
}

/// A routine that waits for a call to return.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Caller<'a> {
    locals: Locals,
    steps: &'a [Step],
    resume: u16,
    site: u16,
    result_register: u8,
    /// How many values were on the stack.
    base: u16,
    callee: &'a Routine,
}

/// The calls that have no frames yet, outermost first.
pub struct Callers<'a> {
    places: [Caller<'a>; MOST_CALLERS],
    count: usize,
    /// Near the stack's limit, not all of the places may be used.
    room: usize,
    /// The routine of the last frame.
    framed: &'a Routine,
    routines: &'a Routines,
}

impl<'a> Callers<'a> {
    pub fn new(machine: &Machine, routines: &'a Routines, framed: &'a Routine) -> Self {
        let empty = Caller {
            locals: Locals::default(),
            steps: &[],
            resume: 0,
            site: 0,
            result_register: 0,
            base: 0,
            callee: framed,
        };
        Self {
            places: [empty; _],
            count: 0,
            room: machine.room_for_callers(),
            framed,
            routines,
        }
    }

    /// The routine that runs when so many calls have been made.
    #[inline(always)]
    fn routine_at(&self, depth: usize) -> &'a Routine {
        let caller = self.places.get(depth.wrapping_sub(1));
        caller.map_or(self.framed, |caller| caller.callee)
    }

    #[inline(always)]
    pub fn running(&self) -> &'a Routine {
        self.routine_at(self.count)
    }

    #[inline(always)]
    fn last(&self) -> Option<&Caller<'a>> {
        self.places.get(self.count.wrapping_sub(1))
    }

    /// Where the call of this index was made.
    #[inline(always)]
    fn site(&self, index: usize) -> &'a CallSite {
        &self.routine_at(index).calls[usize::from(self.places[index].site)]
    }
}

impl Machine {
    /// Whether the running routine may use its translated steps. Near the stack's limit it may not,
    /// since the calls that are copied into them would not overflow it.
    pub(super) fn may_use_routines(&self) -> bool {
        self.stack.frames.len() <= MOST_TRANSLATED_FRAMES
    }

    fn room_for_callers(&self) -> usize {
        MOST_CALLERS.min(MOST_TRANSLATED_FRAMES.saturating_sub(self.stack.frames.len()))
    }

    /// Goes straight into a translated routine, and says whether that was possible.
    /// `IS_PLAIN` says that it is a [`Step::PlainCall`].
    #[inline(always)]
    pub(super) fn call_step<'a, const IS_PLAIN: bool>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        call: &Call,
    ) -> bool {
        let packed = match IS_PLAIN {
            true => call.routine.plus,
            false => self.value(&call.routine),
        };
        let Some(callee) = callers.routines.get(packed) else {
            if packed == 0 {
                self.set(call.result_register, 0);
                position.next += 1;
            }
            return packed == 0;
        };
        let depth = callers.count;
        if depth >= callers.room {
            std::hint::cold_path();
            return false;
        }
        let caller = &mut callers.places[depth % MOST_CALLERS];
        caller.locals = self.memory.locals();
        (caller.steps, caller.resume) = (position.steps, position.next as u16 + 1);
        caller.site = call.site;
        caller.result_register = call.result_register;
        caller.base = self.stack.values.len() as u16;
        caller.callee = callee;
        callers.count += 1;
        (position.steps, position.next) = (&callee.steps, 0);
        if IS_PLAIN && callee.locals.is_none() {
            let [a, b, c] = &call.arguments;
            let (a, b, c) = (self.value(a), self.value(b), self.value(c));
            self.memory.set_locals(&Locals::default());
            self.set(1, a);
            self.set(2, b);
            self.set(3, c);
        } else {
            std::hint::cold_path();
            self.pass_arguments(callers.site(depth), callee);
        }
        true
    }

    /// Sets up the callee's locals, for any call.
    #[inline(always)]
    fn pass_arguments(&mut self, site: &CallSite, callee: &Routine) {
        let mut locals = callee.locals.as_deref().copied().unwrap_or_default();
        let given = site.arguments.iter().take(site.link.argument_count.into());
        for (local, argument) in locals[1..].iter_mut().zip(given) {
            *local = self.value(argument);
        }
        self.memory.set_locals(&locals);
    }

    /// Goes straight back to a caller that has no frame, and says whether there was one.
    #[inline(always)]
    pub(super) fn return_to_caller<'a>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        value: u16,
    ) -> bool {
        let Some(caller) = callers.last() else {
            return false;
        };
        self.memory.set_locals(&caller.locals);
        self.set(caller.result_register, value);
        self.stack.values.truncate(caller.base.into());
        (position.steps, position.next) = (caller.steps, caller.resume.into());
        callers.count -= 1;
        true
    }

    /// Goes straight back to a translated caller, and says whether that was possible.
    pub(super) fn return_step<'a>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        value: u16,
    ) -> bool {
        if self.return_to_caller(position, callers, value) {
            return true;
        }
        let frame = (self.stack.frames.last())
            .filter(|frame| frame.link.resume != 0 && self.may_use_routines());
        let Some((frame, caller)) =
            frame.and_then(|it| Some((it, callers.routines.get(it.caller)?)))
        else {
            return false;
        };
        let link = frame.link;
        self.memory.set_locals(&frame.caller_locals);
        self.set(link.result_register, value);
        self.stack.drop_frame();
        callers.framed = caller;
        (position.steps, position.next) = (&caller.steps, link.resume.into());
        true
    }

    /// Gives each call its frame.
    pub(super) fn make_frames(&mut self, callers: &mut Callers) {
        for (index, caller) in callers.places[..callers.count].iter().enumerate() {
            self.stack.frames.push(Frame {
                caller_locals: caller.locals,
                link: callers.site(index).link,
                caller: std::mem::replace(&mut self.stack.routine, caller.callee.packed),
                base: caller.base,
                local_count: caller.callee.local_count,
            });
        }
        (callers.framed, callers.count) = (callers.running(), 0);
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
        match callers.count.checked_sub(1) {
            Some(last) => callers.site(last).link.argument_count.into(),
            None => self.stack.argument_count(),
        }
    }
}
