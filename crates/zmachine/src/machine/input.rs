//! Reading lines and keys, with their timers, and parsing what was read.

use super::{Machine, Stage, Stop, Task};
use crate::dictionary::{self, Dictionary};
use crate::opcode::Opcode;
use crate::zscii::NEWLINE;
use crate::{Cause, Key, KeyRequest, LineRequest, Screen, header};

/// No input buffer holds more.
const MAX_LINE: usize = 255;
/// In a story's list of terminators, this stands for all of them.
const ANY_TERMINATOR: u8 = 255;

impl Task {
    /// A read's interval in tenths of a second, and its routine.
    fn timer(&self) -> Option<(u16, u16)> {
        let (tenths, routine) = match (self.spec.opcode, self.operands) {
            (Opcode::Read, [_, _, tenths, routine, ..]) => (tenths, routine),
            (_, [_, tenths, routine, ..]) => (tenths, routine),
        };
        (tenths != 0 && routine != 0).then_some((tenths, routine))
    }
}

impl Machine {
    /// Answers `Request::Line` with the whole line, ended by Enter or one of its terminators.
    /// The host echoes the line, and the new line after Enter.
    pub fn enter_line(&mut self, line: &str, terminator: Key) {
        let Some(task) = self.answered(&[Opcode::Read]) else {
            return;
        };
        self.idle = 0;
        self.remember_prompt(&task);
        let terminator = self.story.charset().key_code(terminator).unwrap_or(NEWLINE);
        let line = clean(line);
        // In version 6 the story does this itself.
        if self.output.is_transcribing() && self.version() != 6 && terminator == NEWLINE {
            let printed = self.preloaded(task.operands[0]).unwrap_or_default().len();
            self.output.echo = line.chars().skip(printed).chain(['\n']).collect();
        }
        let result = self.finish_line(&task, &line, terminator);
        self.check(result);
    }

    /// Answers `Request::Key`. A key that the story cannot read arrives as `?`.
    pub fn press_key(&mut self, key: Key) {
        if self.answered(&[Opcode::ReadChar]).is_some() {
            self.idle = 0;
            let result = self.store(self.story.charset().key_code(key).unwrap_or(b'?').into());
            self.check(result);
        }
    }

    /// Tells a timed read that one interval has passed, with the line so far. The next `run`
    /// calls the timer routine, and then either ends the read or asks again, `resumed`.
    pub fn time_out(&mut self, line: &str) {
        let Some(mut task) = self.answered(&[Opcode::Read, Opcode::ReadChar]) else {
            return;
        };
        if task.timer().is_some() {
            self.idle = 0;
            task.stage = Stage::TimedOut;
            task.line = Some(clean(line));
        }
        self.task = Some(task);
    }

    pub(super) fn read(&mut self, task: &mut Task, screen: &mut dyn Screen) -> Result<(), Stop> {
        match (task.stage, task.timer()) {
            (Stage::TimedOut, Some((_, routine))) => return Err(Stop::Interrupt(routine)),
            (Stage::Asked, _) => {}
            _ => {
                self.flush(screen)?;
                self.show_status(screen)?;
                self.settle_undo();
                task.stage = Stage::Asked;
            }
        }
        Err(Stop::Ask)
    }

    /// Goes on with a read whose timer routine has returned.
    pub(super) fn after_timer(&mut self, mut task: Task, abort: bool) -> Result<(), Cause> {
        match (abort, task.spec.opcode) {
            (false, _) => {
                task.stage = Stage::Fresh;
                self.task = Some(task);
            }
            // The line is kept, since stories carry it over into their next read.
            (true, Opcode::Read) => {
                self.finish_line(&task, task.line.as_deref().unwrap_or(""), 0)?
            }
            (true, _) => self.store(0)?,
        }
        Ok(())
    }

    pub(super) fn key_request(&self, task: &Task) -> KeyRequest {
        KeyRequest {
            resumed: task.line.is_some(),
            timeout: task.timer().map(|timer| timer.0),
        }
    }

    pub(super) fn line_request(&self, task: &Task) -> Result<LineRequest, Cause> {
        let KeyRequest { resumed, timeout } = self.key_request(task);
        let buffer = task.operands[0];
        let text = match &task.line {
            Some(line) => line.clone(),
            None => self.plain_text(&self.preloaded(buffer)?),
        };
        Ok(LineRequest {
            max_len: self.capacity(buffer)?,
            text,
            resumed,
            timeout,
            terminators: self.terminators(),
        })
    }

    /// How many characters an input buffer takes.
    fn capacity(&self, buffer: u16) -> Result<usize, Cause> {
        let size = usize::from(self.memory.byte(buffer.into())?);
        // Up to version 4 the text ends in a zero, which takes one place.
        Ok(size.saturating_sub(usize::from(self.version() <= 4)))
    }

