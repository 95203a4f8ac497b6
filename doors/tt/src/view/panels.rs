//! The panels on either side of the well.

use kit::{Key, Rect, Screen, Style, art};

use super::layout::Layout;
use super::tile::{self, Tile};
use super::title;
use crate::controls::{COMMANDS, Controls};
use crate::options::Options;
use crate::rules::{Action, Kind, Piece, Tetris};

const LABELS: [&str; 4] = ["Level", "Score", "Pieces", "Rows"];
/// The least width at which a figure stands beside its label, and not under it.
const FIGURE_WIDTH: usize = 11;
/// The least width at which the keys are shown with their arrows.
const KEYS_WIDTH: usize = 17;
const MINIATURES: [&str; 7] = ["▀█▀", "▄▄▄▄", "█▀▀", "▀▀█", "██", "▄█▀", "▀█▄"];
/// The same for a list with no blank rows, in which those would run together.
const SWATCHES: [&str; 7] = ["■ T", "■ I", "■ L", "■ J", "■ O", "■ S", "■ Z"];
const ARROWS: [(Key, &str); 4] = [
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
];

/// What the panel of keys is for.
#[derive(Clone, Copy)]
pub enum Keypad {
    Playing,
    /// It lights up the key that was just pressed.
    Recorded(Option<Action>),
}

/// What is free in a panel.
fn inside(layout: &Layout, panel: Rect) -> Rect {
    if layout.framed {
        panel.inset(2, 1)
    } else {
        panel
    }
}

/// Draws a panel's frame, if it has one, and returns what is free in it.
fn open(screen: &mut Screen, layout: &Layout, panel: Rect, title: &str) -> Rect {
    if layout.framed {
        art::panel(screen, panel, title);
    }
    inside(layout, panel)
}

/// The row for one of `count` lines in the middle of `area`, with blank rows between if they fit.
fn list_row(area: Rect, count: usize, index: usize) -> Rect {
    let step = if 2 * count - 1 <= area.height { 2 } else { 1 };
    let list = area.middle(area.width, step * (count - 1) + 1);
    list.row(step * index)
}

/// The rows for a label and for its figure.
fn figure_rows(area: Rect, index: usize) -> (Rect, Rect) {
    let count = LABELS.len();
    if area.width >= FIGURE_WIDTH {
        let row = list_row(area, count, index);
        return (row, row);
    }
    let list = area.middle(area.width, 2 * count);
    (list.row(2 * index), list.row(2 * index + 1))
}

/// Draws all that stays the same throughout a game.
pub fn frames(screen: &mut Screen, layout: &Layout, options: &Options, keypad: Keypad) {
    let theme = screen.theme();
    if let Some(area) = layout.badge {
        title::badge(screen, area);
    }
    if let Some(area) = layout.logo {
        title::logo(screen, area);
    }
    if let Some(panel) = layout.tally {
        let area = open(screen, layout, panel, "Tally");
        tally(screen, area);
    }
    let area = open(screen, layout, layout.figures, "Game");
    for (index, label) in LABELS.into_iter().enumerate() {
        screen.text(area.x, figure_rows(area, index).0.y, label, theme.text);
    }
    let (level, row) = (options.level.to_string(), figure_rows(area, 0).1);
    screen.text(row.right() - level.len(), row.y, &level, theme.strong);
    match layout.next {
        Some(panel) if layout.framed => art::panel(screen, panel, "Next"),
        Some(panel) => drop(screen.text(panel.x, panel.y, "Next", theme.text)),
        None => {}
    }
    if let Some(panel) = layout.keys {
        let area = open(screen, layout, panel, "Keys");
        match keypad {
            Keypad::Playing => keys(screen, area, &options.controls),
            Keypad::Recorded(pressed) => lamps(screen, area, pressed),
        }
    }
}

fn lamps(screen: &mut Screen, area: Rect, pressed: Option<Action>) {
    let theme = screen.theme();
    for (index, (action, (_, job))) in Action::ALL.into_iter().zip(COMMANDS).enumerate() {
        let row = list_row(area, Action::ALL.len(), index);
        let style = match pressed == Some(action) {
            true => theme.bar_key(),
            false => theme.faint,
        };
        screen.fill(row, ' ', style);
        screen.text(row.center(job.len()), row.y, job, style);
    }
}

