//! Saving and restoring, of games and of a story's own data.

use super::{Machine, Stage, Stop, Task};
use crate::opcode::Opcode;
use crate::{Cause, DataFile, Op, Request, SaveError, Screen, quetzal};

const MAX_NAME: usize = 32;

/// The results of `save`.
pub const FAILED: u16 = 0;
pub const SAVED: u16 = 1;
pub const RESTORED: u16 = 2;

impl Machine {
    /// Answers `Request::Save` or `Request::SaveData`: the file is stored.
    pub fn saved(&mut self) {
        if self.answered(&[Opcode::Save]).is_some() {
            self.report(SAVED);
        }
    }

    /// Answers any request for a file: it failed, or the player thought better of it.
    pub fn cancel(&mut self) {
        if self.answered(&[Opcode::Save, Opcode::Restore]).is_some() {
            self.report(FAILED);
        }
    }

    /// Goes on from a Quetzal file, in answer to `Request::Restore` or at any other time.
    /// After an error nothing has changed.
    pub fn restore(&mut self, file: &[u8]) -> Result<(), SaveError> {
        let (memory, thread) = quetzal::read(&self.story, file)?;
        self.load(&memory, thread);
        self.idle = 0;
        if self.version() == 3 {
            self.output.opening.get_or_insert(Op::Split(0));
        }
        self.report(RESTORED);
        Ok(())
    }

    /// Answers `Request::RestoreData` with the file's contents.
    pub fn restore_data(&mut self, data: &[u8]) {
        let Some(task) = self.answered(&[Opcode::Restore]) else {
            return;
        };
        let [table, size, ..] = task.operands;
        let data = &data[..data.len().min(size.into())];
        let result = self.memory.set_bytes(table.into(), data);
        self.report(data.len() as u16);
        self.check(result);
    }

    /// Gives the story the result of its `save` or `restore`.
    pub(super) fn report(&mut self, result: u16) {
        let done = if self.version() <= 3 {
            self.branch(result != FAILED)
        } else {
            self.store(result)
        };
        self.check(done);
    }

    pub(super) fn ask_for_file(
        &mut self,
        task: &mut Task,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        let saves_game = task.spec.opcode == Opcode::Save && task.count == 0;
        if saves_game && !self.interrupted.is_empty() {
            // Quetzal cannot describe a timer routine in progress.
            return Ok(self.store(FAILED)?);
        }
        if task.stage == Stage::Fresh {
            self.flush(screen)?;
            task.stage = Stage::Asked;
        }
        Err(Stop::Ask)
    }

    pub(super) fn file_request(&self, task: &Task) -> Result<Request, Cause> {
        let ([table, size, ..], memory) = (task.operands, self.memory.dynamic());
        Ok(match (task.spec.opcode, task.count) {
            (Opcode::Save, 0) => {
                Request::Save(quetzal::write(&self.story, memory, &self.thread(), ""))
            }
            (Opcode::Save, _) => Request::SaveData(
                self.data_file(task)?,
                self.memory.bytes(table.into(), size.into())?,
            ),
            (_, 0) => Request::Restore,
            _ => Request::RestoreData(self.data_file(task)?),
        })
    }

    fn data_file(&self, task: &Task) -> Result<DataFile, Cause> {
        let given = match usize::from(task.operands[2]) {
            0 => Vec::new(),
            name => self.memory.counted_bytes(name)?,
        };
        let stem: String = given
            .iter()
            .map(|&code| char::from(code).to_ascii_lowercase())
            .take_while(|&c| c != '.')
            .filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
            .take(MAX_NAME)
            .collect();
        let stem = if stem.is_empty() { "null" } else { &stem };
        Ok(DataFile {
            name: format!("{stem}.aux"),
            prompt: task.optional(3) != Some(0),
        })
    }
}
