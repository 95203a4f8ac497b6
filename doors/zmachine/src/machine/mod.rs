//! One player's machine. This is its interface; the interpreter behind it follows.
#![allow(unused_variables)]

use std::sync::Arc;

use crate::{Capabilities, Key, Options, Request, SaveError, Screen, Story, Traces, Undone};

/// One game in progress. It is `Send`. An answer to a request that was not made is ignored.
pub struct Machine {
    story: Arc<Story>,
    options: Options,
}

impl Machine {
    /// A machine at the start of `story`. Its first `run` applies `Op::Reset`.
    pub fn new(story: Arc<Story>, options: Options) -> Self {
        Self { story, options }
    }

    /// Runs until the story needs something or `budget` is spent. A unit is about one
    /// instruction, or one character printed; 100,000 take well under a millisecond.
    pub fn run(&mut self, budget: u32, screen: &mut dyn Screen) -> Request {
        Request::Quit
    }

    /// Answers `Request::Line` with the whole line, ended by Enter or one of its terminators.
    /// The host echoes the line, and the new line after Enter.
    pub fn enter_line(&mut self, line: &str, terminator: Key) {}

    /// Answers `Request::Key`. A key that the story cannot read arrives as `?`.
    pub fn press_key(&mut self, key: Key) {}

    /// Tells a timed read that one interval has passed, with the line so far. The next `run`
    /// calls the timer routine, and then either ends the read or asks again, `resumed`.
    pub fn time_out(&mut self, line: &str) {}

    /// Answers `Request::Save` or `Request::SaveData`: the file is stored.
    pub fn saved(&mut self) {}

    /// Answers any request for a file: it failed, or the player thought better of it.
    pub fn cancel(&mut self) {}

    /// Goes on from a Quetzal file, in answer to `Request::Restore` or at any other time.
    /// After an error nothing has changed.
    pub fn restore(&mut self, file: &[u8]) -> Result<(), SaveError> {
        Err(SaveError::NotASave)
    }

    /// Answers `Request::RestoreData` with the file's contents.
    pub fn restore_data(&mut self, data: &[u8]) {}

    /// Takes back one turn, on the player's demand.
    pub fn undo(&mut self) -> Undone {
        Undone::Nothing
    }

    /// Starts the story again.
    pub fn restart(&mut self) {}

    /// Seeds the random numbers as a story would: 1 to 999 count round and round, more is a
    /// seed, and 0 goes back to `Options::seed`.
    pub fn reseed(&mut self, seed: u16) {}

    /// Whether the random numbers now follow from a chosen seed, be it the host's or one that
    /// the story set (some have a command for it).
    pub fn is_seeded(&self) -> bool {
        false
    }

    /// Turns the transcript on or off, with no `Request::Stream`.
    pub fn set_transcript(&mut self, on: bool) {}

    /// Tells the story of a changed screen, such as a new size.
    pub fn set_capabilities(&mut self, capabilities: Capabilities) {}

    /// Changes the debugging reports.
    pub fn set_traces(&mut self, traces: Traces) {}

    /// The points so far, as far as `Story::scoring` says that they can be known.
    pub fn score(&self) -> Option<i16> {
        None
    }

    /// Global variable 0 to 239.
    pub fn global(&self, number: u8) -> u16 {
        0
    }

    /// The story that is being played.
    pub fn story(&self) -> &Arc<Story> {
        &self.story
    }

    /// The settings in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The whole state between any two runs, undo included, in a versioned format of our own.
    /// The screen is not in it.
    pub fn snapshot(&self) -> Vec<u8> {
        Vec::new()
    }

    /// The machine of a snapshot. Its first `run` repeats the request that was open, and does
    /// not reset the screen. The transcript is off.
    pub fn resume(story: Arc<Story>, options: Options, snapshot: &[u8]) -> Result<Self, SaveError> {
        Err(SaveError::NotASave)
    }
}
