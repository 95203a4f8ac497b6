//! The whole state of a machine, so that a game outlives a hang-up or the program itself.
//!
//! Snapshots are stored, so format 1 has to stay readable: a change takes a new number. They
//! hold nothing of the translated code, which may differ from one release to the next.

use std::sync::Arc;

use super::calls::MAX_INTERRUPTS;
use super::capture::{MAX_TABLES, Table};
use super::output::FIXED_PITCH_BIT;
use super::undo::Turn;
use super::{Interrupted, Machine, Stage, Task};
use crate::code::decode::MAX_OPERANDS;
use crate::iff::{Reader, Writer};
use crate::opcode::Spec;
use crate::random::Random;
use crate::stack::Thread;
use crate::{Op, Options, Request, SaveError, Story, difference, header, quetzal};

const MAGIC: &[u8] = b"ZSNP";
const FORMAT: u16 = 1;

const STAGES: [Stage; 3] = [Stage::Fresh, Stage::Asked, Stage::TimedOut];
const OPENINGS: [Option<Op>; 3] = [None, Some(Op::Reset), Some(Op::Split(0))];
const NONSENSE: SaveError = SaveError::Damaged("it holds an impossible value");

impl Machine {
    /// The whole state between any two runs, undo included, in a versioned format of our own.
    /// The screen is not in it. A game that has ended, even by a fault, resumes as `Quit`.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut out = Writer(MAGIC.to_vec());
        out.u16(FORMAT);
        quetzal::write_identity(&mut out, &self.story);
        let changes = difference::between(self.story.dynamic(), self.memory.dynamic());
        out.block(&changes);
        write_thread(&mut out, &self.thread());
        self.random.write(&mut out);
        out.u8(self.end.is_some().into());
        write_unfinished(&mut out, &self.output.text, self.task.as_ref());
        out.u8(self.interrupted.len() as u8);
        for interrupted in &self.interrupted {
            write_unfinished(&mut out, &interrupted.text, interrupted.task.as_ref());
        }
        self.write_streams(&mut out);
        self.write_history(&mut out);
        out.u32(digest(&out.0));
        out.0
    }

    /// The machine of a snapshot. Its first `run` repeats the request that was open, and does
    /// not reset the screen. The transcript is off.
    pub fn resume(story: Arc<Story>, options: Options, snapshot: &[u8]) -> Result<Self, SaveError> {
        let input = &mut open(snapshot)?;
        quetzal::check_identity(input, &story)?;
        let memory = difference::apply(story.dynamic(), input.block()?)?;
        let thread = read_thread(input)?;
        let mut machine = Self::new(story, options);
        // `load` keeps the Flags 2 that it finds.
        let flags = header::word(&memory, header::FLAGS_2);
        machine.memory.overwrite_word(header::FLAGS_2, flags);
        machine.load(&memory, thread);
        machine.random = Random::read(input, machine.options.seed)?;
        machine.end = (input.u8()? != 0).then_some(Request::Quit);
        machine.read_unfinished(input)?;
        machine.read_streams(input)?;
        machine.read_history(input)?;
        machine.set_transcript(false);
        Ok(machine)
    }

    fn read_unfinished(&mut self, input: &mut Reader) -> Result<(), SaveError> {
        let version = self.version();
        (self.output.text, self.task) = (read_text(input)?, read_task(input, version)?);
        for _ in 0..count(input, MAX_INTERRUPTS)? {
            let (text, task) = (read_text(input)?, read_task(input, version)?);
            self.interrupted.push(Interrupted { text, task });
        }
        Ok(())
    }

    fn write_streams(&self, out: &mut Writer) {
        out.u8(index_of(&OPENINGS, &self.output.opening));
        out.u8(self.output.muted.into());
        out.u16(self.output.flags & FIXED_PITCH_BIT);
        out.u8(self.output.tables.len() as u8);
        for table in &self.output.tables {
            out.u16(table.address);
            out.u16(table.length);
            out.u8(table.width.is_some().into());
            out.u16(table.width.unwrap_or(0));
        }
    }

    fn read_streams(&mut self, input: &mut Reader) -> Result<(), SaveError> {
        self.output.opening = choice(input, &OPENINGS)?;
        self.output.muted = input.u8()? != 0;
        self.output.flags = input.u16()?;
        for _ in 0..count(input, MAX_TABLES)? {
            self.output.tables.push(Table {
                address: input.u16()?,
                length: input.u16()?,
                width: (input.u8()? != 0).then_some(input.u16()?),
            });
        }
        Ok(())
    }

    fn write_history(&self, out: &mut Writer) {
        out.u8(self.history.kept_by_story.into());
        out.u32(self.history.turns.len() as u32);
        for (count, turn) in (1..).zip(&self.history.turns) {
            if count < self.history.turns.len() {
                out.block(&turn.difference);
            } else {
                // The last turn is stored as a difference from the story.
                let memory = self.last_turns_memory();
                out.block(&difference::between(self.story.dynamic(), &memory));
            }
            write_thread(out, &turn.thread);
            write_task(out, turn.prompt.as_ref());
        }
    }

    fn read_history(&mut self, input: &mut Reader) -> Result<(), SaveError> {
        let version = self.version();
        self.history.kept_by_story = input.u8()? != 0;
        for _ in 0..input.u32()? {
            self.history.turns.push_back(Turn {
                difference: input.block()?.into(),
                thread: read_thread(input)?,
                prompt: read_task(input, version)?,
            });
        }
        let story = Arc::clone(&self.story);
        self.open_last_turn(story.dynamic())?;
        self.settle_undo();
        Ok(())
    }
}

