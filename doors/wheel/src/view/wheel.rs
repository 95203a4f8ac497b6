//! The wheel under its pointer: its top, rising from the foot of an area, or in a low area a
//! strip of wedges that slides past.

use std::f32::consts::TAU;

use kit::art::Canvas;
use kit::{Cell, Color, Look, Rect, Screen, Style};

use crate::wedge::{WEDGES, Wedge};
use crate::words;

/// The size of the whole picture, with its pointer. A smaller area shows the middle of its top.
pub const WIDTH: usize = 51;
pub const HEIGHT: usize = 11;
/// The fewest rows in which the wheel is round.
pub const LEAST_ROUND: usize = 7;
/// The fewest rows in which any wheel is drawn.
pub const LEAST_STRIP: usize = 2;
const STRIP_HEIGHTS: [usize; 2] = [LEAST_STRIP, 3];
const STRIP_WEDGE: usize = 11;

/// Distances from the axle, in pixels. The axle is below the picture.
const RADIUS: f32 = 26.0;
const RIM: f32 = 24.6;
const LABELS: f32 = 20.0;
const HUB_RIM: f32 = 14.6;
const HUB: f32 = 13.4;
/// Twice a wedge's true share, so that BANKRUPT fits across one. Too little shows to tell.
const WEDGE_ANGLE: f32 = 2.0 * TAU / WEDGES.len() as f32;

/// What lies at a point of the picture.
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// How many of `rows` the wheel can use.
pub fn height_within(rows: usize) -> usize {
    match rows {
        _ if rows < LEAST_STRIP => 0,
        ..LEAST_ROUND => rows.min(STRIP_HEIGHTS[1]),
        _ => rows.min(HEIGHT),
    }
}

/// Draws the wheel with `position` under the pointer: a wedge's index, or a point between two.
pub fn draw(screen: &mut Screen, area: Rect, position: f32, detail: Detail) {
    if height_within(area.height) == 0 {
        return;
    }
    screen.fill(area, ' ', Style::NORMAL);
    if area.height < LEAST_ROUND {
        return strip(screen, area, position);
    }
    let face = Face {
        area: area.split_top(1).1,
        position,
    };
    if screen.look().has_blocks() {
        face.pixels(screen, detail);
    } else {
        face.characters(screen);
    }
    if detail == Detail::Sharp {
        face.labels(screen);
    }
    let x = area.center(1);
    if screen.look().has_blocks() {
        screen.text(area.center(5), area.y, "▀███▀", Style::BOLD);
        screen.put(x, area.y + 1, '█', Style::BOLD);
    } else {
        screen.text(area.center(3), area.y, "\\ /", Style::BOLD);
        screen.text(area.center(3), area.y + 1, " V ", Style::BOLD);
    }
}

/// Names the wedge at `position` in the hub, if the area is high enough to show that.
pub fn hub(screen: &mut Screen, area: Rect, position: f32) {
    if area.height >= HEIGHT - 1 {
        let name = words::wedge_name(Wedge::at(position.round() as usize));
        let (x, y) = (
            area.center(name.len()),
            area.y + area.height.min(HEIGHT) - 1,
        );
        screen.text(x, y, &name, screen.theme().key);
    }
}