    /// The input that the story has supplied. Some stories claim more than fits.
    fn preloaded(&self, buffer: u16) -> Result<Vec<u8>, Cause> {
        if self.version() <= 4 {
            return Ok(Vec::new());
        }
        let count = usize::from(self.memory.byte(usize::from(buffer) + 1)?);
        self.memory
            .bytes(usize::from(buffer) + 2, count.min(self.capacity(buffer)?))
    }

    /// How far into an input buffer its text starts.
    fn text_offset(&self) -> usize {
        if self.version() <= 4 { 1 } else { 2 }
    }

    fn buffered_text(&self, buffer: u16) -> Result<Vec<u8>, Cause> {
        let start = usize::from(buffer) + self.text_offset();
        if self.version() >= 5 {
            return self.memory.counted_bytes(start - 1);
        }
        Ok(self.memory.zero_ended_bytes(start, MAX_LINE))
    }

    fn terminators(&self) -> Vec<Key> {
        let table = usize::from(self.memory.header(header::TERMINATORS));
        if self.version() < 5 || table == 0 {
            return Vec::new();
        }
        let codes = self.memory.zero_ended_bytes(table, 256);
        let is_listed = |code| codes.contains(&code) || codes.contains(&ANY_TERMINATOR);
        let key = |code| Key::terminator(code).filter(|_| is_listed(code));
        (0..u8::MAX).filter_map(key).collect()
    }

    fn finish_line(&mut self, task: &Task, line: &str, terminator: u8) -> Result<(), Cause> {
        let [buffer, parse, ..] = task.operands;
        let charset = self.story.charset();
        let code = |c: char| {
            let mut spellings = c.to_lowercase().chain([c]);
            spellings.find_map(|c| charset.to_zscii(c)).unwrap_or(b'?')
        };
        let fitting = line.chars().take(self.capacity(buffer)?);
        let mut text: Vec<u8> = fitting.map(code).collect();
        match self.version() {
            ..=4 => text.push(0),
            _ => text.insert(0, text.len() as u8),
        }
        self.memory.set_bytes(usize::from(buffer) + 1, &text)?;
        if parse != 0 {
            self.tokenise(buffer, parse, 0, false)?;
        }
        if task.spec.stores() {
            self.store(terminator.into())?;
        }
        Ok(())
    }

    /// Fills a parse table. With `keep_unknown`, the entries of unknown words are left alone.
    pub(super) fn tokenise(
        &mut self,
        buffer: u16,
        parse: u16,
        dictionary: u16,
        keep_unknown: bool,
    ) -> Result<(), Cause> {
        let dictionary = match dictionary {
            0 => self.memory.header(header::DICTIONARY),
            own => own,
        };
        let dictionary = Dictionary::at(&self.memory, dictionary.into())?;
        let (text, parse) = (self.buffered_text(buffer)?, usize::from(parse));
        self.spend(text.len());
        let mut count = 0;
        let mut starts_command = true;
        let most_words = self.memory.byte(parse)?.into();
        for place in dictionary.split(&text).take(most_words) {
            let word = &text[place.clone()];
            let expands = starts_command && self.options.expand_abbreviations;
            let meant = if expands { expand(word) } else { word };
            starts_command = dictionary.is_separator(word[0]) || word == b"then";
            let encoded = dictionary::encode(&self.story.alphabets, self.version(), meant);
            let entry = dictionary.find(&self.memory, &encoded)?;
            self.spend(dictionary.search_cost());
            if entry != 0 || !keep_unknown {
                let [high, low] = entry.to_be_bytes();
                let position = (place.start + self.text_offset()) as u8;
                let parsed = [high, low, word.len() as u8, position];
                self.memory.set_bytes(parse + 2 + 4 * count, &parsed)?;
            }
            count += 1;
        }
        self.memory.set_byte(parse + 1, count as u8)
    }

    pub(super) fn encode_text(&mut self, text: u16, length: u16, to: u16) -> Result<(), Cause> {
        let bytes = self.memory.bytes(text.into(), usize::from(length).min(9))?;
        let word = bytes.split(|&code| code == 0).next().unwrap_or_default();
        let encoded = dictionary::encode(&self.story.alphabets, self.version(), word);
        self.memory
            .set_bytes(to.into(), encoded.map(u16::to_be_bytes).as_flattened())
    }
}

/// A line of bounded length, with a space for each control character.
fn clean(line: &str) -> String {
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    line.chars().take(MAX_LINE).map(printable).collect()
}

/// The commands that early stories have no abbreviation for.
fn expand(word: &[u8]) -> &[u8] {
    match word {
        b"g" => b"again",
        b"x" => b"examine",
        b"z" => b"wait",
        _ => word,
    }
}
