//! The story's screen, held in memory. The machine draws on it and either frontend shows it.
//!
//! Versions 1 to 5, 7 and 8 are treated as version 6 with two of its eight windows. The line
//! that is being typed is never in the model: the frontend adds it, and echoes it when it is done.

mod cell;
mod grid;
mod input;
mod margins;
mod ops;
mod picture;
mod prompt;
mod resize;
mod scrollback;
mod status;
#[cfg(test)]
mod tests;
mod text;
mod window;
mod wrap;

use kit::{Rect, Size};
use serde::{Deserialize, Serialize};
use zmachine::{Flow, Known, Op, Printed, Screen, Story};

pub use cell::{Cell, Pen};
use grid::Grid;
use resize::Drawn;
pub use scrollback::PastText;
use scrollback::Scrollback;
use status::StatusLine;
use window::{SCROLLS, TRANSCRIBED, Window};

/// The header has one byte for each.
pub const LARGEST: Size = Size::new(255, 255);
pub const SMALLEST: Size = Size::new(10, 3);

const LOWER: usize = 0;
const UPPER: usize = 1;
const GRAPHICS_FONT: u16 = 3;
/// The machine counts erasing or scrolling a whole screen as one instruction, so the model ends
/// a slice itself after this many cells: a few screens of the largest size.
const CELLS_PER_SLICE: usize = 1 << 18;
/// Such a slice counts as printing this many characters, so that a loop of drawing is ended too.
const PRINTED_PER_SLICE: usize = 500;

/// What the frontend that shows the model needs from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrontendNeeds {
    /// Stop for MORE.
    pub pages: bool,
    /// Stop before losing text that has not been shown, for a frontend that prints every line.
    pub streams: bool,
    pub graphics_font: bool,
}

/// Why the model has paused the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hold {
    /// The player has to read on first.
    #[default]
    More,
    /// The frontend has to print what is unshown first.
    Unshown,
    /// Other callers have to have their turn first.
    Busy,
}

/// It is stored with a player's place, so a field's name must stay and a new one needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    version: u8,
    grid: Grid,
    windows: [Window; 8],
    selected: u8,
    status: Option<StatusLine>,
    /// Held back until it is known which line it goes on.
    word: Vec<Cell>,
    after_space: bool,
    table_column: u16,
    cursor_hidden: bool,
    interrupt: text::Interrupt,
    /// Whether the newline routine has already run for the line that is about to end.
    line_counted: bool,
    /// Whether newline routines run after their new line, which one release of Zork Zero needs.
    interrupts_late: bool,
    /// Whether the lower window has text that came since the last prompt.
    unread: bool,
    /// Whether the story has asked for a fixed pitch through its header.
    #[serde(default)]
    fixed_pitch: bool,
    #[serde(default)]
    margin: u8,
    #[serde(skip)]
    scrollback: Option<Scrollback>,
    /// The screen before it was resized, until something is drawn on the new one.
    #[serde(skip)]
    drawn: Option<Box<Drawn>>,
    #[serde(skip)]
    pub needs: FrontendNeeds,
    #[serde(skip)]
    pub hold: Hold,
    /// Output that is not for the screen. Whoever acts on it takes it.
    #[serde(skip)]
    pub bleeped: bool,
    #[serde(skip)]
    pub transcript: String,
    /// Characters printed since the last prompt.
    #[serde(skip)]
    printed: usize,
}

impl Model {
    pub fn new(story: &Story, size: Size) -> Self {
        let mut model = Self {
            version: story.version(),
            grid: Grid::new(usable(size), Pen::default()),
            windows: Default::default(),
            selected: 0,
            status: None,
            word: Vec::new(),
            after_space: false,
            table_column: 0,
            cursor_hidden: false,
            interrupt: text::Interrupt::default(),
            line_counted: false,
            interrupts_late: story.known() == Some(Known::ZorkZero) && story.release() == 393,
            unread: false,
            fixed_pitch: false,
            margin: 0,
            scrollback: None,
            drawn: None,
            needs: FrontendNeeds::default(),
            hold: Hold::default(),
            bleeped: false,
            transcript: String::new(),
            printed: 0,
        };
        model.reset();
        model
    }

    pub fn size(&self) -> Size {
        self.grid.size()
    }

