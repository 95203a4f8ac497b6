//! Drawing the story, or its scrollback, and whatever is over and under it.

use kit::{Key, Rect, Screen, Style};

use super::Settings;
use super::foot::{self, BACK, EARLIER, EXIT, Hint, MENU};
use super::panel::Panel;
use crate::model::{Cell, Model, PastText, Pen};

/// What is shown besides the story.
pub enum Overlay<'a> {
    /// Nothing, while the story works.
    None,
    More,
    /// The cursor, waiting for a key.
    Key,
    Line(Typing<'a>),
    Panel(Panel<'a>),
    End,
}

/// A line being typed, and how many of its characters are before the cursor.
#[derive(Clone, Copy)]
pub struct Typing<'a> {
    pub text: &'a str,
    pub cursor: usize,
}

/// Draws everything.
pub fn page(screen: &mut Screen, model: &Model, settings: &Settings, overlay: &Overlay) {
    story(screen, model, settings, overlay);
    let hints: &[Hint] = match overlay {
        Overlay::None | Overlay::Line(_) => &[MENU, EXIT, EARLIER],
        Overlay::More => &[("{Space} More", Key::Char(' ')), MENU, EARLIER],
        Overlay::Key => &[EXIT, EARLIER],
        Overlay::Panel(Panel { field: Some(_), .. }) => &[("{Enter} Done", Key::Enter), BACK],
        Overlay::Panel(_) => &[BACK],
        Overlay::End => &[("{The end.} Press a key.", Key::Enter), EARLIER],
    };
    foot::draw(screen, model.size().width, hints, &settings.title);
    if let Overlay::Panel(panel) = overlay {
        panel.draw(screen);
    }
}

/// Draws the model in the middle of the screen's width, above the last row.
pub fn story(screen: &mut Screen, model: &Model, settings: &Settings, overlay: &Overlay) {
    screen.remove_buttons(screen.area());
    screen.set_cursor(None);
    let (first_indented, indent) = model.indent();
    let indent_of = |y| if y < first_indented { 0 } else { indent };
    for y in 0..screen.size().height.saturating_sub(1) {
        row(screen, model, settings, (indent_of(y), y), model.row(y));
    }
    let (x, y) = model.caret();
    let x = screen.area().center(model.size().width) + indent_of(y) + x;
    let has_no_text = |cell: &Cell| cell.is_space() || cell.pen().is_picture();
    match *overlay {
        Overlay::More => {
            if model.row(y).iter().all(has_no_text) {
                let more = text::fit("[MORE]", screen.size().width.saturating_sub(x));
                screen.text(x, y, more, screen.theme().bar_key());
            }
            screen.button(screen.area().row(y), Key::Char(' '));
        }
        Overlay::Key if !model.cursor_is_hidden() => screen.set_cursor(Some((x, y))),
        Overlay::Line(typing) => {
            let width = model.room().min(screen.size().width.saturating_sub(x));
            let style = settings.palette.typing(model.pen());
            typed_line(screen, Rect::new(x, y, width, 1), typing, style);
        }
        _ => {}
    }
}

/// The rows of the story's screen that the scrollback takes. A status line stays above them.
pub fn past_rows(model: &Model) -> std::ops::Range<usize> {
    let (top, height) = (model.text_area().y, model.size().height);
    (if top <= height / 4 { top } else { 0 })..height
}

/// Draws the scrollback from row `top` of `past`, in place of the running text.
pub fn past(screen: &mut Screen, model: &Model, settings: &Settings, past: &PastText, top: usize) {
    story(screen, model, settings, &Overlay::None);
    let rows = past_rows(model);
    let shown = || past.rows.iter().skip(top).take(rows.len());
    let widest = shown().map(Vec::len).max().unwrap_or(0);
    let indent = model.margin().min(model.size().width - widest);
    let mut shown = shown().map(Vec::as_slice);
    for y in rows.clone() {
        let cells = shown.next().unwrap_or_default();
        row(screen, model, settings, (indent, y), cells);
    }
}

/// Draws a row of the screen, with `cells` so far in from the story's left edge.
fn row(
    screen: &mut Screen,
    model: &Model,
    settings: &Settings,
    (indent, y): (usize, usize),
    cells: &[Cell],
) {
    let width = model.size().width;
    let left = screen.area().center(width);
    let styled = |cell: Cell| kit::Cell::new(cell.ch(), settings.palette.style(cell.pen()));
    // The margin is of the same paper as the far end of the row.
    let paper = match cells.get(width - 1) {
        Some(last) => last.pen(),
        None if y < model.size().height => model.pen(),
        None => Pen::default(),
    };
    for x in 0..screen.size().width {
        let cell = match x.checked_sub(left).filter(|&x| x < width) {
            Some(x) => x.checked_sub(indent).and_then(|x| cells.get(x).copied()),
            None => Some(Cell::blank(Pen::default())),
        };
        screen.set(x, y, styled(cell.unwrap_or(Cell::blank(paper))));
    }
}

/// A line that outgrows its field slides sideways, half a field at a time to spare slow links.
pub fn typed_line(screen: &mut Screen, field: Rect, typing: Typing, style: Style) {
    let excess = (typing.cursor + 1).saturating_sub(field.width.max(1));
    let hidden = excess
        .next_multiple_of((field.width / 2).max(1))
        .min(typing.cursor);
    let shown: String = typing.text.chars().skip(hidden).take(field.width).collect();
    screen.text(field.x, field.y, &shown, style);
    screen.set_cursor(Some((field.x + typing.cursor - hidden, field.y)));
}

#[cfg(test)]
mod tests {
    use kit::{Look, Size};

    use super::*;
    use crate::frontend::full::Palette;

    #[test]
    fn the_cursor_is_on_a_screen_of_any_size() {
        let story = zmachine::assembler::story(5, ".routine main\nrtrue");
        let settings = Settings {
            title: "Tale".to_owned(),
            palette: Palette::MONO,
            more: true,
            margins: true,
        };
        let typing = Typing {
            text: "take the lamp",
            cursor: 13,
        };
        let asking = Panel {
            question: "Name to save as:",
            field: Some(typing),
            ..Panel::default()
        };
        let menu = Panel {
            choices: &[('A', "Anything"); 10],
            ..Panel::default()
        };
        for (width, height) in (1..=80).flat_map(|x| (1..=30).map(move |y| (x, y))) {
            let screen = &mut Screen::new(Size::new(width, height), Look::ANSI);
            let mut model = Model::new(&story, Size::STANDARD);
            model.keep_scrollback();
            model.echo("Some text.\n>");
            model.resize(Size::new(width, height - 1), 1);
            past(screen, &model, &settings, &model.past_text(), 0);
            page(screen, &model, &settings, &Overlay::More);
            page(screen, &model, &settings, &Overlay::Panel(menu));
            for overlay in [Overlay::Line(typing), Overlay::Panel(asking)] {
                page(screen, &model, &settings, &overlay);
                let (x, y) = screen.cursor().unwrap();
                assert!(screen.area().contains(x, y) || !screen.size().holds(Size::SMALLEST));
            }
        }
    }
}
