//! Printing, and the output streams.

use super::{Machine, Stage, Stop, Task};
use crate::opcode::Opcode;
use crate::zscii::NEWLINE;
use crate::{Cause, Op, Printed, Screen, Stream, header};

pub const MAX_TABLES: usize = 16;
/// The most that `print_table` or `print_form` may print.
const MAX_RECTANGLE: usize = 1 << 16;
/// A buffer that has grown beyond this is given back.
const KEPT_CAPACITY: usize = 1024;

/// These stand in the pending text for `Op::TableStart` and `Op::TableRow`.
const TABLE_START: char = '\u{1}';
const TABLE_ROW: char = '\u{2}';

pub const TRANSCRIPT_BIT: u16 = 1;
pub const FIXED_PITCH_BIT: u16 = 2;

#[derive(Default)]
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
    scratch: Vec<u8>,
}

/// A table that is being printed into.
pub struct Table {
    pub address: u16,
    pub length: u16,
    /// Version 6: the text is to be broken into lines this wide.
    pub width: Option<u16>,
}

impl Machine {
    /// Turns the transcript on or off, with no `Request::Stream`.
    pub fn set_transcript(&mut self, on: bool) {
        self.set_transcript_bit(on);
        self.output.flags = self.output.flags & !TRANSCRIPT_BIT | u16::from(on);
    }

    fn set_transcript_bit(&mut self, on: bool) {
        let flags = self.memory.header(header::FLAGS_2) & !TRANSCRIPT_BIT | u16::from(on);
        self.memory.overwrite(header::FLAGS_2, &flags.to_be_bytes());
    }

    /// Prints the string at `address`, and returns the address after it.
    pub(super) fn print_string(&mut self, address: usize) -> Result<usize, Cause> {
        let mut zscii = std::mem::take(&mut self.output.scratch);
        let (end, words) = self
            .story
            .alphabets
            .decode(&self.memory, address, &mut zscii)?;
        self.spend(words);
        self.print_zscii(&zscii)?;
        zscii.clear();
        zscii.shrink_to(KEPT_CAPACITY);
        self.output.scratch = zscii;
        Ok(end)
    }

    pub(super) fn print_object(&mut self, object: u16) -> Result<(), Cause> {
        self.memory
            .object_name(object)?
            .map_or(Ok(()), |name| self.print_string(name).map(drop))
    }

    /// An object's name, or nothing if it cannot be read.
    pub(super) fn object_name(&mut self, object: u16) -> String {
        let mut zscii = Vec::new();
        if let Ok(Some(name)) = self.memory.object_name(object) {
            // What came before a fault is still the best name that there is.
            let words = self
                .story
                .alphabets
                .decode(&self.memory, name, &mut zscii)
                .map_or(crate::text::MAX_WORDS, |read| read.1);
            self.spend(words);
        }
        self.plain_text(&zscii)
    }

    /// Some ZSCII as one line of text.
    pub(super) fn plain_text(&self, zscii: &[u8]) -> String {
        let plain = |&code| {
            self.story
                .charset()
                .to_char(code)
                .filter(|&c| c != '\n')
                .unwrap_or(' ')
        };
        zscii.iter().map(plain).collect()
    }

    pub(super) fn print_zscii(&mut self, zscii: &[u8]) -> Result<(), Cause> {
        self.spend(zscii.len());
        let Some(table) = self.output.tables.last_mut() else {
            let charset = self.story.charset();
            let printing = zscii.iter().filter(|&&code| code != 0);
            self.output
                .text
                .extend(printing.map(|&code| charset.to_char(code).unwrap_or('?')));
            return Ok(());
        };
        for part in zscii.split(|&code| code == 0) {
            self.memory.set_bytes(
                usize::from(table.address) + 2 + usize::from(table.length),
                part,
            )?;
            table.length = table.length.wrapping_add(part.len() as u16);
        }
        Ok(())
    }

    pub(super) fn print_unicode(&mut self, c: char) -> Result<(), Cause> {
        if self.output.tables.is_empty() {
            self.output.text.push(c);
            return Ok(());
        }
        self.print_zscii(&[self.story.charset().to_zscii(c).unwrap_or(b'?')])
    }

    pub(super) fn print_table(
        &mut self,
        table: u16,
        width: u16,
        height: u16,
        skip: u16,
    ) -> Result<(), Cause> {
        let (width, height) = (usize::from(width), usize::from(height));
        if (width + 1) * height > MAX_RECTANGLE {
            return Err(Cause::EndlessText);
        }
        (0..height).try_for_each(|row| {
            self.print_row(
                row,
                usize::from(table) + row * (width + usize::from(skip)),
                width,
            )
        })
    }

    /// Prints lines that each follow their length, up to a length of 0.
    pub(super) fn print_form(&mut self, table: u16) -> Result<(), Cause> {
        let mut address = usize::from(table);
        for row in 0.. {
            let width = usize::from(self.memory.word(address)?);
            if width == 0 {
                break;
            }
            if address - usize::from(table) > MAX_RECTANGLE {
                return Err(Cause::EndlessText);
            }
            if row > 0 {
                self.print_zscii(&[NEWLINE])?;
            }
            self.print_zscii(&self.memory.bytes(address + 2, width)?)?;
            address += 2 + width;
        }
        Ok(())
    }

