//! The pictures on the board's own screens.

use std::time::Duration;

use kit::art::{self, Canvas};
use kit::widgets::{hints, title_bar};
use kit::{Color, Ended, Event, Rect, Screen, Style};
use term::Session;
use tokio::time::Instant;

use crate::ansi_art::{self, Art};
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
/// The same for narrow screens.
const SMALL_DOOR: &str = "\
..www..
.wooow.
wdddddw
wdDdDdw
wdDdDdw
wddddYw
wdDdDdw
wdddddw";
/// How fast tall art rolls by.
const ART_ROW_TIME: Duration = Duration::from_millis(70);

/// The most that a headline takes, which is what the sysop's art has to itself.
pub(super) const SKY_ROWS: usize = 6;
/// The rows that a list keeps before any go to its hints, frame or headline.
const LEAST_LIST_ROWS: usize = 12;
/// The rows that [`street`] takes with its large doors, and with its small ones.
pub(super) const STREET_ROWS: [usize; 2] = [10, 6];

/// Draws the title bar, and the hints unless a menu of `rows` needs their room. Returns the rest.
pub(super) fn menu_bars(screen: &mut Screen, title: &str, rows: usize) -> Rect {
    title_bar(screen, title);
    match screen.size().width {
        _ if screen.size().height < rows + 2 => screen.area().split_top(1).1,
        60.. => hints(
            screen,
            "Press a {key}, or choose with the {arrows} and {Enter}",
        ),
        _ => hints(screen, "Press a {key}, or {Enter}"),
    }
}

/// Draws the page for a list of `rows`: a headline or the sysop's `art`, and a panel under it.
/// Returns the list's area.
pub(super) fn list_page(
    screen: &mut Screen,
    title: &str,
    art: Option<&Screen>,
    rows: usize,
) -> Rect {
    let area = menu_bars(screen, title, LEAST_LIST_ROWS);
    if area.height < LEAST_LIST_ROWS + 2 {
        return area;
    }
    let sky_rows = match area.height - (LEAST_LIST_ROWS + 2) {
        ..art::SMALL_LOGO_HEIGHT => 0,
        spare if art.is_none() && rows + 2 + SKY_ROWS > area.height => spare.min(art::LOGO_HEIGHT),
        spare => spare.min(SKY_ROWS),
    };
    let (sky, panel) = area.split_top(sky_rows);
    if !art::backdrop(screen, art) {
        name(screen, sky, title);
    }
    art::panel(screen, panel, title);
    panel.inset(1, 1)
}

/// A name in the largest letters that fit `area`, under stars if there is room.
pub(super) fn name(screen: &mut Screen, area: Rect, whole: &str) {
    let short = whole.strip_prefix("The ").unwrap_or(whole);
    let names = [whole, short, short.trim_end_matches(" BBS")];
    let fitting = |width: fn(&str) -> usize, rows| {
        let fits =
            |name: &&str| art::can_letter(name) && width(name) <= area.width && rows <= area.height;
        names.into_iter().find(fits)
    };
    let name = fitting(art::logo_width, art::LOGO_HEIGHT)
        .or_else(|| fitting(art::small_logo_width, art::SMALL_LOGO_HEIGHT));
    let base = screen.theme().base;
    art::headline(screen, area, name.unwrap_or(whole), Color::Cyan, base);
    if area.height > 1 {
        art::sparkles(screen, area);
    }
}

/// Bricks, with a coping on the first row and the pavement on the last.
pub(super) fn wall(screen: &mut Screen, area: Rect) {
    const COURSE: [char; 6] = ['─', '─', '┴', '─', '─', '┬'];
    if screen.look().has_color_blocks() {
        screen.fill(area.row(0), '▄', Color::DarkGray.ink());
        for y in area.y + 1..area.bottom() {
            for x in area.x..area.right() {
                screen.put(x, y, COURSE[(x + 3 * y) % COURSE.len()], Color::Red.ink());
            }
        }
    }
    screen.fill(area.split_bottom(1).1, '▀', Color::DarkGray.ink());
}

