//! Drawing the story, the bar under it, and our own panels over it.

use kit::{Color, Line, Rect, Screen, Style, art};

use super::Palette;
use crate::THEME;
use crate::model::{Cell, Model, Pen};

/// The width of a panel's text, where the terminal allows.
const PANEL_TEXT: usize = 56;

/// What is shown besides the story.
pub enum Overlay<'a> {
    /// Nothing, while the story works.
    None,
    More,
    /// The cursor, waiting for a key.
    Key,
    Line(Typing<'a>),
    /// A panel, and perhaps a field in its last row.
    Panel(&'a [Line], Option<Typing<'a>>),
    End,
}

/// A line being typed, and how many of its characters are before the cursor.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    pub text: &'a str,
    pub cursor: usize,
}

/// Draws the model in the middle of the screen's width.
pub fn story(screen: &mut Screen, model: &Model, palette: &Palette, overlay: &Overlay) {
    let size = screen.size();
    let left = screen.area().center(model.size().width);
    let paper = kit::Cell::new(' ', palette.style(Pen::default()));
    let styled = |cell: &Cell| kit::Cell::new(cell.ch(), palette.style(cell.pen()));
    for y in 0..size.height.saturating_sub(1) {
        let row = model.row(y);
        for x in 0..size.width {
            let cell = x.checked_sub(left).and_then(|x| row.get(x));
            screen.set(x, y, cell.map_or(paper, styled));
        }
    }
    let (x, y) = model.caret();
    screen.set_cursor(None);
    let has_no_text = |cell: &Cell| cell.is_space() || cell.pen().is_picture();
    match *overlay {
        Overlay::More if model.row(y).iter().all(has_no_text) => {
            screen.text(left + x, y, "[MORE]", Style::REVERSE);
        }
        Overlay::Key if !model.cursor_is_hidden() => screen.set_cursor(Some((left + x, y))),
        Overlay::Line(typing) => {
            let field = Rect::new(left + x, y, model.room(), 1);
            line(screen, field, typing, palette.typing(model.pen()));
        }
        Overlay::Panel(lines, typing) => panel(screen, lines, typing),
        _ => {}
    }
}

/// Draws the last row: the keys that work now, the story's name and the time left.
pub fn bar(screen: &mut Screen, title: &str, overlay: &Overlay) {
    let keys = match overlay {
        Overlay::None | Overlay::Line(_) => "{Esc} Menu  {^X} Exit",
        Overlay::More => "{Space} More  {Esc} Menu",
        Overlay::Key => "{^X} Exit",
        Overlay::Panel(..) => "{Esc} Back",
        Overlay::End => "{The end.} Press a key.",
    };
    let (width, y) = (screen.size().width, screen.size().height - 1);
    screen.fill(Rect::new(0, y, width, 1), ' ', Style::FAINT);
    // The terminal blanks all of its status area, so what is ours has to end before that.
    let status = width.saturating_sub(34 + 1);
    let keys = Line::marked(keys, Style::FAINT, Color::Cyan.ink());
    let end = screen.line(1, y, &keys) + 2;
    if end < status {
        screen.text(end, y, text::fit(title, status - end), Style::FAINT);
    }
    let fits = status >= end - 1;
    screen.reserve_status(
        Rect::new(status, y, if fits { 34 } else { 0 }, 1),
        Style::FAINT,
    );
}

/// Lays out `text` for a panel on a screen `width` wide.
pub fn paragraph(text: &str, width: usize, style: Style) -> Vec<Line> {
    let lines = textwrap::wrap(text, PANEL_TEXT.min(width.saturating_sub(6)).max(1));
    let styled = |line| Line::new(style, line);
    lines.into_iter().map(styled).collect()
}

fn panel(screen: &mut Screen, lines: &[Line], typing: Option<Typing>) {
    let size = screen.size();
    let field_rows = usize::from(typing.is_some());
    // If it is too tall the top gives way, since the question is at the bottom.
    let room = size.height.saturating_sub(3 + field_rows);
    let lines = &lines[lines.len().saturating_sub(room)..];
    let widest = lines.iter().map(Line::width).max().unwrap_or(0);
    let width = (widest.max(field_rows * PANEL_TEXT) + 6).min(size.width);
    let padding = usize::from(lines.len() + 2 <= room);
    let height = lines.len() + field_rows + 2 + 2 * padding;
    let top = size.height.saturating_sub(height + 1) / 2;
    let area = Rect::new(screen.area().center(width), top, width, height);
    art::panel(screen, area, "");
    let inside = area.inset(3, 1 + padding);
    for (y, text) in (inside.y..).zip(lines) {
        screen.line(inside.x, y, text);
    }
    if let Some(typing) = typing {
        let field = Rect::new(inside.x, inside.y + lines.len(), inside.width, 1);
        screen.fill(field, ' ', THEME.bar);
        line(screen, field, typing, THEME.bar);
    }
}

/// A line that outgrows its field slides sideways, half a field at a time to spare slow links.
fn line(screen: &mut Screen, field: Rect, typing: Typing, style: Style) {
    let excess = (typing.cursor + 1).saturating_sub(field.width.max(1));
    let hidden = excess
        .next_multiple_of((field.width / 2).max(1))
        .min(typing.cursor);
    let shown: String = typing.text.chars().skip(hidden).take(field.width).collect();
    screen.text(field.x, field.y, &shown, style);
    screen.set_cursor(Some((field.x + typing.cursor - hidden, field.y)));
}
