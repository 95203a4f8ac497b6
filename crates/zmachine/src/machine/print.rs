//! The opcodes that print. Their text goes into a table, or waits for the screen.

use super::output::{KEPT_CAPACITY, TABLE_ROW, TABLE_START};
use super::{Machine, Task};
use crate::opcode::Opcode;
use crate::text::MAX_WORDS;
use crate::zscii::NEWLINE;
use crate::{Cause, Op};

/// The most that `print_table` or `print_form` may print.
const MAX_RECTANGLE: usize = 1 << 16;

impl Machine {
    /// Prints the string at `address`, and returns the address after it.
    pub(super) fn print_string(&mut self, address: usize) -> Result<usize, Cause> {
        let mut zscii = std::mem::take(&mut self.output.scratch);
        let alphabets = &self.story.alphabets;
        let (end, words) = alphabets.decode(&self.memory, address, &mut zscii)?;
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
            let read = self.story.alphabets.decode(&self.memory, name, &mut zscii);
            self.spend(read.map_or(MAX_WORDS, |(_, words)| words));
        }
        self.plain_text(&zscii)
    }

    /// Some ZSCII as one line of text.
    pub(super) fn plain_text(&self, zscii: &[u8]) -> String {
        let charset = self.story.charset();
        let printed = |&code| charset.to_char(code).unwrap_or(' ');
        String::from_iter(zscii.iter().map(printed)).replace('\n', " ")
    }

    pub(super) fn print_zscii(&mut self, zscii: &[u8]) -> Result<(), Cause> {
        self.spend(zscii.len());
        let Some(table) = self.output.tables.last_mut() else {
            let is_plain = |all, code: &u8| all & matches!(code, b' '..=b'~');
            if zscii.iter().fold(true, is_plain)
                && let Ok(plain) = str::from_utf8(zscii)
            {
                self.output.text.push_str(plain);
                return Ok(());
            }
            let charset = self.story.charset();
            let printing = zscii.iter().filter(|&&code| code != 0);
            let chars = printing.map(|&code| charset.to_char(code).unwrap_or('?'));
            self.output.text.extend(chars);
            return Ok(());
        };
        for part in zscii.split(|&code| code == 0) {
            let end = usize::from(table.address) + 2 + usize::from(table.length);
            self.memory.set_bytes(end, part)?;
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

    pub(super) fn print_table(&mut self, task: &Task) -> Result<(), Cause> {
        let [table, width, _, skip, ..] = task.operands.map(usize::from);
        let height = usize::from(task.optional(2).unwrap_or(1));
        if (width + 1) * height > MAX_RECTANGLE {
            return Err(Cause::EndlessText);
        }
        (0..height).try_for_each(|row| self.print_row(row, table + row * (width + skip), width))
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
            let marker = if row == 0 { TABLE_START } else { TABLE_ROW };
            self.output.text.push(marker);
        } else if row > 0 {
            self.print_zscii(&[NEWLINE])?;
        }
        self.print_zscii(&self.memory.bytes(address, width)?)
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
}
