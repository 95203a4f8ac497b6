//! The opcodes of the screen: each becomes an [`Op`] or a question.

use super::{Machine, Stop, Task};
use crate::opcode::Opcode;
use crate::{
    Cause, Colour, Known, Op, Picture, Progress, Scoring, Screen, Size, Status, Style, Window,
};

/// The operand that means the current window.
const CURRENT: u16 = -3_i16 as u16;

/// Window properties.
const WIDTH: u16 = 3;
const LEFT_MARGIN: u16 = 6;
const RIGHT_MARGIN: u16 = 7;
const ATTRIBUTES: u16 = 14;
const LAST_WRITABLE: u16 = 15;

/// The PC picture sets split some borders into a top and two sides, and the stories draw only
/// the top.
const SPLIT_BORDERS: [(Known, u16, [u16; 2]); 6] = [
    (Known::ZorkZero, 5, [497, 498]),
    (Known::ZorkZero, 6, [501, 502]),
    (Known::ZorkZero, 7, [499, 500]),
    (Known::ZorkZero, 8, [503, 504]),
    (Known::Arthur, 54, [170, 171]),
    (Known::Shogun, 50, [61, 62]),
];

impl Machine {
    pub(super) fn use_screen(&mut self, task: &Task, screen: &mut dyn Screen) -> Result<(), Stop> {
        use Opcode::*;
        let [a, b, ..] = task.operands;
        match task.spec.opcode {
            ShowStatus => self.show_status(screen)?,
            GetCursor => {
                self.flush(screen)?;
                let (row, column) = screen.cursor();
                self.set_words(a, &[row, column])?;
            }
            SetFont => self.store(screen.set_font(self.optional_window(task, 1)?, a))?,
            GetWindProp => {
                self.flush(screen)?;
                self.store(screen.window_property(self.window(a)?, b))?;
            }
            DrawPicture | ErasePicture if self.version() == 6 => {
                self.place_picture(task, screen)?
            }
            PictureData => self.picture_data(a, b)?,
            ReadMouse => self.set_words(a, &[1, 1, 0, 0])?,
            MakeMenu => self.branch(false)?,
            BufferScreen => self.store(0)?,
            _ => {
                if let Some(op) = self.op_for(task, screen)? {
                    screen.apply(&op).proceed()?;
                }
            }
        }
        Ok(())
    }

    /// What an instruction with no result asks of the screen, if anything.
    fn op_for(&self, task: &Task, screen: &dyn Screen) -> Result<Option<Op>, Cause> {
        use Opcode::*;
        let [a, b, c, ..] = task.operands;
        let six = self.version() == 6;
        let colours = |read: fn(u16) -> Colour| {
            Ok(Op::SetColour {
                window: self.optional_window(task, 2)?,
                foreground: read(a),
                background: read(b),
            })
        };
        Ok(Some(match (task.spec.opcode, a as i16) {
            (SplitWindow, _) => Op::Split(a),
            (SetWindow, _) => Op::Select(self.window(a)?),
            (EraseWindow, -1) => Op::EraseScreen { unsplit: true },
            (EraseWindow, -2) => Op::EraseScreen { unsplit: false },
            (EraseWindow, _) => Op::EraseWindow(self.window(a)?),
            (EraseLine, 1) => Op::EraseLine(None),
            (EraseLine, 2..) if six => Op::EraseLine(Some(a - 1)),
            (SetCursor, -2 | -1) if six => Op::ShowCursor(a as i16 == -2),
            (SetCursor, _) => Op::SetCursor {
                window: self.optional_window(task, 2)?,
                row: a,
                column: b,
            },
            (SetTextStyle, _) => Op::SetStyle(Style(a as u8 & 15)),
            (BufferMode, _) => Op::BufferMode(a != 0),
            (SetColour, _) => colours(Colour::from_number)?,
            (SetTrueColour, _) => colours(Colour::from_true_colour)?,
            (SoundEffect, _) if matches!(task.optional(0), None | Some(1 | 2)) => Op::Bleep,
            (SetMargins, _) if six => Op::SetMargins {
                window: self.optional_window(task, 2)?,
                left: a,
                right: b,
            },
            (MoveWindow, _) => Op::MoveWindow {
                window: self.window(a)?,
                row: b,
                column: c,
            },
            (WindowSize, _) => Op::ResizeWindow {
                window: self.window(a)?,
                size: Size::new(c, b),
            },
            (ScrollWindow, _) => Op::Scroll {
                window: self.window(a)?,
                rows: b as i16,
            },
            (PutWindProp, _) if b <= LAST_WRITABLE => Op::SetProperty {
                window: self.window(a)?,
                property: b,
                value: c,
            },
            (WindowStyle, _) => {
                let window = self.window(a)?;
                let old = screen.window_property(window, ATTRIBUTES);
                let attributes = [b, old | b, old & !b, old ^ b][usize::from(c & 3)];
                Op::SetAttributes { window, attributes }
            }
            _ => return Ok(None),
        }))
    }

