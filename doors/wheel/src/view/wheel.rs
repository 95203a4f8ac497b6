//! The top of the wheel, rising from the foot of the screen under its pointer.

use std::f32::consts::TAU;

use kit::art::Canvas;
use kit::{Cell, Color, Look, Rect, Screen, Style};

use crate::wedge::{WEDGES, Wedge};
use crate::words;

const WIDTH: usize = 51;
const MIDDLE: usize = WIDTH / 2;
const TOP: usize = 12;
const ROWS: usize = 10;
/// Distances from the axle, in pixels. The axle is below the picture.
const RADIUS: f32 = 26.0;
const RIM: f32 = 24.6;
const LABELS: f32 = 21.0;
const HUB_RIM: f32 = 14.6;
const HUB: f32 = 13.4;
const WEDGE_ANGLE: f32 = TAU / WEDGES.len() as f32;

/// What lies at a point of the picture.
#[derive(Clone, Copy)]
enum Part {
    Rim,
    Wedge(usize),
    Hub,
}

/// How finely the wheel is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Sharp,
    /// No labels, and wedges of whole cells: far fewer bytes, for a wheel too fast to read.
    Blurred,
}

/// Draws the wheel with `position` under the pointer: a wedge's index, or a point between two.
pub fn draw(screen: &mut Screen, left: usize, position: f32, detail: Detail) {
    if screen.look().has_blocks() {
        draw_pixels(screen, left, position, detail);
    } else {
        draw_characters(screen, left, position);
    }
    if detail == Detail::Sharp {
        labels(screen, left, position);
    }
    pointer(screen, left + MIDDLE);
}

/// Names the wedge at `position` in the hub.
pub fn hub(screen: &mut Screen, left: usize, position: f32) {
    let name = words::wedge_name(Wedge::at(position.round() as usize));
    let window = Rect::new(left + MIDDLE - 6, TOP + ROWS - 1, 13, 1);
    screen.fill(window, ' ', Style::NORMAL);
    let x = window.center(name.len());
    screen.text(x, window.y, &name, Color::Yellow.ink());
}

/// What lies in the upper and the lower half of a cell.
fn halves(x: usize, row: usize, position: f32) -> [Option<Part>; 2] {
    [0.5, 1.5].map(|half| part(x, (2 * row) as f32 + half, position))
}

/// `y` is in pixels from the top of the wheel.
fn part(x: usize, y: f32, position: f32) -> Option<Part> {
    let (across, up) = (x as f32 - MIDDLE as f32, RADIUS - y);
    match across.hypot(up) {
        ..HUB => Some(Part::Hub),
        ..HUB_RIM => Some(Part::Rim),
        ..RIM => {
            let index = (position + across.atan2(up) / WEDGE_ANGLE).round();
            Some(Part::Wedge(index.rem_euclid(WEDGES.len() as f32) as usize))
        }
        ..RADIUS => Some(Part::Rim),
        _ => None,
    }
}

/// Always a dim colour, so that a label can be written on it.
fn color(index: usize, look: Look) -> Color {
    const CASH: [Color; 4] = [Color::Red, Color::Blue, Color::Magenta, Color::Cyan];
    match Wedge::at(index) {
        _ if !look.has_color() && !look.has_blocks() => Color::Black,
        _ if !look.has_color() => [Color::Gray, Color::Black][index % 2],
        Wedge::Bankrupt => Color::Black,
        Wedge::LoseATurn => Color::Gray,
        Wedge::FreeSpin | Wedge::Time => Color::Green,
        Wedge::Cash(_) => CASH[index % CASH.len()],
    }
}

fn draw_pixels(screen: &mut Screen, left: usize, position: f32, detail: Detail) {
    let look = screen.look();
    let paint = |part| match part {
        Part::Rim if look.has_color() => Color::Yellow,
        Part::Rim => Color::Gray,
        Part::Wedge(index) => color(index, look),
        Part::Hub => Color::Black,
    };
    let mut canvas = Canvas::new(WIDTH, 2 * ROWS);
    for row in 0..ROWS {
        for x in 0..WIDTH {
            match halves(x, row, position) {
                [Some(Part::Wedge(upper)), Some(Part::Wedge(lower))]
                    if upper == lower || detail == Detail::Blurred =>
                {
                    screen.set(left + x, TOP + row, solid(color(upper, look), look));
                }
                halves => {
                    for (y, part) in (2 * row..).zip(halves) {
                        if let Some(part) = part {
                            canvas.set(x, y, paint(part));
                        }
                    }
                }
            }
        }
    }
    canvas.draw(screen, left, TOP);
}

/// The cheapest cell of one colour: a space, except where that would take reverse video.
fn solid(color: Color, look: Look) -> Cell {
    if look.has_color() || color == Color::Black {
        Cell::new(' ', Color::White.on(color))
    } else {
        Cell::new('█', color.ink())
    }
}

fn draw_characters(screen: &mut Screen, left: usize, position: f32) {
    let look = screen.look();
    for row in 0..ROWS {
        for x in 0..WIDTH {
            let (ch, style) = match halves(x, row, position) {
                [Some(Part::Rim), _] | [_, Some(Part::Rim)] => ('o', Color::Yellow.ink()),
                [Some(Part::Wedge(index)), _] if look.has_color() => {
                    (' ', Color::White.on(color(index, look)))
                }
                [Some(Part::Wedge(index)), _] => ([':', ' '][index % 2], Style::NORMAL),
                _ => continue,
            };
            screen.put(left + x, TOP + row, ch, style);
        }
    }
}

fn labels(screen: &mut Screen, left: usize, position: f32) {
    for (index, wedge) in WEDGES.into_iter().enumerate() {
        let (sin, cos) = ((index as f32 - position) * WEDGE_ANGLE).sin_cos();
        let row = ((RADIUS - LABELS * cos) / 2.0) as usize;
        let (label, ink) = match wedge {
            Wedge::Cash(money @ 1000..) => (money.to_string(), Color::Yellow),
            Wedge::Cash(money) => (money.to_string(), Color::White),
            Wedge::Bankrupt => ("BANK".into(), Color::LightRed),
            Wedge::LoseATurn => ("LOSE".into(), Color::Blue),
            Wedge::FreeSpin => ("FREE".into(), Color::White),
            Wedge::Time => ("TIME".into(), Color::Yellow),
        };
        if row < ROWS {
            let x = MIDDLE as f32 + LABELS * sin - (label.len() - 1) as f32 / 2.0;
            let style = ink.on(color(index, screen.look()));
            screen.text(left + x.round() as usize, TOP + row, &label, style);
        }
    }
}

fn pointer(screen: &mut Screen, x: usize) {
    if screen.look().has_blocks() {
        screen.text(x - 2, TOP - 1, "▀███▀", Style::BOLD);
        screen.put(x, TOP, '█', Style::BOLD);
    } else {
        screen.text(x - 1, TOP - 1, "\\ /", Style::BOLD);
        screen.text(x - 1, TOP, " V ", Style::BOLD);
    }
}
