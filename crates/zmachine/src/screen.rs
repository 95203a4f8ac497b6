//! What the machine asks of the host's screen.
//!
//! The screen owns the windows, the cursor, word wrap and paging. One unit is one character
//! cell in every version, and positions count from 1 at the top left, as in the story.

use crate::Size;

/// The host's screen model.
///
/// [`print`](Self::print) and [`apply`](Self::apply) can hold the machine up (see [`Flow`]).
/// The questions cannot, so the machine applies [`Op::Flush`] before it asks for a position.
pub trait Screen {
    /// Prints in the current window. `\n` ends a line; there are no other control characters.
    ///
    /// Whatever is not taken is offered again once the hold is over.
    fn print(&mut self, text: &str) -> Printed;

    /// Carries out `op` and returns [`Flow::Continue`]. Any other answer means that it was
    /// *not* carried out: the same `op` comes again once the hold is over.
    fn apply(&mut self, op: &Op) -> Flow;

    /// The cursor's row and column in the current window.
    fn cursor(&self) -> (u16, u16) {
        (1, 1)
    }

    /// Picks a font and returns the one before it, or 0 if there is no such font.
    /// Font 0 changes nothing and returns the current one.
    fn set_font(&mut self, _window: Window, font: u16) -> u16 {
        u16::from(font <= 1)
    }

    /// Version 6: a window's property.
    ///
    /// 0 and 1 are its y and x; 2 and 3 its height and width; 4 and 5 the cursor's y and x;
    /// 6 and 7 the left and right margins; 8 the newline routine and 9 its countdown; 10 the
    /// style; 11 the colours (background in the high byte); 12 the font; 13 its size (0x0101);
    /// 14 the attributes; 15 the line count; 16 and 17 the true foreground and background.
    fn window_property(&self, _window: Window, _property: u16) -> u16 {
        0
    }

    /// Takes text for the transcript (output stream 2), unwrapped, with the player's commands.
    ///
    /// Called only while the transcript is on, just after the text was printed. The screen
    /// drops it if the current window is not one that is transcribed.
    fn transcribe(&mut self, _text: &str) {}
}

/// Whether the machine may go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on.
    Continue,
    /// Stop with [`Request::Paused`](crate::Request::Paused), for MORE or to drain output.
    Pause,
    /// Version 6: first run this newline routine (window property 8). It may use the screen.
    Interrupt(u16),
}

/// How much of some text the screen took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printed {
    /// All of it.
    All,
    /// This many bytes (none, some or all, ending on a character), and then it held the machine.
    Until(usize, Flow),
}

/// Which window an operation is for. Below version 6 it is always the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// The one that is selected.
    Current,
    /// 0 to 7.
    Number(u8),
}

/// Everything that changes the screen, other than text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    /// The story starts or restarts: clear everything and lay out the first windows.
    Reset,
    /// Show any text held back for word wrap. Precedes questions, input, files and quitting.
    Flush,
    /// Versions 1 to 3: draw the status line.
    Status(Status),
    /// Give the upper window this many rows. In version 3 that also clears it.
    Split(u16),
    /// Select a window: 0 is the lower and 1 the upper; version 6 has up to 7.
    Select(Window),
    /// Clear one window.
    EraseWindow(Window),
    /// Clear the screen; with `unsplit`, also close the upper window and select the lower.
    EraseScreen { unsplit: bool },
    /// Clear from the cursor: this many cells (version 6), or else to the end of the line.
    EraseLine(Option<u16>),
    /// Move the cursor. Stories do pass 0, and places outside the window.
    SetCursor {
        window: Window,
        row: u16,
        column: u16,
    },
    /// Version 6: show or hide the cursor.
    ShowCursor(bool),
    /// Add these styles to the current ones; [`Style::ROMAN`] clears them all.
    SetStyle(Style),
    /// The story turned the header's fixed-pitch bit on or off.
    FixedPitch(bool),
    /// Change the colours.
    SetColour {
        window: Window,
        foreground: Colour,
        background: Colour,
    },
    /// Turn word wrap on or off.
    BufferMode(bool),
    /// A rectangle of text begins at the cursor: remember the column.
    TableStart,
    /// The rectangle's next row: go down one line, back to the remembered column.
    TableRow,
    /// Sound the bell. Sampled sounds are not played.
    Bleep,
    /// Version 6: move a window's top left corner.
    MoveWindow {
        window: Window,
        row: u16,
        column: u16,
    },
    /// Version 6: resize a window.
    ResizeWindow { window: Window, size: Size },
    /// Version 6: set a window's attributes: 1 wraps, 2 scrolls, 4 is transcribed, 8 is buffered.
    SetAttributes { window: Window, attributes: u16 },
    /// Version 6: set a window's margins.
    SetMargins {
        window: Window,
        left: u16,
        right: u16,
    },
    /// Version 6: scroll a window up, or down if negative.
    Scroll { window: Window, rows: i16 },
    /// Version 6: write a property, 0 to 15 (see [`Screen::window_property`]).
    SetProperty {
        window: Window,
        property: u16,
        value: u16,
    },
    /// Version 6: draw a picture.
    DrawPicture(Picture),
    /// Version 6: clear the place of a picture.
    ErasePicture(Picture),
    /// A line from one of the [`Traces`](crate::Traces), to show apart from the story's text.
    Trace(String),
}