    fn window(&self, operand: u16) -> Result<Window, Cause> {
        match (operand, self.version()) {
            (0 | 1, _) | (2..=7, 6) => Ok(Window::Number(operand as u8)),
            (CURRENT, 6) => Ok(Window::Current),
            _ => {
                self.memory.fault::<()>(Cause::BadWindow)?;
                Ok(Window::Current)
            }
        }
    }

    /// The window that version 6 may name in this operand.
    fn optional_window(&self, task: &Task, index: usize) -> Result<Window, Cause> {
        let operand = task.optional(index).filter(|_| self.version() == 6);
        operand.map_or(Ok(Window::Current), |operand| self.window(operand))
    }

    /// The room between a window's margins.
    pub(super) fn text_width(&self, window: u16, screen: &dyn Screen) -> Result<u16, Cause> {
        let window = self.window(window)?;
        let [width, left, right] = [WIDTH, LEFT_MARGIN, RIGHT_MARGIN]
            .map(|property| screen.window_property(window, property));
        Ok(width.saturating_sub(left).saturating_sub(right))
    }

    /// Draws the status line, in the versions where that is the interpreter's job.
    pub(super) fn show_status(&mut self, screen: &mut dyn Screen) -> Result<(), Stop> {
        if self.version() > 3 {
            return Ok(());
        }
        let progress = match self.story.scoring() {
            Scoring::Standard => Progress::Score {
                points: self.global(1) as i16,
                moves: self.global(2),
            },
            _ => Progress::Time {
                hours: self.global(1),
                minutes: self.global(2),
            },
        };
        let location = self.object_name(self.global(0));
        let status = Status { location, progress };
        screen.apply(&Op::Status(status)).proceed()
    }

    fn set_words(&mut self, array: u16, words: &[u16]) -> Result<(), Cause> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
        self.memory.set_bytes(array.into(), &bytes)
    }

    fn picture_size(&self, number: u16) -> Option<Size> {
        self.pictures()?.size(number, self.screen_size())
    }

    fn picture_data(&mut self, number: u16, array: u16) -> Result<(), Cause> {
        let (words, found) = match (self.picture_size(number), self.pictures()) {
            (_, Some(all)) if number == 0 => ([all.count() as u16, all.release()], all.count() > 0),
            (Some(size), _) => ([size.height, size.width], true),
            _ if number == 0 => ([0, 0], false),
            _ => return self.branch(false),
        };
        self.set_words(array, &words)?;
        self.branch(found)
    }

    fn place_picture(&mut self, task: &Task, screen: &mut dyn Screen) -> Result<(), Stop> {
        let [number, row, column, ..] = task.operands;
        let Some(size) = self.picture_size(number) else {
            return Ok(());
        };
        self.flush(screen)?;
        let cursor = screen.cursor();
        let or = |given, cursor| if given == 0 { cursor } else { given };
        let picture = Picture {
            number,
            row: or(row, cursor.0),
            column: or(column, cursor.1),
            size,
        };
        if task.spec.opcode == Opcode::ErasePicture {
            return screen.apply(&Op::ErasePicture(picture)).proceed();
        }
        let mut pieces = std::iter::once(picture).chain(self.sides_of(picture));
        pieces.try_for_each(|piece| screen.apply(&Op::DrawPicture(piece)).proceed())
    }

    /// The side pieces that hang below `top`, if it is the top of a split border.
    fn sides_of(&self, top: Picture) -> Vec<Picture> {
        let key = (self.story.known(), top.number);
        let mut borders = SPLIT_BORDERS.into_iter();
        let Some((.., sides)) = borders.find(|border| (Some(border.0), border.1) == key) else {
            return Vec::new();
        };
        let side = |(number, is_right)| {
            let size = self.picture_size(number)?;
            let spare = top.size.width.saturating_sub(size.width);
            Some(Picture {
                number,
                row: top.row.saturating_add(top.size.height),
                column: top.column.saturating_add(if is_right { spare } else { 0 }),
                size,
            })
        };
        let sides = sides.into_iter().zip([false, true]);
        sides.filter_map(side).collect()
    }
}