fn index_at(position: f32) -> usize {
    position.round().rem_euclid(WEDGES.len() as f32) as usize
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

fn label_style(index: usize, look: Look) -> Style {
    let ink = match Wedge::at(index) {
        Wedge::Cash(1000..) | Wedge::Time => Color::Yellow,
        Wedge::Cash(_) | Wedge::FreeSpin => Color::White,
        Wedge::Bankrupt => Color::LightRed,
        Wedge::LoseATurn if look.has_color() => Color::Black,
        Wedge::LoseATurn => Color::White,
    };
    ink.on(color(index, look))
}

/// The cheapest cell of a wedge: a space, except where that would take reverse video or not show.
fn solid(index: usize, look: Look) -> Cell {
    match color(index, look) {
        _ if !look.has_color() && !look.has_blocks() => {
            Cell::new([':', ' '][index % 2], Style::NORMAL)
        }
        color if look.has_color() || color == Color::Black => {
            Cell::new(' ', Color::White.on(color))
        }
        color => Cell::new('█', color.ink()),
    }
}

fn rim_color(look: Look) -> Color {
    if look.has_color() {
        Color::Yellow
    } else {
        Color::Gray
    }
}

/// A rim with the pointer on it, a row of wedges, and a lower rim if there is room.
fn strip(screen: &mut Screen, area: Rect, position: f32) {
    let (look, row) = (screen.look(), area.row(1));
    let [upper, lower] = if look.has_blocks() {
        ['▄', '▀']
    } else {
        ['='; 2]
    };
    screen.fill(area.row(0), upper, rim_color(look).ink());
    if area.height > 2 {
        screen.fill(area.row(2), lower, rim_color(look).ink());
    }
    let pointer = if look.has_blocks() {
        " ▀█▀ "
    } else {
        " \\V/ "
    };
    screen.text(area.center(5), area.y, pointer, Style::BOLD);

    let across = |x: usize| (x as f32 - area.center(1) as f32) / STRIP_WEDGE as f32;
    let columns = (row.x..row.right()).map(|x| (x, index_at(position + across(x))));
    for run in Vec::from_iter(columns).chunk_by(|a, b| a.1 == b.1) {
        let (x, index) = run[0];
        let place = Rect::new(x, row.y, run.len(), 1);
        let cell = solid(index, look);
        screen.fill(place, cell.ch(), cell.style());
        // A name shows whole or not at all.
        let name = words::wedge_name(Wedge::at(index));
        if name.len() <= place.width {
            screen.text(
                place.center(name.len()),
                row.y,
                &name,
                label_style(index, look),
            );
        }
    }
}

/// The round wheel, below its pointer.
struct Face {
    area: Rect,
    position: f32,
}

impl Face {
    /// What lies in the upper and the lower half of a cell.
    fn halves(&self, x: usize, y: usize) -> [Option<Part>; 2] {
        let across = x as f32 - self.area.center(1) as f32;
        [0.5, 1.5].map(|half| {
            let up = RADIUS - (2 * (y - self.area.y)) as f32 - half;
            match across.hypot(up) {
                ..HUB => Some(Part::Hub),
                // In the lowest picture, the hub would be a mere speck.
                ..HUB_RIM if self.area.height >= LEAST_ROUND => Some(Part::Rim),
                ..RIM => Some(Part::Wedge(index_at(
                    self.position + across.atan2(up) / WEDGE_ANGLE,
                ))),
                ..RADIUS => Some(Part::Rim),
                _ => None,
            }
        })
    }

    fn cells(&self) -> impl Iterator<Item = (usize, usize, [Option<Part>; 2])> {
        let area = self.area;
        (area.y..area.bottom())
            .flat_map(move |y| (area.x..area.right()).map(move |x| (x, y, self.halves(x, y))))
    }

    fn pixels(&self, screen: &mut Screen, detail: Detail) {
        let (look, area) = (screen.look(), self.area);
        let paint = |part| match part {
            Part::Rim => rim_color(look),
            Part::Wedge(index) => color(index, look),
            Part::Hub => Color::Black,
        };
        let mut canvas = Canvas::new(area.width, 2 * area.height);
        for (x, y, halves) in self.cells() {
            match halves {
                [Some(Part::Wedge(upper)), Some(Part::Wedge(lower))]
                    if upper == lower || detail == Detail::Blurred =>
                {
                    screen.set(x, y, solid(upper, look));
                }
                _ => {
                    for (pixel, part) in (2 * (y - area.y)..).zip(halves) {
                        if let Some(part) = part {
                            canvas.set(x - area.x, pixel, paint(part));
                        }
                    }
                }
            }
        }
        canvas.draw(screen, area.x, area.y);
    }

    fn characters(&self, screen: &mut Screen) {
        for (x, y, halves) in self.cells() {
            match halves {
                _ if halves.contains(&Some(Part::Rim)) => {
                    screen.put(x, y, 'o', Color::Yellow.ink())
                }
                [Some(Part::Wedge(index)), _] => screen.set(x, y, solid(index, screen.look())),
                _ => {}
            }
        }
    }

    /// A name shows whole or not at all.
    fn labels(&self, screen: &mut Screen) {
        for offset in -3..=3 {
            let wedge = self.position.round() + offset as f32;
            let (sin, cos) = ((wedge - self.position) * WEDGE_ANGLE).sin_cos();
            let middle = self.area.center(1) as f32 + LABELS * sin;
            let y = self.area.y + ((RADIUS - LABELS * cos - 0.5) / 2.0) as usize;
            let index = index_at(wedge);
            let name = words::wedge_name(Wedge::at(index));
            let lines = name
                .rsplit_once(' ')
                .map_or(vec![&*name], |(a, b)| vec![a, b]);
            let place = |(y, line): (usize, &&str)| {
                let left = (middle - (line.len() - 1) as f32 / 2.0).round();
                let x = left as usize;
                let inside = self.area.contains(x, y) && self.area.contains(x + line.len() - 1, y);
                (left >= 0.0 && inside).then_some((x, y))
            };
            let places: Option<Vec<_>> = (y..).zip(&lines).map(place).collect();
            for ((x, y), line) in places.into_iter().flatten().zip(lines) {
                screen.text(x, y, line, label_style(index, screen.look()));
            }
        }
    }
}
