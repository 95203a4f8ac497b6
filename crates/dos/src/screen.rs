//! The text screen, which lives in the machine's memory since programs write to it directly.

use std::ops::RangeInclusive;

use text::cp437;
use x86::Memory;

pub const COLUMNS: u8 = 80;
pub const ROWS: u8 = 25;

const TEXT: u32 = 0xB8000;
const CURSOR: u32 = 0x450;
pub const CURSOR_SHAPE: u32 = 0x460;
/// The pictures that a PC shows for the control codes.
const PICTURES: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";

/// A place on the screen, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub column: u8,
    pub row: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// In CP437.
    pub byte: u8,
    /// The foreground in the low four bits, the background in the next three, and then blink.
    pub attribute: u8,
}

/// A copy of the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    pub rows: Vec<[Cell; COLUMNS as usize]>,
    /// Where the cursor is, unless it is hidden.
    pub cursor: Option<Position>,
}

impl Cell {
    /// What the cell shows, which is never a control character.
    pub fn to_char(self) -> char {
        match self.byte {
            0x7F => '⌂',
            byte => (PICTURES.chars().nth(byte.into())).unwrap_or_else(|| cp437::to_char(byte)),
        }
    }
}

impl Screen {
    pub(crate) fn capture(memory: &Memory) -> Self {
        let row =
            |row| std::array::from_fn(|column| cell(memory, Position::new(column as u8, row)));
        let at = cursor(memory);
        let shown = memory.read_u8(CURSOR_SHAPE + 1) & 0x20 == 0;
        Self {
            rows: (0..ROWS).map(row).collect(),
            cursor: (shown && at == at.clamped()).then_some(at),
        }
    }

    /// The characters alone, without blanks at the ends of lines or of the screen.
    pub fn text(&self) -> String {
        let line = |row: &[Cell; 80]| String::from_iter(row.map(Cell::to_char)).trim_end().into();
        let lines: Vec<String> = self.rows.iter().map(line).collect();
        lines.join("\n").trim_end().to_owned()
    }
}

impl Position {
    pub(crate) fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    pub(crate) fn clamped(self) -> Self {
        Self::new(self.column.min(COLUMNS - 1), self.row.min(ROWS - 1))
    }

    pub(crate) fn address(self) -> u32 {
        TEXT + 2 * (u32::from(self.row) * u32::from(COLUMNS) + u32::from(self.column))
    }
}

pub fn cell(memory: &Memory, at: Position) -> Cell {
    let [byte, attribute] = memory.read_u16(at.address()).to_le_bytes();
    Cell { byte, attribute }
}

pub fn cursor(memory: &Memory) -> Position {
    Position::new(memory.read_u8(CURSOR), memory.read_u8(CURSOR + 1))
}

pub fn set_cursor(memory: &mut Memory, at: Position) {
    memory.write(CURSOR, &[at.column, at.row]);
}

/// Writes a character `count` times from `at`. With no attribute the cells keep their own.
pub fn fill(memory: &mut Memory, at: Position, count: u16, byte: u8, attribute: Option<u8>) {
    let end = Position::new(0, ROWS).address();
    for address in (at.address()..end).step_by(2).take(count.into()) {
        memory.write_u8(address, byte);
        if let Some(attribute) = attribute {
            memory.write_u8(address + 1, attribute);
        }
    }
}

pub fn clear(memory: &mut Memory, attribute: u8) {
    fill(memory, Position::default(), u16::MAX, b' ', Some(attribute));
    set_cursor(memory, Position::default());
}

/// Moves a rectangle's text up by `lines`, or down if they are negative.
pub fn scroll(memory: &mut Memory, corners: RangeInclusive<Position>, lines: i16, attribute: u8) {
    let (first, last) = (*corners.start(), corners.end().clamped());
    let Some(width) = (last.column + 1).checked_sub(first.column) else {
        return;
    };
    let rows = first.row..=last.row;
    let mut buffer = [0; 2 * COLUMNS as usize];
    let buffer = &mut buffer[..2 * usize::from(width)];
    for step in 0..rows.len() as u8 {
        let row = if lines > 0 {
            first.row + step
        } else {
            last.row - step
        };
        let to = Position::new(first.column, row);
        match u8::try_from(i16::from(row) + lines) {
            Ok(from) if rows.contains(&from) => {
                memory.read(Position::new(first.column, from).address(), buffer);
                memory.write(to.address(), buffer);
            }
            _ => fill(memory, to, width.into(), b' ', Some(attribute)),
        }
    }
}

/// Writes at the cursor as a printing terminal would, wrapping and scrolling.
pub fn teletype(memory: &mut Memory, byte: u8, attribute: Option<u8>) {
    let mut at = cursor(memory).clamped();
    match byte {
        0x07 => {}
        0x08 => at.column = at.column.saturating_sub(1),
        b'\n' => at.row += 1,
        b'\r' => at.column = 0,
        _ => {
            fill(memory, at, 1, byte, attribute);
            at.column += 1;
        }
    }
    if at.column == COLUMNS {
        at = Position::new(0, at.row + 1);
    }
    if at.row == ROWS {
        at.row -= 1;
        let attribute = attribute.unwrap_or(cell(memory, at).attribute);
        scroll(
            memory,
            Position::default()..=Position::new(COLUMNS, ROWS),
            1,
            attribute,
        );
    }
    set_cursor(memory, at);
}
