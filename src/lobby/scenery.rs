//! The pictures on the board's own screens.

use std::time::Duration;

use kit::art::{self, Canvas};
use kit::{Board, Color, Ended, Rect, Screen, Style};
use term::Session;

use crate::ansi_art::Art;
use crate::catalog::Doors;

/// An arched door. `D` is its colour, `d` its shade, `o` the window and `Y` the knob.
const DOOR: &str = "\
....wwwwww....
..wwkkkkkkww..
.wkkooooookkw.
wkooooddooookw
wkddddddddddkw
wkdDDDddDDDdkw
wkdDDDddDDDdkw
wkdDDDddDDDdkw
wkddddddddddkw
wkdddddddddYkw
wkdDDDddDDDdkw
wkdDDDddDDDdkw
wkdDDDddDDDdkw
wkddddddddddkw";
const DOOR_WIDTH: usize = 14;
const WALL_ROWS: usize = 8;
const STARS: [(usize, usize); 10] = [
    (2, 0),
    (9, 2),
    (4, 4),
    (17, 0),
    (38, 0),
    (61, 0),
    (70, 1),
    (77, 0),
    (74, 3),
    (68, 4),
];
/// How fast tall art rolls by.
const ART_ROW_TIME: Duration = Duration::from_millis(70);

/// The rows that [`street`] takes.
pub(super) const STREET_HEIGHT: usize = WALL_ROWS + 2;

/// The board's name in large letters, or on a plaque if it is too long for them.
pub(super) fn name(screen: &mut Screen, top: usize, board: &Board) {
    let has_letter = |ch: char| ch == ' ' || !art::lettering(&ch.to_string()).0.is_empty();
    let fits = |name: &&str| art::logo_width(name) <= 78 && name.chars().all(has_letter);
    let whole = board.name.as_str();
    let short = whole.strip_prefix("The ").unwrap_or(whole);
    let area = screen.area();
    if let Some(name) = [whole, short, short.trim_end_matches(" BBS")]
        .into_iter()
        .find(fits)
    {
        art::logo(
            screen,
            area.center(art::logo_width(name)),
            top,
            name,
            Color::Cyan,
            Color::Blue,
        );
    } else {
        let width = whole.chars().count() + 12;
        art::double_frame(
            screen,
            Rect::new(area.center(width), top, width, 3),
            Color::LightCyan.ink(),
        );
        screen.centered(top + 1, &format!("░▒▓ {whole} ▓▒░"), Color::Cyan.ink());
        screen.centered(top + 1, whole, Style::BOLD);
    }
}

/// Scatters stars over the empty cells of five rows.
pub(super) fn stars(screen: &mut Screen, top: usize) {
    for (index, (x, y)) in STARS.into_iter().enumerate() {
        let (ch, color) = [
            ('·', Color::Gray),
            ('∙', Color::DarkGray),
            ('+', Color::LightBlue),
        ][index % 3];
        if (x - 2..=x + 2).all(|x| screen.get(x, top + y).ch() == ' ') {
            screen.put(x, top + y, ch, color.ink());
        }
    }
}

/// A brick wall with a door for each game, their windows in `light`, and names on the pavement.
pub(super) fn street(screen: &mut Screen, top: usize, doors: &Doors, light: Color) {
    let look = screen.look();
    let painted = look.has_color_blocks();
    let width = screen.size().width;
    if painted {
        screen.fill(Rect::new(0, top, width, 1), '▄', Color::DarkGray.ink());
        for y in 1..WALL_ROWS {
            let course = if y % 2 == 0 {
                "──┴──┬"
            } else {
                "──┬──┴"
            }
            .repeat(width / 6 + 1);
            screen.text(0, top + y, &course, Color::Red.ink());
        }
    }
    screen.fill(
        Rect::new(0, top + WALL_ROWS, width, 1),
        '▀',
        Color::DarkGray.ink(),
    );
    let each = width / doors.len().max(1);
    for (index, door) in doors.iter().enumerate() {
        let plot = Rect::new(index * each, top + 1, each, WALL_ROWS - 1);
        let x = plot.center(DOOR_WIDTH);
        if painted {
            painted_door(paint(index), light).draw(screen, x, plot.y);
        } else {
            art::double_frame(
                screen,
                Rect::new(x, plot.y, DOOR_WIDTH, plot.height),
                Style::NORMAL,
            );
            art::frame(
                screen,
                Rect::new(x + 3, plot.y + 1, DOOR_WIDTH - 6, 3),
                Style::NORMAL,
            );
            screen.put(x + DOOR_WIDTH - 4, plot.y + 4, 'o', Style::BOLD);
        }
        let title = text::fit(&door.info.short_title, each);
        screen.text(
            plot.center(title.chars().count()),
            top + WALL_ROWS + 1,
            title,
            paint(index).bright().ink(),
        );
    }
}

/// The colour of the door at this place in the lobby's list.
pub(super) fn paint(index: usize) -> Color {
    const PAINTS: [Color; 4] = [Color::Green, Color::Magenta, Color::Cyan, Color::Red];
    PAINTS[index % PAINTS.len()]
}

fn painted_door(color: Color, light: Color) -> Canvas {
    let mut canvas = Canvas::new(DOOR_WIDTH, DOOR.lines().count());
    for (y, row) in DOOR.lines().enumerate() {
        for (x, letter) in row.chars().enumerate() {
            let pixel = match letter {
                'w' => Color::Gray,
                'k' => Color::Black,
                'D' => color.bright(),
                'd' => color.dim(),
                'o' => light,
                'Y' => Color::Yellow,
                _ => continue,
            };
            canvas.set(x, y, pixel);
        }
    }
    canvas
}

/// Draws the sysop's art from its row `first`, leaving the screen's last row free.
pub(super) fn draw_art(screen: &mut Screen, art: &Art, first: usize) {
    for (y, row) in art
        .0
        .iter()
        .skip(first)
        .take(screen.size().height - 1)
        .enumerate()
    {
        row.iter()
            .enumerate()
            .for_each(|(x, &cell)| screen.set(x, y, cell));
    }
}

/// Rolls art that is taller than the screen up to its end, or until a key is pressed.
/// Returns the first row of its last screenful.
pub(super) async fn roll_art(term: &mut Session, art: &Art) -> Result<usize, Ended> {
    term.screen().clear();
    let last = art.0.len().saturating_sub(term.screen().size().height - 1);
    for first in 0..last {
        draw_art(term.screen(), art, first);
        term.shown().await?;
        if term.has_key_within(ART_ROW_TIME).await? {
            break;
        }
    }
    draw_art(term.screen(), art, last);
    Ok(last)
}
