//! Undo, as a chain of small differences.
//!
//! A story that uses `save_undo` knows best where a turn begins. For any other, the machine
//! remembers each prompt as it is answered.
//!
//! Memory's journal leads back to the last turn, and each turn's difference leads back to it from
//! the next. So keeping a turn costs what the one before has changed, whatever the story's size.

use std::collections::VecDeque;

use super::files::{FAILED, RESTORED, SAVED};
use super::{Machine, Stage, Task};
use crate::journal::Journal;
use crate::stack::{Frame, Thread};
use crate::{Cause, SaveError, Undone, difference};

/// The budget that it takes to keep a turn in which nothing has changed.
const LEAST_COST: usize = 200;
/// The result of `save_undo` when there is no undo.
const UNAVAILABLE: u16 = 0xffff;

/// An earlier state.
#[derive(Clone)]
pub struct Turn {
    /// How its memory differs from the next turn's. It is empty for the last turn.
    pub difference: Box<[u8]>,
    pub thread: Thread,
    /// The read that was waiting, unless the story asked for this turn to be kept.
    pub prompt: Option<Task>,
}

impl Turn {
    fn size(&self) -> usize {
        let stack = &self.thread.stack;
        size_of::<Self>()
            + self.difference.len()
            + stack.frames.len() * size_of::<Frame>()
            + 2 * stack.values.len()
    }
}

#[derive(Clone, Default)]
pub struct History {
    /// Oldest first.
    pub turns: VecDeque<Turn>,
    pub kept_by_story: bool,
}

impl Machine {
    /// Takes back one turn, on the player's demand.
    pub fn undo(&mut self) -> Undone {
        self.idle = 0;
        self.go_back()
    }

    /// Leaves nothing to take back.
    pub fn forget_undo(&mut self) {
        self.history.turns.clear();
        *self.memory.journal_mut().0 = Journal::off();
    }

    /// Memory as it was at the last turn.
    pub(super) fn last_turns_memory(&self) -> Vec<u8> {
        self.memory.journal().earlier(self.memory.dynamic())
    }

    /// Has the journal lead back to the last turn, if there is one. That turn's difference has to
    /// be from `base`.
    pub(super) fn open_last_turn(&mut self, base: &[u8]) -> Result<(), SaveError> {
        if let Some(last) = self.history.turns.back_mut() {
            let earlier = difference::apply(base, &std::mem::take(&mut last.difference))?;
            let (journal, memory) = self.memory.journal_mut();
            *journal = Journal::back_to(&earlier, memory);
        }
        Ok(())
    }

    /// Makes undo as small as it can be, before a wait for the player.
    pub(super) fn settle_undo(&mut self) {
        let (journal, memory) = self.memory.journal_mut();
        journal.shrink(memory);
        self.trim_undo();
    }

    /// Drops the oldest turns until the rest are within the limits.
    fn trim_undo(&mut self) {
        let (slots, bytes) = (self.options.undo_slots, self.options.undo_bytes);
        if slots == 0 {
            return self.forget_undo();
        }
        let turns = &mut self.history.turns;
        let mut size = self.memory.journal().size() + turns.iter().map(Turn::size).sum::<usize>();
        while turns.len() > slots || (turns.len() > 1 && size > bytes) {
            size -= turns.pop_front().map_or(0, |turn| turn.size());
        }
    }

    fn go_back(&mut self) -> Undone {
        let Some(turn) = self.history.turns.pop_back() else {
            return Undone::Nothing;
        };
        let memory = self.last_turns_memory();
        *self.memory.journal_mut().0 = Journal::off();
        self.spend(memory.len());
        self.load(&memory, turn.thread);
        if self.open_last_turn(&memory).is_err() {
            self.forget_undo();
        }
        self.task = turn.prompt;
        if self.task.is_some() {
            return Undone::ToPrompt;
        }
        self.report(RESTORED);
        Undone::ByStory
    }

    /// Whether a turn can be kept now. Inside a timer routine it could not be resumed.
    fn can_remember(&self) -> bool {
        self.options.undo_slots > 0 && self.interrupted.is_empty()
    }

    fn remember(&mut self, prompt: Option<Task>) {
        let thread = self.thread();
        let (journal, memory) = self.memory.journal_mut();
        let stack_cost = 16 * thread.stack.frames.len() + thread.stack.values.len();
        let cost = LEAST_COST + journal.size() / 2 + stack_cost + self.history.turns.len();
        if let Some(last) = self.history.turns.back_mut() {
            last.difference = journal.difference(memory);
        }
        journal.start();
        // Room for turns that will never be kept would cost every player a few kilobytes.
        self.history.turns.reserve_exact(1);
        self.history.turns.push_back(Turn {
            difference: Box::default(),
            thread,
            prompt,
        });
        self.trim_undo();
        self.spend(cost);
    }

    pub(super) fn remember_prompt(&mut self, read: &Task) {
        if self.can_remember() && !self.history.kept_by_story {
            self.remember(Some(Task {
                stage: Stage::Fresh,
                line: None,
                ..*read
            }));
        }
    }

    pub(super) fn save_undo(&mut self) -> Result<(), Cause> {
        if !self.can_remember() {
            let is_off = self.options.undo_slots == 0;
            return self.store(if is_off { UNAVAILABLE } else { FAILED });
        }
        if !std::mem::replace(&mut self.history.kept_by_story, true) {
            self.forget_undo();
        }
        self.remember(None);
        self.store(SAVED)
    }

    pub(super) fn restore_undo(&mut self) -> Result<(), Cause> {
        if self.history.kept_by_story && self.go_back() != Undone::Nothing {
            return Ok(());
        }
        self.store(FAILED)
    }
}
