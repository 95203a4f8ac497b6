//! Output stream 3, which captures text in tables in memory.

use super::{Machine, Task};
use crate::zscii::NEWLINE;
use crate::{Cause, Screen, header};

pub const MAX_TABLES: usize = 16;

/// A table that is being printed into.
#[derive(Clone)]
pub struct Table {
    pub address: u16,
    pub length: u16,
    /// Version 6: the text is to be broken into lines this wide.
    pub width: Option<u16>,
}

impl Machine {
    pub(super) fn open_table(&mut self, task: &Task, screen: &dyn Screen) -> Result<(), Cause> {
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

    pub(super) fn close_table(&mut self) -> Result<(), Cause> {
        let Some(table) = self.output.tables.pop() else {
            return Ok(());
        };
        let (address, length) = (usize::from(table.address), table.length);
        if self.version() != 6 {
            return self.memory.set_word(address, length);
        }
        self.spend(length.into());
        let text = self.memory.bytes(address + 2, length.into())?;
        let printed = text.iter().filter(|&&code| code != NEWLINE).count();
        self.memory
            .set_word(header::PRINTED_WIDTH, printed as u16)?;
        let Some(width) = table.width else {
            return self.memory.set_word(address, length);
        };
        let lines = formatted(&text, usize::from(width).max(1));
        self.memory.set_bytes(address, &lines)
    }
}

/// `text` wrapped at `width`, in the form that `print_form` reads.
fn formatted(text: &[u8], width: usize) -> Vec<u8> {
    let mut table = Vec::new();
    let text = text.strip_suffix(&[NEWLINE]).unwrap_or(text);
    let paragraphs = text.split(|&code| code == NEWLINE);
    for mut rest in paragraphs.filter(|_| !text.is_empty()) {
        loop {
            let head = rest.get(..=width);
            let space = head.map(|head| head.iter().rposition(|&code| code == b' '));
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
