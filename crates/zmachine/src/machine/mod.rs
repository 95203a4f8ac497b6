//! One player's machine, and the loop that decides what it does next.
//!
//! Common instructions run as translated steps (`steps`). The rest are performed one at a time
//! (`rare` and its neighbours). One of those that has to wait, for the screen or the player, is
//! kept as a [`Task`] and performed again later, so nothing is ever waiting on the host's stack.

mod arithmetic;
mod calls;
mod capture;
mod files;
mod input;
mod output;
mod position;
mod print;
mod prompt_save;
mod rare;
mod repeat;
mod run;
mod scan;
mod snapshot;
mod start;
mod steps;
mod tables;
mod undo;
mod windows;

use std::sync::Arc;

use self::output::Output;
use self::undo::History;
use crate::code::decode::MAX_OPERANDS;
use crate::code::{Routine, Routines};
use crate::memory::{FIRST_GLOBAL, Memory};
use crate::opcode::{Opcode, Spec};
use crate::random::Random;
use crate::stack::{Stack, Thread};
use crate::{Cause, Fault, Flow, Options, Request, Scoring, Screen, Story, Stream, Traces};

/// The budget that it takes to make one step, and to translate an instruction on its own.
const TRANSLATION_COST: usize = 40;

/// Each run counts at least this much against `Options::patience`, to end a loop of requests too.
const LEAST_RUN: u64 = 1000;

/// One game in progress. It is `Send`. An answer to a request that was not made is ignored.
/// A clone has the same random numbers ahead of it.
#[derive(Clone)]
#[repr(C)]
pub struct Machine {
    /// It comes first, for the sake of its registers.
    memory: Memory,
    stack: Stack,
    /// The next instruction; or, during a rare one, the byte after its operands.
    pc: u32,
    /// What is left of the slice's budget.
    fuel: i64,
    /// The budget spent since the last input.
    idle: u64,
    task: Option<Task>,
    /// What each running timer or newline routine has interrupted, outermost first.
    interrupted: Vec<Interrupted>,
    /// `Quit` or `Fault`, once the story is over.
    end: Option<Request>,
    output: Output,
    random: Random,
    history: History,
    /// Whether the story has restarted itself since the host last asked.
    restarted: bool,
    story: Arc<Story>,
    options: Options,
}

/// A rare instruction with its operands' values.
#[derive(Clone, Debug)]
struct Task {
    spec: &'static Spec,
    /// Those that the story left out are 0.
    operands: [u16; MAX_OPERANDS],
    count: u8,
    stage: Stage,
    /// For a read, the line as it was at the last time-out.
    line: Option<String>,
}

impl Task {
    /// An operand that the story may have left out.
    fn optional(&self, index: usize) -> Option<u16> {
        (index < self.count.into()).then_some(self.operands[index])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Fresh,
    /// The host has been asked.
    Asked,
    /// A read's timer routine is due, or is running.
    TimedOut,
}

/// What was left undone when a timer or newline routine was called.
#[derive(Clone)]
struct Interrupted {
    text: String,
    task: Option<Task>,
}

/// Why an instruction, or the printing after it, did not finish.
#[derive(Clone, Copy, Debug)]
enum Stop {
    Fault(Cause),
    Pause,
    /// This routine has to run first.
    Interrupt(u16),
    /// The task needs an answer from the host.
    Ask,
    Stream(Stream, bool),
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Fault(cause)
    }
}

impl Flow {
    fn proceed(self) -> Result<(), Stop> {
        match self {
            Self::Continue => Ok(()),
            Self::Pause => Err(Stop::Pause),
            Self::Interrupt(routine) => Err(Stop::Interrupt(routine)),
        }
    }
}

impl Machine {
    /// A machine at the start of `story`. Its first `run` applies `Op::Reset`.
    pub fn new(story: Arc<Story>, options: Options) -> Self {
        let mut machine = Self {
            memory: Memory::new(&story, options.ignore_errors),
            stack: Stack::new(),
            pc: 0,
            fuel: 0,
            idle: 0,
            task: None,
            interrupted: Vec::new(),
            end: None,
            output: Output::default(),
            random: Random::new(options.seed),
            history: History::default(),
            restarted: false,
            story,
            options,
        };
        machine.restart();
        machine
    }

    /// Runs until the story needs something or `budget` is spent. A unit is about one
    /// instruction, or one character printed; 100,000 take well under a millisecond.
    pub fn run(&mut self, budget: u32, screen: &mut dyn Screen) -> Request {
        self.fuel = budget.into();
        let request = self.run_slice(screen);
        if matches!(
            request,
            Request::Line(_) | Request::Key(_) | Request::Quit | Request::Fault(_)
        ) {
            return request;
        }
        let spent = self.fuel.abs_diff(budget.into()).max(LEAST_RUN);
        self.idle = self.idle.saturating_add(spent);
        if self.options.patience.is_some_and(|limit| self.idle > limit) {
            self.fail(Cause::EndlessLoop);
        }
        request
    }

