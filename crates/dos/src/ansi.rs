//! ANSI.SYS, through which DOS and the FOSSIL write to the machine's own screen.

use x86::Memory;

use crate::screen::{self, COLUMNS, Position};

const MOST_NUMBERS: usize = 16;
/// The PC's numbers for the colours, in ANSI's order.
const COLOURS: [u8; 8] = [0, 4, 2, 6, 1, 5, 3, 7];

enum State {
    Text,
    Escape,
    Sequence(Vec<u8>),
}

pub struct Ansi {
    state: State,
    attribute: u8,
    saved: Position,
}

impl Ansi {
    pub fn new() -> Self {
        Self {
            state: State::Text,
            attribute: 7,
            saved: Position::default(),
        }
    }

    pub fn write(&mut self, memory: &mut Memory, byte: u8) {
        match (std::mem::replace(&mut self.state, State::Text), byte) {
            (_, 0x1B) => self.state = State::Escape,
            (State::Escape, b'[') => self.state = State::Sequence(vec![0]),
            (State::Sequence(mut numbers), b'0'..=b'?') => {
                if byte == b';' && numbers.len() < MOST_NUMBERS {
                    numbers.push(0);
                } else if let (Some(last), b'0'..=b'9') = (numbers.last_mut(), byte) {
                    *last = last.saturating_mul(10).saturating_add(byte - b'0');
                }
                self.state = State::Sequence(numbers);
            }
            (State::Sequence(numbers), _) => self.obey(memory, byte, &numbers),
            (_, b'\t') => {
                for _ in screen::cursor(memory).column % 8..8 {
                    screen::teletype(memory, b' ', Some(self.attribute));
                }
            }
            _ => screen::teletype(memory, byte, Some(self.attribute)),
        }
    }

    fn obey(&mut self, memory: &mut Memory, command: u8, numbers: &[u8]) {
        let mut at = screen::cursor(memory).clamped();
        let count = |index: usize| numbers.get(index).map_or(1, |&number| number.max(1));
        match command {
            b'A' => at.row = at.row.saturating_sub(count(0)),
            b'B' => at.row = at.row.saturating_add(count(0)),
            b'C' => at.column = at.column.saturating_add(count(0)),
            b'D' => at.column = at.column.saturating_sub(count(0)),
            b'H' | b'f' => at = Position::new(count(1) - 1, count(0) - 1),
            b'J' => return screen::clear(memory, self.attribute),
            b'K' => {
                let rest = COLUMNS - at.column;
                screen::fill(memory, at, rest.into(), b' ', Some(self.attribute));
            }
            b'm' => numbers.iter().for_each(|&number| self.style(number)),
            b's' => self.saved = at,
            b'u' => at = self.saved,
            _ => {}
        }
        screen::set_cursor(memory, at.clamped());
    }

    fn style(&mut self, number: u8) {
        let old = self.attribute;
        self.attribute = match number {
            0 => 7,
            1 => old | 8,
            5 => old | 0x80,
            7 => old & 0x88 | 0x70,
            8 => old & 0xF0 | old >> 4 & 7,
            30..=37 => old & 0xF8 | COLOURS[usize::from(number - 30)],
            40..=47 => old & 0x8F | COLOURS[usize::from(number - 40)] << 4,
            _ => old,
        };
    }
}
