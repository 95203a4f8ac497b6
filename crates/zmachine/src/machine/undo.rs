//! Undo, as a chain of small differences.
//!
//! A story that uses `save_undo` knows best where a turn begins. For any other, the machine
//! remembers each prompt as it is answered.

use std::collections::VecDeque;

use super::files::{FAILED, RESTORED, SAVED};
use super::{Machine, Stage, Task};
use crate::stack::{Frame, Thread};
use crate::{Cause, Options, Undone, difference};

/// The result of `save_undo` when there is no undo.
const UNAVAILABLE: u16 = 0xffff;

/// An earlier state.
#[derive(Clone)]
pub struct Turn {
    /// How its memory differs from the next turn's; for the last turn, from the story's.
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

impl History {
    /// Adds a turn whose memory is `memory`.
    fn push(&mut self, original: &[u8], memory: &[u8], thread: Thread, prompt: Option<Task>) {
        if let Some(last) = self.turns.back_mut()
            && let Ok(before) = difference::apply(original, &last.difference)
        {
            last.difference = difference::between(&before, memory)[..].into();
        }
        self.turns.push_back(Turn {
            difference: difference::between(original, memory)[..].into(),
            thread,
            prompt,
        });
    }

    /// Takes the last turn, with its memory.
    fn pop(&mut self, original: &[u8]) -> Option<(Vec<u8>, Turn)> {
        let turn = self.turns.pop_back()?;
        let memory = difference::apply(original, &turn.difference).ok()?;
        if let Some(last) = self.turns.back_mut() {
            let before = difference::apply(&memory, &last.difference).ok()?;
            last.difference = difference::between(original, &before)[..].into();
        }
        Some((memory, turn))
    }

    /// Drops the oldest turns until the rest are within the limits.
    pub fn trim(&mut self, options: &Options) {
        let (slots, bytes) = (options.undo_slots, options.undo_bytes);
        let mut size: usize = self.turns.iter().map(Turn::size).sum();
        while self.turns.len() > slots || (self.turns.len() > 1 && size > bytes) {
            size -= self.turns.pop_front().map_or(0, |turn| turn.size());
        }
    }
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
    }

    fn go_back(&mut self) -> Undone {
        let Some((memory, turn)) = self.history.pop(self.story.dynamic()) else {
            return Undone::Nothing;
        };
        self.spend(memory.len());
        self.load(&memory, turn.thread);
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
        let (thread, memory) = (self.thread(), self.memory.dynamic());
        let cost = memory.len() / 2 + 16 * thread.stack.frames.len() + thread.stack.values.len();
        self.history
            .push(self.story.dynamic(), memory, thread, prompt);
        self.history.trim(&self.options);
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
            self.history.turns.clear();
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