fn tally(screen: &mut Screen, area: Rect) {
    let spaced = area.height >= 2 * Kind::ALL.len() - 1;
    for kind in Kind::ALL {
        let (row, ink) = (tally_row(area, kind), tile::color(kind).ink());
        if !spaced {
            screen.text(row.x, row.y, SWATCHES[kind as usize], ink);
        } else if screen.look().has_color_blocks() {
            screen.text(row.x, row.y, MINIATURES[kind as usize], ink);
        } else {
            Tile::Settled(kind).draw(screen, row.x, row.y);
        }
        let worth = format!("{} pt", kind.points());
        screen.text(row.center(worth.len()), row.y, &worth, screen.theme().faint);
    }
}

fn tally_row(area: Rect, kind: Kind) -> Rect {
    list_row(area, Kind::ALL.len(), kind as usize)
}

/// Lists the keys. A tap on a line presses its key.
fn keys(screen: &mut Screen, area: Rect, controls: &Controls) {
    let (theme, wide) = (screen.theme(), area.width >= KEYS_WIDTH);
    let count = COMMANDS.len() + usize::from(wide);
    let mut line = |index, job: &str, name: &str, arrow: &str, key| {
        let row = list_row(area, count, index);
        screen.text(row.x, row.y, job, theme.text);
        if wide {
            screen.text(row.x + "Rotate ".len(), row.y, name, theme.key);
        }
        let last = if wide { arrow } else { name };
        screen.text(row.right() - last.chars().count(), row.y, last, theme.key);
        screen.button(row, key);
    };
    for (index, (&(command, job), key)) in COMMANDS.iter().zip(controls.keys.0).enumerate() {
        let arrow = ARROWS
            .into_iter()
            .find(|(arrow, _)| controls.command(*arrow) == Some(command));
        let arrow = arrow.map_or("", |(_, name)| name);
        let taken = if wide {
            "Rotate ".len() + arrow.len()
        } else {
            job.len()
        };
        let name = match key {
            ' ' if taken + " Space".len() <= area.width => "Space".to_owned(),
            ' ' => "Sp".to_owned(),
            _ => key.to_string(),
        };
        line(index, job, &name, arrow, Key::Char(key));
    }
    if wide {
        line(COMMANDS.len(), "Redraw", "Ctrl-L", "", Key::Ctrl('l'));
    }
}

/// All that changes in the panels when a piece comes to rest.
#[derive(Clone, Copy)]
pub struct Figures {
    /// As [`LABELS`] names them, after the level.
    totals: [u32; 3],
    counts: [u32; Kind::ALL.len()],
    next: Piece,
}

impl Figures {
    pub fn of(game: &Tetris) -> Self {
        Self {
            totals: [game.score, game.pieces(), game.rows],
            counts: game.counts,
            next: game.next,
        }
    }

    pub fn draw(&self, screen: &mut Screen, layout: &Layout) {
        let (area, style) = (inside(layout, layout.figures), screen.theme().key);
        for (index, total) in (1..).zip(self.totals) {
            number(screen, figure_rows(area, index).1, total, style);
        }
        if let Some(panel) = layout.tally {
            for (kind, count) in Kind::ALL.into_iter().zip(self.counts) {
                number(screen, tally_row(inside(layout, panel), kind), count, style);
            }
        }
        if let Some(panel) = layout.next {
            let label = usize::from(!layout.framed);
            let area = inside(layout, panel).split_top(label).1;
            preview(screen, layout, area, self.next);
        }
    }
}

/// Writes a number that only ever grows, against the right end of `row`.
fn number(screen: &mut Screen, row: Rect, mut number: u32, style: Style) {
    for x in (row.x..row.right()).rev() {
        screen.put(x, row.y, char::from(b'0' + (number % 10) as u8), style);
        number /= 10;
        if number == 0 {
            break;
        }
    }
}

fn preview(screen: &mut Screen, layout: &Layout, area: Rect, piece: Piece) {
    screen.fill(area, ' ', Style::NORMAL);
    let (scale, squares) = (layout.shaft.scale, piece.squares());
    let columns = squares.map(|(x, _)| x);
    let left = columns.into_iter().fold(i8::MAX, i8::min);
    let right = columns.into_iter().fold(i8::MIN, i8::max);
    let (top, bottom) = (squares[0].1, squares[3].1);
    let place = area.middle(
        scale.columns((right - left + 1) as usize),
        scale.rows((bottom - top + 1) as usize),
    );
    for (x, y) in squares {
        let column = place.x + scale.columns((x - left) as usize);
        let row = place.y + scale.rows((y - top + 1) as usize) - 1;
        scale.draw(screen, (column, row), y - top, |row| {
            if squares.contains(&(x, top + row)) {
                Tile::Falling(piece.kind)
            } else {
                Tile::Empty
            }
        });
    }
}