/// A wall along the foot of `area` with a door for each game, their windows in `light`.
/// Large doors have their names on the pavement. Nothing is drawn if there is too little room.
pub(super) fn street(screen: &mut Screen, area: Rect, doors: &Doors, light: Color) {
    let [large, small] = STREET_ROWS;
    let each = area.width / doors.len().max(1);
    let (picture, (street, names)) = if area.height >= large && each >= 16 {
        (DOOR, area.split_bottom(large).1.split_bottom(1))
    } else if area.height >= small {
        (SMALL_DOOR, area.split_bottom(small).1.split_bottom(0))
    } else {
        return;
    };
    wall(screen, street);
    let width = picture.lines().map(str::len).max().unwrap_or(0);
    let count = doors.len().min(area.width / (width + 1)).max(1);
    let each = area.width / count;
    // The first column at which a name would not touch the one before.
    let mut free = 0;
    for (index, door) in doors.iter().take(count).enumerate() {
        let plot = Rect::new(
            street.x + index * each,
            street.y + 1,
            each,
            street.height - 2,
        );
        let place = plot.middle(width, plot.height);
        if screen.look().has_color_blocks() {
            painted_door(picture, paint(index), light).draw(screen, place.x, place.y);
        } else {
            art::double_frame(screen, place, Style::NORMAL);
            if picture == DOOR {
                art::frame(screen, place.inset(3, 1).split_top(3).0, Style::NORMAL);
            }
            screen.put(
                place.x + width * 3 / 4,
                place.y + place.height * 2 / 3,
                'o',
                Style::BOLD,
            );
        }
        if names.height > 0 {
            let title = text::shorten(&door.info.short_title, plot.right() - plot.x.max(free));
            let x = plot.center(title.chars().count()).max(free);
            free = screen.text(x, names.y, &title, paint(index).bright().ink()) + 1;
        }
    }
}

/// The colour of the door at this place in the lobby's list.
pub(super) fn paint(index: usize) -> Color {
    const PAINTS: [Color; 4] = [Color::Green, Color::Magenta, Color::Cyan, Color::Red];
    PAINTS[index % PAINTS.len()]
}

fn painted_door(picture: &str, color: Color, light: Color) -> Canvas {
    let width = picture.lines().map(str::len).max().unwrap_or(0);
    let mut canvas = Canvas::new(width, picture.lines().count());
    for (y, row) in picture.lines().enumerate() {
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

/// The sysop's `art`, if this terminal can show it: in colour, and with all its columns.
pub(super) fn showable<'a>(term: &Session, art: &'a Option<Art>) -> Option<&'a Art> {
    let fits = term.size().width >= ansi_art::WIDTH && !term.needs_lines();
    art.as_ref().filter(|_| fits && term.look().has_color())
}

/// Shows what `draw` draws until a key is pressed, for at most `time`.
pub(super) async fn linger(
    term: &mut Session,
    time: Duration,
    draw: impl Fn(&mut Screen),
) -> Result<(), Ended> {
    let deadline = Instant::now() + time;
    loop {
        draw(term.new_screen());
        if term.next(Some(deadline)).await? != Event::Redraw {
            return Ok(());
        }
    }
}

/// Draws the last screenful of the sysop's art, leaving the screen's last row free.
pub(super) fn draw_art(screen: &mut Screen, art: &Art) {
    let rows = screen.size().height - 1;
    art.draw(screen, art.0.len().saturating_sub(rows), rows);
}

/// Rolls art that is taller than the screen up to its end, or until a key is pressed.
pub(super) async fn roll_art(term: &mut Session, art: &Art) -> Result<(), Ended> {
    let rows = term.new_screen().size().height - 1;
    for first in 0..art.0.len().saturating_sub(rows) {
        art.draw(term.screen(), first, rows);
        term.shown().await?;
        if term.has_key_within(ART_ROW_TIME).await? {
            break;
        }
    }
    draw_art(term.screen(), art);
    Ok(())
}
