//! Colour codes: the shortest way from one style to the next.

use std::hint::select_unpredictable;

use super::Snippet;
use crate::{Cell, Charset, Color, Display, Look, Style};

/// The style in which the terminal would print now.
#[derive(Debug, Default)]
pub(crate) struct Pen(Option<Style>);

impl Pen {
    /// Whether `cell` can be printed with no colour code.
    #[inline]
    pub(crate) fn fits(&self, cell: Cell) -> bool {
        // A space shows only its background.
        let showing = select_unpredictable(cell.is_space(), Style::BACKGROUND_BITS, u8::MAX);
        (self.0).is_some_and(|pen| (pen.0 ^ cell.style().0) & showing == 0)
    }

    /// Changes as little as printing `cell` needs. It has been through [`visible`].
    #[inline]
    pub(crate) fn prepare(&mut self, cell: Cell, look: Look, out: &mut Vec<u8>) {
        if !self.fits(cell) {
            self.change_for(cell, look, out);
        }
    }

    #[cold]
    #[inline(never)]
    fn change_for(&mut self, cell: Cell, look: Look, out: &mut Vec<u8>) {
        let style = match self.0 {
            Some(pen) if cell.is_space() && look.has_color() => {
                pen.foreground().on(cell.style().background())
            }
            _ if look.has_color() => cell.style(),
            _ => mono(cell.style()),
        };
        self.set(style, look, out);
    }

    pub(crate) fn set(&mut self, style: Style, look: Look, out: &mut Vec<u8>) {
        if self.0 == Some(style) || look.is_plain() {
            return;
        }
        out.extend_from_slice(b"\x1b[");
        match look.display {
            Display::Color => color_codes(self.0, style, look.charset, out),
            _ if style == Style::BOLD => out.extend_from_slice(b"0;1;"),
            _ if style == Style::REVERSE => out.extend_from_slice(b"0;7;"),
            _ => out.extend_from_slice(b"0;"),
        }
        out.pop();
        out.push(b'm');
        self.0 = Some(style);
    }

    /// Returns to the terminal's own colours.
    pub(crate) fn reset(&mut self, out: &mut Vec<u8>) {
        if self.0.take().is_some() {
            out.extend_from_slice(b"\x1b[0m");
        }
    }
}

fn color_codes(from: Option<Style>, to: Style, charset: Charset, out: &mut Vec<u8>) {
    let mut code = |number: u8| {
        Snippet::number(number).push(out);
        out.push(b';');
    };
    let (ink, paper) = (to.foreground(), to.background());
    // BBS terminals brighten with bold, and only a reset undoes it. Others have codes for it.
    let by_bold = charset != Charset::Utf8;
    let from = match from {
        Some(from) if !by_bold || ink.is_bright() || !from.foreground().is_bright() => Some(from),
        _ => {
            code(0);
            // Only on a BBS terminal are the default colours known.
            (charset == Charset::Cp437).then_some(Style::NORMAL)
        }
    };
    let old_ink = from.map(Style::foreground);
    if by_bold {
        if ink.is_bright() && !old_ink.is_some_and(Color::is_bright) {
            code(1);
        }
        if old_ink.map(Color::dim) != Some(ink.dim()) {
            code(30 + ink.dim() as u8);
        }
    } else if old_ink != Some(ink) {
        code(if ink.is_bright() { 90 } else { 30 } + ink.dim() as u8);
    }
    if from.map(Style::background) != Some(paper) {
        code(40 + paper as u8);
    }
}

/// The style as a terminal without colour shows it.
pub(crate) fn mono(style: Style) -> Style {
    match (style.foreground(), style.background()) {
        (Color::White | Color::Yellow, Color::Black) => Style::BOLD,
        (_, Color::Black) => Style::NORMAL,
        _ => Style::REVERSE,
    }
}

/// What a terminal shows for `cell`.
#[inline]
pub(crate) fn visible(cell: Cell, look: Look) -> Cell {
    if look.has_color() {
        cell
    } else {
        without_color(cell)
    }
}

/// It is kept apart so that [`visible`] is small enough to inline.
#[cold]
#[inline(never)]
fn without_color(cell: Cell) -> Cell {
    let (ink, paper) = (cell.style().foreground(), cell.style().background());
    let two_colors = ink != Color::Black && paper != Color::Black;
    match cell.ch() {
        // Reversing a block of two colours would turn one of them into a hole.
        '▀' | '▄' | '▌' | '▐' | '█' | '▓' | '▒' | '░' if two_colors => {
            Cell::new('█', Style::NORMAL)
        }
        ch => Cell::new(ch, mono(cell.style())),
    }
}