    fn run_slice(&mut self, screen: &mut dyn Screen) -> Request {
        let story = Arc::clone(&self.story);
        // Only code that is translated an instruction at a time can be traced.
        static NONE: Routines = Routines::new();
        let routines = match self.is_tracing() {
            true => &NONE,
            false => story.code.routines(),
        };
        loop {
            let outcome = match self.advance(routines, screen) {
                Ok(request) => Ok(request),
                Err(Stop::Pause) => Ok(Some(Request::Paused)),
                Err(Stop::Stream(stream, on)) => Ok(Some(Request::Stream(stream, on))),
                Err(Stop::Ask) => self.question(),
                Err(Stop::Interrupt(routine)) => self.interrupt(routine).map(|()| None),
                Err(Stop::Fault(cause)) => Err(cause),
            };
            match outcome {
                Ok(Some(request)) => return request,
                Ok(None) => {}
                Err(cause) => self.fail(cause),
            }
            if self.fuel <= 0 {
                return Request::SliceUsed;
            }
        }
    }

    /// Does the next thing that there is to do.
    fn advance(
        &mut self,
        routines: &Routines,
        screen: &mut dyn Screen,
    ) -> Result<Option<Request>, Stop> {
        self.spend(1);
        self.catch_up(screen)?;
        if self.end.is_some() {
            // A story that is over has no more routines run, not even on a new line.
            if let Err(stop @ (Stop::Pause | Stop::Stream(..))) = self.flush(screen) {
                return Err(stop);
            }
            return Ok(self.end.clone());
        }
        match self.task.take() {
            Some(task) => self.perform(task, screen)?,
            None => self.run_code(routines, screen)?,
        }
        Ok(None)
    }

    /// Runs from `pc`: in the routine's own steps if they can be entered there, and otherwise
    /// for one instruction.
    fn run_code(&mut self, routines: &Routines, screen: &mut dyn Screen) -> Result<(), Stop> {
        let packed = self.stack.routine;
        if !self.is_tracing() {
            let work = self.story.code.add(&self.memory, packed);
            self.spend(work.steps * TRANSLATION_COST + work.bytes);
        }
        if let Some(routine) = routines.get(packed)
            && self.may_use_routines()
            && let Some(start) = routine.entry(self.pc)
        {
            return self.run_steps(routines, routine, start, screen);
        }
        self.spend(TRANSLATION_COST);
        let single = Routine::single(&self.memory, self.pc, self.options.traces)?;
        self.run_steps(routines, &single, 0, screen)
    }

    /// The request of the task that is waiting.
    fn question(&self) -> Result<Option<Request>, Cause> {
        let ask = |task: &Task| match task.spec.opcode {
            Opcode::Read => self.line_request(task).map(Request::Line),
            Opcode::ReadChar => Ok(Request::Key(self.key_request(task))),
            _ => self.file_request(task),
        };
        self.task.as_ref().map(ask).transpose()
    }

    /// Takes the waiting task, if it has asked the host and is one of `opcodes`.
    fn answered(&mut self, opcodes: &[Opcode]) -> Option<Task> {
        self.task
            .take_if(|task| task.stage == Stage::Asked && opcodes.contains(&task.spec.opcode))
    }

    fn spend(&mut self, units: usize) {
        self.fuel -= units as i64;
    }

    /// Ends the game if acting on the host's answer has caused a fault.
    fn check(&mut self, result: Result<(), Cause>) {
        if let Err(cause) = result {
            self.fail(cause);
        }
    }

    fn fail(&mut self, cause: Cause) {
        let address = self.pc;
        self.end = Some(Request::Fault(Fault { cause, address }));
        self.task = None;
    }

    fn is_tracing(&self) -> bool {
        self.options.traces != Traces::default()
    }

    fn version(&self) -> u8 {
        self.memory.version
    }

    fn thread(&self) -> Thread {
        Thread {
            pc: self.pc,
            stack: self.stack.clone(),
            locals: self.memory.locals(),
        }
    }

    /// Seeds the random numbers as a story would: 1 to 999 count round and round, more is a
    /// seed, and 0 goes back to `Options::seed`.
    pub fn reseed(&mut self, seed: u16) {
        self.random.seed(seed);
    }

    /// Whether the random numbers now follow from a chosen seed, be it the host's or one that
    /// the story set (some have a command for it).
    pub fn is_seeded(&self) -> bool {
        self.random.is_seeded()
    }

    /// Changes the debugging reports.
    pub fn set_traces(&mut self, traces: Traces) {
        self.options.traces = traces;
    }

    /// The points so far, as far as `Story::scoring` says that they can be known.
    pub fn score(&self) -> Option<i16> {
        (self.story.scoring() != Scoring::Unknown).then(|| self.global(1) as i16)
    }

    /// Global variable 0 to 239.
    pub fn global(&self, number: u8) -> u16 {
        let variable = number.checked_add(FIRST_GLOBAL);
        variable.map_or(0, |variable| self.memory.global(variable).unwrap_or(0))
    }

    /// The story that is being played.
    pub fn story(&self) -> &Arc<Story> {
        &self.story
    }

    /// The settings in force.
    pub fn options(&self) -> &Options {
        &self.options
    }
}
