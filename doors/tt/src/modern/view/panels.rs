//! The held piece, the pieces to come, the figures and the keys.

use kit::{Key, Rect, Screen, Style, art};

use super::layout::Layout;
use crate::modern::options::{COMMANDS, Command, Keys};
use crate::modern::rules::{Action, Piece};
use crate::rules::Kind;
use crate::view::tile::Tile;

/// The least width at which a figure stands beside its label, and not under it.
const FIGURE_WIDTH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Count(u32),
    Seconds(u32),
}

/// Draws what stays the same throughout a game.
pub fn frames(screen: &mut Screen, layout: &Layout) {
    for (area, title) in [(layout.hold, "Hold"), (layout.next, "Next")] {
        if layout.framed {
            art::panel(screen, area, title);
        } else {
            screen.text(
                area.center(title.len()),
                area.y,
                title,
                screen.theme().heading,
            );
        }
    }
    if layout.has_panels {
        art::panel(screen, layout.figures, "Game");
    }
}

pub fn hold(screen: &mut Screen, layout: &Layout, held: Option<(Kind, bool)>) {
    // A piece that cannot be had just now is faint.
    let tile = |(kind, is_free)| {
        (
            kind,
            if is_free {
                Tile::Falling(kind)
            } else {
                Tile::Shadow(kind)
            },
        )
    };
    piece(screen, layout, layout.hold, 0, held.map(tile));
}

pub fn next(screen: &mut Screen, layout: &Layout, kinds: impl IntoIterator<Item = Option<Kind>>) {
    for (index, kind) in kinds.into_iter().enumerate() {
        let shown = kind.map(|kind| (kind, Tile::Falling(kind)));
        piece(screen, layout, layout.next, index, shown);
    }
}

/// Draws a piece, or none, in one of the places under the heading of `panel`, if there is room.
fn piece(
    screen: &mut Screen,
    layout: &Layout,
    panel: Rect,
    index: usize,
    shown: Option<(Kind, Tile)>,
) {
    let (scale, rows) = (layout.scale, layout.scale.rows(2));
    let width = scale.columns(4);
    let place = Rect::new(
        panel.center(width),
        panel.y + 1 + index * (rows + 1),
        width,
        rows,
    );
    if place.bottom() > panel.bottom() {
        return;
    }
    screen.fill(place, ' ', Style::NORMAL);
    let Some((kind, tile)) = shown else {
        return;
    };
    let squares = Piece {
        x: 0,
        y: 0,
        ..Piece::new(kind)
    }
    .squares();
    let across = squares
        .iter()
        .map(|&(x, _)| x as usize + 1)
        .max()
        .unwrap_or(0);
    let left = place.center(scale.columns(across));
    for (x, y) in squares {
        let at = (
            left + scale.columns(x as usize),
            place.y + scale.rows(y as usize + 1) - 1,
        );
        scale.draw(screen, at, y, |y| match squares.contains(&(x, y)) {
            true => tile,
            false => Tile::Empty,
        });
    }
}

/// Draws the figure that has this place in the list, if there is room for so many.
pub fn figure(screen: &mut Screen, layout: &Layout, index: usize, (label, figure): (&str, Figure)) {
    let theme = screen.theme();
    let area = match layout.has_panels {
        true => layout.figures.inset(2, 1),
        false => layout.figures,
    };
    let is_beside = area.width >= FIGURE_WIDTH;
    let step = if is_beside && area.height < 7 { 1 } else { 2 };
    let (first, last) = (
        area.row(step * index),
        area.row(step * index + usize::from(!is_beside)),
    );
    if last.bottom() > area.bottom() {
        return;
    }
    let words = match figure {
        Figure::Count(count) => count.to_string(),
        Figure::Seconds(seconds) => format!("{}:{:02}", seconds / 60, seconds % 60),
    };
    let words = text::fit(&words, last.width);
    screen.fill(last, ' ', Style::NORMAL);
    screen.text(first.x, first.y, label, theme.text);
    screen.text(last.right() - words.len(), last.y, words, theme.key);
}

/// Lists the keys, if there is room. A tap on a line presses its key.
pub fn keys(screen: &mut Screen, layout: &Layout, keys: Keys, is_battle: bool) {
    let (Some(mut area), theme) = (layout.keys, screen.theme()) else {
        return;
    };
    if layout.has_panels {
        art::panel(screen, area, "Keys");
        area = area.inset(2, 1);
    }
    let lines = COMMANDS.into_iter().zip(keys.0);
    let lines = lines.filter(|((command, _), _)| !(is_battle && *command == Command::Pause));
    for (index, ((command, job), ch)) in lines.enumerate() {
        let (row, is_usual) = (area.row(index), Keys::default().0.get(index) == Some(&ch));
        // Few steer with the letters, unless they have chosen them.
        let name = match command {
            _ if ch == ' ' => "Space".to_owned(),
            Command::Act(Action::Left) if is_usual => "<-".to_owned(),
            Command::Act(Action::Right) if is_usual => "->".to_owned(),
            Command::Act(Action::SoftDrop) if is_usual => "Down".to_owned(),
            Command::Act(Action::Clockwise) => format!("Up {ch}"),
            _ => ch.to_string(),
        };
        // Esc offers to give up, whatever the letters are bound to.
        let (name, key) = match command {
            Command::Quit if is_battle => ("Esc".to_owned(), Key::Esc),
            _ => (name, Key::Char(ch)),
        };
        screen.text(row.x, row.y, job, theme.text);
        screen.text(row.right() - name.chars().count(), row.y, &name, theme.key);
        screen.button(row, key);
    }
}
