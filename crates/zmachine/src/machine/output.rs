//! The output streams, and handing text to a screen that may not take it all at once.

use super::capture::Table;
use super::repeat::MOST_REPEATS;
use super::{Machine, Stage, Stop, Task, rare};
use crate::{Op, Printed, Screen, Stream, header};

/// A buffer that has grown beyond this is shrunk again, to keep each player small.
pub const KEPT_CAPACITY: usize = 1024;

/// These stand in the pending text for `Op::TableStart` and `Op::TableRow`.
pub const TABLE_START: char = '\u{1}';
pub const TABLE_ROW: char = '\u{2}';

pub const TRANSCRIPT_BIT: u16 = 1;
pub const FIXED_PITCH_BIT: u16 = 2;

#[derive(Clone, Default)]
pub struct Output {
    /// What the screen has to be told before anything else.
    pub opening: Option<Op>,
    /// Text that the screen has yet to take.
    pub text: String,
    /// A command that has yet to be copied to the transcript.
    pub echo: String,
    /// A debugging report that has yet to be shown.
    pub trace: Option<Op>,
    /// Stream 3, innermost last.
    pub tables: Vec<Table>,
    /// Stream 1 is off.
    pub muted: bool,
    /// The transcript and fixed-pitch bits of the header, as the host last heard of them.
    pub flags: u16,
    /// Room in which strings are decoded.
    pub scratch: Vec<u8>,
}

impl Machine {
    /// Turns the transcript on or off, with no `Request::Stream`.
    pub fn set_transcript(&mut self, on: bool) {
        self.output.flags = self.output.flags & !TRANSCRIPT_BIT | u16::from(on);
        let flags = self.memory.header(header::FLAGS_2) & !TRANSCRIPT_BIT | u16::from(on);
        self.memory.overwrite_word(header::FLAGS_2, flags);
    }

    pub(super) fn select_output(
        &mut self,
        task: &mut Task,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        let stream = task.operands[0] as i16;
        let on = stream > 0;
        match stream.unsigned_abs() {
            1 => self.output.muted = !on,
            2 if task.stage == Stage::Fresh => {
                let was_on = self.output.is_transcribing();
                self.set_transcript(on);
                if on != was_on {
                    announce(task, Stream::Transcript, on)?;
                }
            }
            3 if on => self.open_table(task, screen)?,
            3 => self.close_table()?,
            4 => announce(task, Stream::Record, on)?,
            _ => {}
        }
        Ok(())
    }

    /// Hands the screen all that it has not had yet.
    pub(super) fn catch_up(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        for waiting in [&mut self.output.opening, &mut self.output.trace] {
            if let Some(op) = waiting {
                screen.apply(op).proceed()?;
                *waiting = None;
            }
        }
        if !self.output.echo.is_empty() {
            screen.transcribe(&std::mem::take(&mut self.output.echo));
        }
        self.print_pending(screen)
    }

    pub(super) fn print_pending(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        if self.output.text.is_empty() {
            return Ok(());
        }
        self.report_flags(screen)?;
        let mut done = 0;
        let result = self.output.deliver(screen, &mut done);
        self.output.text.drain(..done);
        self.spend(self.output.text.len() / 16);
        self.output.text.shrink_to(KEPT_CAPACITY);
        result
    }

    /// Whether a character is ASCII, and nothing but the screen has to know of it.
    #[inline]
    pub(super) fn can_print_at_once(&self, code: u16) -> bool {
        let output = &self.output;
        let changed = self.memory.header(header::FLAGS_2) ^ output.flags;
        matches!(code, 32..=126)
            && changed & (TRANSCRIPT_BIT | FIXED_PITCH_BIT) == 0
            && !output.is_transcribing()
            && output.tables.is_empty()
            && output.text.is_empty()
    }

    /// Prints a character straight on the screen, if that [can be done](Self::can_print_at_once).
    /// It is printed `count` times, or until the screen stops; the result says how many times.
    pub(super) fn print_at_once(
        &mut self,
        code: u16,
        count: usize,
        screen: &mut dyn Screen,
    ) -> Option<(usize, Result<(), Stop>)> {
        let bytes = (self.can_print_at_once(code)).then_some([code as u8; MOST_REPEATS])?;
        let output = &mut self.output;
        let (mut done, result) = output.offer(str::from_utf8(&bytes[..count]).ok()?, screen);
        if done < count && result.is_err() {
            output.text.push(char::from(code as u8));
            done += 1;
        }
        self.spend(done * (rare::COST + 1));
        Some((done, result))
    }

    pub(super) fn flush(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.report_flags(screen)?;
        screen.apply(&Op::Flush).proceed()
    }

    /// Tells the host of the two header bits that a story may just write to.
    fn report_flags(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        let flags = self.memory.header(header::FLAGS_2);
        let changed = flags ^ self.output.flags;
        if changed & FIXED_PITCH_BIT != 0 {
            let is_fixed = flags & FIXED_PITCH_BIT != 0;
            screen.apply(&Op::FixedPitch(is_fixed)).proceed()?;
            self.output.flags ^= FIXED_PITCH_BIT;
        }
        if changed & TRANSCRIPT_BIT != 0 {
            self.output.flags ^= TRANSCRIPT_BIT;
            let is_on = flags & TRANSCRIPT_BIT != 0;
            return Err(Stop::Stream(Stream::Transcript, is_on));
        }
        Ok(())
    }
}

impl Output {
    pub fn is_transcribing(&self) -> bool {
        self.flags & TRANSCRIPT_BIT != 0
    }

    /// Offers the pending text to the screen, counting in `done` the bytes that it takes.
    fn deliver(&self, screen: &mut dyn Screen, done: &mut usize) -> Result<(), Stop> {
        while *done < self.text.len() {
            let rest = &self.text[*done..];
            let marker = rest.bytes().position(|byte| byte <= TABLE_ROW as u8);
            let plain = marker.unwrap_or(rest.len());
            let (taken, copy, result) = if plain > 0 {
                let (taken, result) = self.offer(&rest[..plain], screen);
                (taken, &rest[..taken], result)
            } else {
                let (op, copy) = if rest.starts_with(TABLE_START) {
                    (Op::TableStart, "")
                } else {
                    (Op::TableRow, "\n")
                };
                if !self.muted {
                    screen.apply(&op).proceed()?;
                }
                (1, copy, Ok(()))
            };
            if self.is_transcribing() && !copy.is_empty() {
                screen.transcribe(copy);
            }
            *done += taken;
            result?;
        }
        Ok(())
    }

    fn offer(&self, text: &str, screen: &mut dyn Screen) -> (usize, Result<(), Stop>) {
        if !self.muted
            && let Printed::Until(taken, flow) = screen.print(text)
        {
            return match (text.floor_char_boundary(taken), flow.proceed()) {
                // A screen that takes nothing has paused, whatever it says.
                (0, Ok(())) => (0, Err(Stop::Pause)),
                outcome => outcome,
            };
        }
        (text.len(), Ok(()))
    }
}

/// Tells the host of a stream, the first time that `task` is performed.
pub(super) fn announce(task: &mut Task, stream: Stream, on: bool) -> Result<(), Stop> {
    match std::mem::replace(&mut task.stage, Stage::Asked) {
        Stage::Fresh => Err(Stop::Stream(stream, on)),
        _ => Ok(()),
    }
}