/// A picture and its place in the current window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Its number in the picture file.
    pub number: u16,
    /// The top row. The machine has already put the cursor's in place of 0.
    pub row: u16,
    /// The left column, likewise.
    pub column: u16,
    /// In cells. A side may be 0, and then there is nothing to draw.
    pub size: Size,
}

/// The status line of versions 1 to 3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// Where the player is.
    pub location: String,
    /// The right-hand side.
    pub progress: Progress,
}

/// How far a game has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Points and moves.
    Score { points: i16, moves: u16 },
    /// The time of day, on a 24-hour clock.
    Time { hours: u16, minutes: u16 },
}

/// A set of text styles, in the story's own bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style(pub u8);

impl Style {
    /// No style.
    pub const ROMAN: Self = Self(0);
    /// Reverse video.
    pub const REVERSE: Self = Self(1);
    /// Bold.
    pub const BOLD: Self = Self(2);
    /// Italic, or underlined.
    pub const ITALIC: Self = Self(4);
    /// Fixed pitch.
    pub const FIXED: Self = Self(8);

    /// Whether all of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A colour that a story asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// Leave it as it is.
    Current,
    /// The screen's own.
    Default,
    /// 2 black, 3 red, 4 green, 5 yellow, 6 blue, 7 magenta, 8 cyan, 9 white,
    /// 10 light grey, 11 medium grey, 12 dark grey.
    Standard(u8),
    /// Five bits each of red (lowest), green and blue.
    True(u16),
    /// Version 6: that of the cell under the cursor.
    UnderCursor,
    /// Version 6: no background.
    Transparent,
}

/// The Standard's true colour for one of the colours 2 to 12, and black for any other number.
pub fn true_colour(number: u8) -> u16 {
    const TRUE_COLOURS: [u16; 11] = [
        0x0000, 0x001d, 0x0340, 0x03bd, 0x59a0, 0x7c1f, 0x77a0, 0x7fff, 0x5ad6, 0x4631, 0x2d6b,
    ];
    let index = usize::from(number.wrapping_sub(2));
    TRUE_COLOURS.get(index).copied().unwrap_or(0)
}

impl Colour {
    /// Reads an operand of `set_colour`. An unknown number changes nothing.
    pub fn from_number(number: u16) -> Self {
        match number {
            1 => Self::Default,
            2..=12 => Self::Standard(number as u8),
            15 => Self::Transparent,
            255 | 0xffff => Self::UnderCursor,
            _ => Self::Current,
        }
    }

    /// Reads an operand of `set_true_colour`.
    pub fn from_true_colour(value: u16) -> Self {
        match value as i16 {
            0.. => Self::True(value),
            -1 => Self::Default,
            -3 => Self::UnderCursor,
            -4 => Self::Transparent,
            _ => Self::Current,
        }
    }
}