    /// Whether the story places all its windows itself, as version 6 does.
    pub fn has_own_layout(&self) -> bool {
        self.version == 6
    }

    pub fn row(&self, y: usize) -> &[Cell] {
        self.grid.row(y)
    }

    /// The cursor's column and row. The column may be just past the last.
    pub fn caret(&self) -> (usize, usize) {
        let ((x, y), size) = (self.window().cursor(), self.size());
        (x.min(size.width), y.min(size.height - 1))
    }

    pub fn cursor_is_hidden(&self) -> bool {
        self.cursor_hidden
    }

    /// The first row of the lower window.
    pub fn text_top(&self) -> usize {
        self.windows[LOWER].y.into()
    }

    /// The window of the running text. A story of version 6 may choose any that scrolls.
    fn text_window(&self) -> usize {
        match self.version == 6 && self.window().has(SCROLLS) {
            true => self.current(),
            false => LOWER,
        }
    }

    /// Where the running text is.
    pub fn text_area(&self) -> Rect {
        self.grid.clip(self.windows[self.text_window()].area())
    }

    pub fn printed(&self) -> usize {
        self.printed
    }

    /// Counts what is printed from here on.
    pub fn restart_count(&mut self) {
        self.printed = 0;
    }

    /// Notes that other callers have had their turn.
    pub fn begin_slice(&mut self) {
        if std::mem::take(&mut self.grid.work) > CELLS_PER_SLICE {
            self.printed += PRINTED_PER_SLICE;
        }
    }

    fn is_busy(&self) -> bool {
        self.grid.work > CELLS_PER_SLICE
    }

    /// Notes that the dumb frontend has printed everything.
    pub fn mark_shown(&mut self) {
        (0..self.size().height).for_each(|y| self.grid.mark_row(y, false));
    }

    /// Whether a row may have changed since it was last shown.
    pub fn is_touched(&self, y: usize) -> bool {
        self.grid.is_touched(y)
    }

    /// Notes that the player has read everything.
    pub fn mark_read(&mut self) {
        self.unread = false;
        self.windows.iter_mut().for_each(Window::mark_read);
    }

    fn current(&self) -> usize {
        self.index(zmachine::Window::Number(self.selected))
    }

    fn index(&self, window: zmachine::Window) -> usize {
        match window {
            zmachine::Window::Current => self.current(),
            zmachine::Window::Number(number) => usize::from(number) % self.windows.len(),
        }
    }

    fn window(&self) -> &Window {
        &self.windows[self.current()]
    }

    fn window_mut(&mut self) -> &mut Window {
        &mut self.windows[self.current()]
    }

    /// The window whose pen and font `index` uses: only in version 6 has each its own.
    fn pen_owner(&self, index: usize) -> usize {
        if self.version == 6 { index } else { LOWER }
    }

    /// The pen in which text is printed and typed now.
    pub fn pen(&self) -> Pen {
        self.windows[self.pen_owner(self.current())].pen
    }

    fn pause(&mut self, hold: Hold) -> Flow {
        self.hold = hold;
        Flow::Pause
    }
}

/// The nearest size that a model can have.
fn usable(size: Size) -> Size {
    Size {
        width: size.width.clamp(SMALLEST.width, LARGEST.width),
        height: size.height.clamp(SMALLEST.height, LARGEST.height),
    }
}

impl Screen for Model {
    fn print(&mut self, text: &str) -> Printed {
        self.print_text(text)
    }

    fn apply(&mut self, op: &Op) -> Flow {
        self.apply_op(op)
    }

    fn cursor(&self) -> (u16, u16) {
        (self.window().property(4), self.window().property(5))
    }

    fn set_font(&mut self, window: zmachine::Window, font: u16) -> u16 {
        let window = &mut self.windows[self.pen_owner(self.index(window))];
        match font {
            0 => window.font,
            1 | 4 => std::mem::replace(&mut window.font, font),
            GRAPHICS_FONT if self.needs.graphics_font => std::mem::replace(&mut window.font, font),
            _ => 0,
        }
    }

    fn window_property(&self, window: zmachine::Window, property: u16) -> u16 {
        self.windows[self.index(window)].property(property)
    }

    fn transcribe(&mut self, text: &str) {
        if self.window().has(TRANSCRIBED) {
            self.transcript.push_str(text);
        }
    }
}