    fn print_row(&mut self, row: usize, address: usize, width: usize) -> Result<(), Cause> {
        if self.output.tables.is_empty() {
            self.output
                .text
                .push(if row == 0 { TABLE_START } else { TABLE_ROW });
        } else if row > 0 {
            self.print_zscii(&[NEWLINE])?;
        }
        self.print_zscii(&self.memory.bytes(address, width)?)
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
            2 => {
                self.set_transcript_bit(on);
                self.report_flags(screen)?;
            }
            3 if on => self.open_table(task, screen)?,
            3 => self.close_table()?,
            4 => announce(task, Stream::Record, on)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn select_input(&self, task: &mut Task) -> Result<(), Stop> {
        announce(task, Stream::Playback, task.operands[0] == 1)
    }

    fn open_table(&mut self, task: &Task, screen: &dyn Screen) -> Result<(), Cause> {
        if self.output.tables.len() >= MAX_TABLES {
            return Err(Cause::StreamsTooDeep);
        }
        let width = match task.optional(2).filter(|_| self.version() == 6) {
            None => None,
            Some(cells @ 0x8000..) => Some(cells.wrapping_neg()),
            Some(window) => Some(self.text_width(window, screen)?),
        };
        self.output.tables.push(Table {
            address: task.operands[1],
            length: 0,
            width,
        });
        Ok(())
    }

    fn close_table(&mut self) -> Result<(), Cause> {
        let Some(Table {
            address,
            length,
            width,
        }) = self.output.tables.pop()
        else {
            return Ok(());
        };
        let address = usize::from(address);
        if self.version() != 6 {
            return self.memory.set_word(address, length);
        }
        self.spend(length.into());
        let text = self.memory.bytes(address + 2, length.into())?;
        let printed = text.iter().filter(|&&code| code != NEWLINE).count();
        self.memory
            .set_word(header::PRINTED_WIDTH, printed as u16)?;
        match width {
            None => self.memory.set_word(address, length),
            Some(width) => self
                .memory
                .set_bytes(address, &formatted(&text, usize::from(width).max(1))),
        }
    }

    /// Notes a debugging report on an instruction that works on objects.
    pub(super) fn trace(&mut self, task: &Task) {
        let [object, other, ..] = task.operands;
        let detail = match task.spec.opcode {
            Opcode::Jin | Opcode::InsertObj => format!(" {}", self.object_name(other)),
            Opcode::SetAttr | Opcode::ClearAttr | Opcode::TestAttr => format!(" {other}"),
            _ => String::new(),
        };
        let line = format!("@{} {}{detail}", task.spec.name, self.object_name(object));
        self.output.trace = Some(Op::Trace(line));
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

    pub(super) fn flush(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.report_flags(screen)?;
        screen.apply(&Op::Flush).proceed()
    }

    /// Tells the host of the two header bits that a story may just write to.
    fn report_flags(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        let flags = self.memory.header(header::FLAGS_2);
        let changed = flags ^ self.output.flags;
        if changed & FIXED_PITCH_BIT != 0 {
            screen
                .apply(&Op::FixedPitch(flags & FIXED_PITCH_BIT != 0))
                .proceed()?;
            self.output.flags ^= FIXED_PITCH_BIT;
        }
        if changed & TRANSCRIPT_BIT != 0 {
            self.output.flags ^= TRANSCRIPT_BIT;
            return Err(Stop::Stream(
                Stream::Transcript,
                flags & TRANSCRIPT_BIT != 0,
            ));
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
            let plain = rest
                .bytes()
                .position(|byte| byte <= TABLE_ROW as u8)
                .unwrap_or(rest.len());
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
        let printed = if self.muted {
            Printed::All
        } else {
            screen.print(text)
        };
        match printed {
            Printed::All => (text.len(), Ok(())),
            Printed::Until(taken, flow) => {
                match (text.floor_char_boundary(taken), flow.proceed()) {
                    // A screen that takes nothing has paused, whatever it says.
                    (0, Ok(())) => (0, Err(Stop::Pause)),
                    outcome => outcome,
                }
            }
        }
    }
}

/// Tells the host of a stream, the first time that `task` is performed.
fn announce(task: &mut Task, stream: Stream, on: bool) -> Result<(), Stop> {
    match std::mem::replace(&mut task.stage, Stage::Asked) {
        Stage::Fresh => Err(Stop::Stream(stream, on)),
        _ => Ok(()),
    }
}

/// `text` wrapped at `width`, in the form that `print_form` reads.
fn formatted(text: &[u8], width: usize) -> Vec<u8> {
    let mut table = Vec::new();
    let text = text.strip_suffix(&[NEWLINE]).unwrap_or(text);
    for mut rest in text
        .split(|&code| code == NEWLINE)
        .filter(|_| !text.is_empty())
    {
        loop {
            let space = rest
                .get(..=width)
                .map(|head| head.iter().rposition(|&code| code == b' '));
            let (line, after) = match space {
                None => (rest, &[][..]),
                Some(None) => rest.split_at(width),
                Some(Some(space)) => (&rest[..space], &rest[space + 1..]),
            };
            // A length of 0 would end the table.
            let line = if line.is_empty() { b" " } else { line };
            table.extend((line.len() as u16).to_be_bytes());
            table.extend(line);
            rest = after;
            if rest.is_empty() {
                break;
            }
        }
    }
    table.extend([0, 0]);
    table
}
