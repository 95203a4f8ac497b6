//! A window: a part of the grid with its own cursor, margins and attributes.

use kit::Rect;
use serde::{Deserialize, Serialize};
use zmachine::{Colour, Style, true_colour};

use super::cell::Pen;

pub const WRAPS: u16 = 1;
pub const SCROLLS: u16 = 2;
pub const TRANSCRIBED: u16 = 4;
pub const BUFFERED: u16 = 8;

/// The line count with which a story turns MORE off.
const NEVER_MORE: i16 = -999;
const WHITE: u8 = 9;
const BLACK: u8 = 2;

/// Places count from 0. The cursor is relative to the window's corner.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
    pub column: u16,
    pub row: u16,
    pub left_margin: u16,
    pub right_margin: u16,
    pub routine: u16,
    pub countdown: u16,
    pub pen: Pen,
    pub font: u16,
    pub attributes: u16,
    /// New lines since the player last had a chance to read.
    pub lines: i16,
    /// The rows cut from its height because the story gave that in pixels, not in rows.
    pub folded: u16,
}

impl Window {
    pub fn has(&self, attribute: u16) -> bool {
        self.attributes & attribute != 0
    }

    pub fn area(&self) -> Rect {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height].map(usize::from);
        Rect::new(x, y, width, height)
    }

    /// The cursor's column and row on the grid.
    pub fn cursor(&self) -> (usize, usize) {
        let Rect { x, y, .. } = self.area();
        (x + usize::from(self.column), y + usize::from(self.row))
    }

    /// The cells between the cursor and the right margin.
    pub fn room(&self) -> usize {
        let right = self.width.saturating_sub(self.right_margin);
        right.saturating_sub(self.column).into()
    }

    pub fn at_margin(&self) -> bool {
        self.column <= self.left_margin
    }

    pub fn on_last_row(&self) -> bool {
        self.row >= self.height.saturating_sub(1)
    }

    /// The row for one that the story names. Rows beyond a cut-down height count from the bottom.
    pub fn unfold(&self, row: u16) -> u16 {
        if row < self.height {
            row
        } else {
            row.saturating_sub(self.folded)
        }
    }

    pub fn home(&mut self) {
        (self.column, self.row) = (self.left_margin, 0);
    }

    /// Whether another line would push unread text out of sight.
    pub fn is_full(&self) -> bool {
        self.has(SCROLLS) && i32::from(self.lines) >= (i32::from(self.height) - 1).max(1)
    }

    pub fn count_line(&mut self) {
        if self.lines != NEVER_MORE {
            self.lines = self.lines.saturating_add(1);
        }
    }

    pub fn mark_read(&mut self) {
        if self.lines != NEVER_MORE {
            self.lines = 0;
        }
    }

    /// Counts a new line towards the newline routine, and returns that if it is due.
    pub fn count_down(&mut self) -> Option<u16> {
        self.countdown = self.countdown.checked_sub(1)?;
        (self.countdown == 0 && self.routine != 0).then_some(self.routine)
    }

    pub fn set_margins(&mut self, left: u16, right: u16) {
        (self.left_margin, self.right_margin) = (left, right);
        if self.column < left || self.room() == 0 {
            self.column = left;
        }
    }

    /// A property by the Standard's number.
    pub fn property(&self, number: u16) -> u16 {
        let foreground = self.pen.foreground().unwrap_or(WHITE);
        let background = self.pen.background().unwrap_or(BLACK);
        match number {
            0 => self.y.saturating_add(1),
            1 => self.x.saturating_add(1),
            2 => self.height,
            3 => self.width,
            4 => self.row.saturating_add(1),
            5 => self.column.saturating_add(1),
            6 => self.left_margin,
            7 => self.right_margin,
            8 => self.routine,
            9 => self.countdown,
            10 => self.pen.style().0.into(),
            11 => u16::from_be_bytes([background, foreground]),
            12 => self.font,
            13 => 0x0101,
            14 => self.attributes,
            15 => self.lines.cast_unsigned(),
            16 => true_colour(foreground),
            17 => true_colour(background),
            _ => 0,
        }
    }

    pub fn set_property(&mut self, number: u16, value: u16) {
        let [high, low] = value.to_be_bytes();
        let colour = |number: u8| Colour::from_number(number.into());
        match number {
            0 => self.y = from_one(value),
            1 => self.x = from_one(value),
            2 => self.height = value,
            3 => self.width = value,
            4 => self.row = from_one(value),
            5 => self.column = from_one(value),
            6 => self.left_margin = value,
            7 => self.right_margin = value,
            8 => self.routine = value,
            9 => self.countdown = value,
            10 => self.pen = self.pen.styled(Style(low)),
            11 => self.pen = self.pen.coloured(colour(low), colour(high), self.pen),
            12 => self.font = value,
            14 => self.attributes = value,
            15 => self.lines = value.cast_signed(),
            _ => {}
        }
    }
}

/// A place as the story counts it, counted from 0. Stories do pass 0 and less.
pub fn from_one(place: u16) -> u16 {
    place.cast_signed().max(1).cast_unsigned() - 1
}
