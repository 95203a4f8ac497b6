//! Starts and ends the inner loop, and takes turns between its two forms.
//!
//! The loop keeps its place among the steps and not in `pc`. Once the budget is spent, it goes on to
//! the first step at which running can start again.

use super::position::{Callers, Position};
use super::steps::Exit;
use super::{Machine, Stage, Stop, Task};
use crate::Screen;
use crate::code::step::Rare;
use crate::code::{Routine, Routines};

impl Machine {
    /// Runs `routine` from the step `start`, and leaves `pc` at the place to go on from.
    pub(super) fn run_steps(
        &mut self,
        routines: &Routines,
        routine: &Routine,
        start: usize,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        let mut position = Position {
            steps: &routine.steps,
            next: start,
            fuel: self.fuel,
        };
        let mut callers = Callers::new(self, routines, routine);
        let exit = self.alternate(&mut position, &mut callers, screen);
        self.make_frames(&mut callers);
        self.fuel = position.fuel;
        let result = match exit {
            Ok(Exit::Moved | Exit::Switch) => Ok(()),
            Ok(Exit::Call(call)) => {
                let site = &callers.running().calls[usize::from(call.site)];
                let arguments = site
                    .arguments
                    .each_ref()
                    .map(|argument| self.value(argument));
                self.call(self.value(&call.routine), site.link, &arguments)
                    .map_err(Stop::from)
            }
            Ok(Exit::Return(value)) => self.return_value(value).map_err(Stop::from),
            Err(stop) => Err(stop),
        };
        if let Err(Stop::Fault(_)) = result {
            self.pc = callers.running().addresses[position.next];
        }
        result
    }

    /// Takes turns between the two forms of the loop. At least one step is run.
    fn alternate<'a>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        screen: &mut dyn Screen,
    ) -> Result<Exit<'a>, Stop> {
        loop {
            if position.fuel > 0 && self.memory.open_globals() {
                self.quick_loop(position, callers, screen);
                if position.fuel < 0 && self.stop_at(position, callers) {
                    return Ok(Exit::Moved);
                }
            }
            match self.step_loop::<false>(position, callers, screen)? {
                Exit::Switch if position.fuel < 0 && self.stop_at(position, callers) => {
                    return Ok(Exit::Moved);
                }
                Exit::Switch => {}
                exit => return Ok(exit),
            }
        }
    }

    /// Moves `pc` to `position`, if running can start again there.
    fn stop_at(&mut self, position: &Position, callers: &Callers) -> bool {
        let address = callers.running().entry_address(position.next);
        address.inspect(|&address| self.pc = address).is_some()
    }

    #[inline(never)]
    fn quick_loop<'a>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        screen: &mut dyn Screen,
    ) {
        let mut copy = *position;
        let exit = self.step_loop::<true>(&mut copy, callers, screen);
        *position = copy;
        debug_assert!(matches!(exit, Ok(Exit::Switch)));
    }

    #[inline(never)]
    pub(super) fn rare_step(&mut self, rare: &Rare, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.pc = rare.trailer;
        self.perform(self.task_for(rare), screen)
    }

    pub(super) fn task_for(&self, rare: &Rare) -> Task {
        let mut operands = [0; _];
        let given = rare.operands.iter().take(rare.count.into());
        for (operand, value) in operands.iter_mut().zip(given) {
            *operand = self.value(value);
        }
        Task {
            spec: rare.spec,
            operands,
            count: rare.count,
            stage: Stage::Fresh,
            line: None,
        }
    }
}
