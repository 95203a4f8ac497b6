//! A lane for each racer: the name, the craft on its way, the chequered line and the place.

use kit::matches::Viewpoint;
use kit::{Color, Rect, Screen, Style};

use super::craft::{Craft, FLEET};
use super::ordinal;
use crate::race::{Race, Racer, Status};
use crate::view::scenery::{self, CITY_ROWS};

const LINE_WIDTH: usize = 2;
/// The columns beyond the line, for a place or a speed. A wide sky has room for a word after it.
const FIGURE_WIDTH: usize = 5;
const REMARK_WIDTH: usize = 4;
const WIDE_SKY: usize = 60;

pub fn draw(screen: &mut Screen, sky: Rect, race: &Race, view: &Viewpoint) {
    let seats = race.racers.len();
    let rows = if sky.height >= 2 * seats { 2 } else { 1 };
    let city = match sky.height.saturating_sub(rows * seats) {
        _ if !screen.look().has_color_blocks() => 0,
        spare if spare > CITY_ROWS => CITY_ROWS,
        spare => spare.min(1),
    };
    scenery::draw_with_city(screen, sky, city);
    let air = sky.split_bottom(city).0;
    let gap = usize::from(air.height >= (rows + 1) * seats - 1);
    let field = air.middle(air.width, (rows + gap) * seats - gap);
    let (names, rest) = field.split_left((field.width / 5).clamp(8, 16) + 1);
    let remark = usize::from(sky.width >= WIDE_SKY) * REMARK_WIDTH;
    let (track, beyond) = rest.split_right(LINE_WIDTH + FIGURE_WIDTH + remark);
    let (line, figures) = beyond.split_left(LINE_WIDTH);
    for part in [names, beyond] {
        screen.fill(part, ' ', Style::NORMAL);
    }
    let chequers = if screen.look().has_blocks() {
        "▀▄"
    } else {
        "#|"
    };
    for y in line.y..line.bottom() {
        screen.text(line.x, y, chequers, Style::BOLD);
    }
    for (seat, craft) in FLEET.iter().enumerate().take(seats) {
        let y = field.y + seat * (rows + gap);
        let lane = |part: Rect| Rect::new(part.x, y, part.width, rows);
        let racer = &race.racers[seat];
        name(screen, lane(names), craft, view, seat);
        fly(screen, lane(track), craft, racer, race.length());
        figure(screen, lane(figures), race, view, seat);
    }
}

fn name(screen: &mut Screen, area: Rect, craft: &Craft, view: &Viewpoint, seat: usize) {
    let (who, y) = (&view.lineup[seat], area.bottom() - 1);
    let name = who.who(area.width.saturating_sub(2));
    if seat == view.seat {
        let style = screen.theme().bar;
        screen.text(area.x, y, &format!(" {name} "), style);
    } else {
        screen.text(area.x + 1, y, &name, craft.color.ink());
    }
}

/// Draws the craft with its trail behind it and the way ahead dotted.
fn fly(screen: &mut Screen, track: Rect, craft: &Craft, racer: &Racer, length: usize) {
    let rows = craft.rows(screen, track.height > 1);
    let width = rows[0].0.chars().count();
    let behind = track.width.saturating_sub(width) * racer.letters / length;
    let (x, y) = (track.x + behind, track.bottom() - 1);
    let (trail, ahead) = track.split_bottom(1).1.split_left(behind);
    screen.fill(trail, '─', craft.color.dim().ink());
    for x in ahead.x..ahead.right() {
        let dot = if x % 2 == 0 { '·' } else { ' ' };
        screen.put(x, y, dot, Style::FAINT);
    }
    let has_stopped = !matches!(racer.status, Status::Racing | Status::Finished(_));
    let exhaust = match racer.status {
        Status::Racing if racer.wrong.is_some() => Some(("**", Style::ERROR)),
        Status::Racing if screen.look().has_blocks() => Some(("═■", craft.color.ink())),
        _ => None,
    };
    if let Some((exhaust, style)) = exhaust {
        for (x, ch) in (trail.x..x).rev().zip(exhaust.chars().rev()) {
            screen.put(x, y, ch, style);
        }
    }
    for (y, (row, color)) in (track.y..).zip(rows) {
        let color = if has_stopped { Color::DarkGray } else { color };
        screen.text(x, y, row, color.ink());
    }
}

/// The racer's speed, or how the race has ended for them.
fn figure(screen: &mut Screen, area: Rect, race: &Race, view: &Viewpoint, seat: usize) {
    let (theme, racer) = (screen.theme(), &race.racers[seat]);
    let speed = (format!("{:>3}", racer.wpm.min(999)), theme.text);
    let (first, second) = match racer.status {
        Status::Racing if view.away[seat] => (("away".into(), theme.error), None),
        Status::Racing => (speed, Some(("wpm".into(), theme.faint))),
        Status::Finished(_) => {
            let place = race.place(seat);
            let medal = if place == 1 {
                Color::Brown
            } else {
                Color::Green
            };
            ((ordinal(place), Color::White.on(medal)), Some(speed))
        }
        Status::Idle => (("idle".into(), theme.faint), None),
        Status::Retired(_) => (("left".into(), theme.error), None),
        Status::Out(_) => (("out".into(), theme.error), None),
    };
    let y = area.bottom() - 1;
    let end = screen.text(area.x + 1, y, &first.0, first.1);
    if let Some((remark, style)) = second.filter(|_| area.width > FIGURE_WIDTH) {
        screen.text(end + 1, y, &remark, style);
    }
}