/// Checks a snapshot's wrapping, and returns what is inside.
fn open(snapshot: &[u8]) -> Result<Reader<'_>, SaveError> {
    let mut input = Reader(snapshot.strip_prefix(MAGIC).ok_or(SaveError::NotASave)?);
    let format = input.u16()?;
    if format > FORMAT {
        return Err(SaveError::Newer(format));
    }
    match snapshot.split_last_chunk() {
        Some((body, &sum)) if digest(body) == u32::from_be_bytes(sum) => Ok(input),
        _ => Err(SaveError::Damaged("its checksum is wrong")),
    }
}

/// The FNV-1a hash.
fn digest(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, &byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

fn index_of<T: PartialEq>(choices: &[T], chosen: &T) -> u8 {
    let index = choices.iter().position(|choice| choice == chosen);
    index.unwrap_or(0) as u8
}

fn choice<T: Clone>(input: &mut Reader, choices: &[T]) -> Result<T, SaveError> {
    let index = usize::from(input.u8()?);
    choices.get(index).cloned().ok_or(NONSENSE)
}

fn count(input: &mut Reader, most: usize) -> Result<u8, SaveError> {
    Some(input.u8()?)
        .filter(|&count| usize::from(count) <= most)
        .ok_or(NONSENSE)
}

fn write_thread(out: &mut Writer, thread: &Thread) {
    out.u32(thread.pc);
    out.block(&quetzal::write_stack(thread));
}

fn read_thread(input: &mut Reader) -> Result<Thread, SaveError> {
    quetzal::read_stack(input.u32()?, input.block()?)
}

fn write_unfinished(out: &mut Writer, text: &str, task: Option<&Task>) {
    out.block(text.as_bytes());
    write_task(out, task);
}

fn read_text(input: &mut Reader) -> Result<String, SaveError> {
    String::from_utf8(input.block()?.to_vec()).map_err(|_| NONSENSE)
}

fn write_task(out: &mut Writer, task: Option<&Task>) {
    out.u8(task.is_some().into());
    let Some(task) = task else { return };
    out.u16(task.spec.number);
    out.u8(task.count);
    for &operand in &task.operands[..task.count.into()] {
        out.u16(operand);
    }
    out.u8(index_of(&STAGES, &task.stage));
    out.u8(task.line.is_some().into());
    out.block(task.line.as_deref().unwrap_or("").as_bytes());
}

fn read_task(input: &mut Reader, version: u8) -> Result<Option<Task>, SaveError> {
    if input.u8()? == 0 {
        return Ok(None);
    }
    let spec = Spec::find(input.u16()?, version);
    let count = count(input, MAX_OPERANDS)?;
    let mut operands = [0; MAX_OPERANDS];
    for operand in &mut operands[..count.into()] {
        *operand = input.u16()?;
    }
    Ok(Some(Task {
        spec,
        operands,
        count,
        stage: choice(input, &STAGES)?,
        line: (input.u8()? != 0).then_some(read_text(input)?),
    }))
}
