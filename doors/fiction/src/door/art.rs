//! The title page's pictures and lettering.

use kit::art::{self, Canvas};
use kit::{Color, Line, Rect, Screen, Size, widgets};

use crate::DOOR;

pub const MOTTO: &str = "You are at an open door. There is a light on.";
const NAME: &str = "FICTION";

const PICTURE: &str = include_str!("../../content/title.txt");
/// The same scene for terminals without colour or blocks.
const SKETCH: &str = include_str!("../../content/title-sketch.txt");
const PICTURE_SIZE: Size = Size::new(30, 21);
/// The same house from further away, for small windows.
const COTTAGE: &str = include_str!("../../content/cottage.txt");
const COTTAGE_SKETCH: &str = include_str!("../../content/cottage-sketch.txt");
pub const COTTAGE_SIZE: Size = Size::new(18, 7);
const PINE: &str = include_str!("../../content/pine.txt");
const PINE_SIZE: Size = Size::new(5, 5);
const MOON: &str = ".WW\nWw.\nWw.\n.WW";

/// The width of the menu's frame, where there is room.
const PANEL_WIDTH: usize = 46;
/// A blank row, the lettering and the motto.
const NAME_ROWS: usize = art::LOGO_HEIGHT + 2;
/// A page this wide has the picture beside the menu, and not above it.
const SIDE_BY_SIDE: usize = 66;

/// Draws the title page, and returns where a menu of so many `rows` goes.
pub fn title(screen: &mut Screen, board: &str, rows: usize) -> Rect {
    let heading = format!("{} · {}", &DOOR.title, text::clean(board));
    widgets::title_bar(screen, &heading);
    let area = widgets::hints(screen, "{Enter} Play   {Arrows} Choose   {Q} Quit");
    let beside = area.width >= SIDE_BY_SIDE;
    if beside && rows + 2 <= area.height {
        let (picture, page) = area.split_left(area.width - PANEL_WIDTH - area.width / 20);
        let name_rows = (page.height - rows - 2).min(NAME_ROWS);
        if picture.size().holds(PICTURE_SIZE) {
            large_picture(screen, picture);
            return name_and_menu(screen, page, name_rows, rows);
        }
        if name_rows < art::SMALL_LOGO_HEIGHT {
            banner(screen, picture);
            return name_and_menu(screen, page, 0, rows);
        }
        landscape(screen, picture.inset(0, picture.height / 6));
        return name_and_menu(screen, page, name_rows, rows);
    }
    // A low window that is wide enough has the menu in two columns.
    let rows = if beside { rows.div_ceil(2) } else { rows };
    let (above, below) = area.split_bottom(rows + 2);
    if below.height < rows + 2 {
        let (above, list) = area.split_bottom(rows);
        art::headline(screen, above, NAME, Color::Yellow, Color::Blue);
        return list;
    }
    banner(screen, above);
    let width = if beside { area.width } else { PANEL_WIDTH };
    menu_frame(screen, below.middle(width, rows + 2))
}

fn name_and_menu(screen: &mut Screen, page: Rect, name_rows: usize, rows: usize) -> Rect {
    let (name, rest) = page.split_top(name_rows);
    name_and_motto(screen, name);
    menu_frame(screen, rest.middle(PANEL_WIDTH, rows + 2))
}

fn menu_frame(screen: &mut Screen, frame: Rect) -> Rect {
    art::panel(screen, frame, "Stories");
    frame.inset(if frame.width < PANEL_WIDTH { 1 } else { 2 }, 1)
}

/// The name over the landscape, or as much of the two as fits.
fn banner(screen: &mut Screen, area: Rect) {
    if area.height < COTTAGE_SIZE.height + art::SMALL_LOGO_HEIGHT {
        return name_and_motto(screen, area);
    }
    let (name, land) = area.split_top(NAME_ROWS.min(area.height - COTTAGE_SIZE.height));
    name_and_motto(screen, name);
    landscape(screen, land);
}

fn name_and_motto(screen: &mut Screen, area: Rect) {
    let style = screen.theme().faint;
    let motto = match MOTTO.len() <= area.width {
        true => vec![MOTTO],
        false => Vec::from_iter(MOTTO.split_inclusive('.').map(str::trim)),
    };
    let fits =
        area.height > art::SMALL_LOGO_HEIGHT + motto.len() && area.width > MOTTO.len() / 2 + 2;
    let (name, below) = area.split_bottom(if fits { motto.len() } else { 0 });
    let letter_rows = match art::logo_width(NAME) <= area.width {
        true => art::LOGO_HEIGHT,
        false => art::SMALL_LOGO_HEIGHT,
    };
    // A spare row keeps the lettering off the title bar.
    let name = name.split_top(usize::from(name.height > letter_rows)).1;
    art::headline(screen, name, NAME, Color::Yellow, Color::Blue);
    if fits {
        let lines = Vec::from_iter(motto.into_iter().map(|line| Line::new(style, line)));
        screen.paragraphs(below, &lines);
    }
}

fn large_picture(screen: &mut Screen, area: Rect) {
    let place = area.middle(PICTURE_SIZE.width, PICTURE_SIZE.height);
    if screen.look().has_color_blocks() {
        Canvas::from_picture(PICTURE).draw(screen, place.x, place.y);
    } else {
        sketch(screen, place, SKETCH);
    }
}

/// The cottage among as many pines as `area` has room for, under the moon.
pub fn landscape(screen: &mut Screen, area: Rect) {
    if !area.size().holds(COTTAGE_SIZE) {
        return;
    }
    let strip = area.split_bottom(COTTAGE_SIZE.height).1;
    if !screen.look().has_color_blocks() {
        return sketch(screen, strip, COTTAGE_SKETCH);
    }
    let left = strip.center(COTTAGE_SIZE.width);
    let mut grass = Canvas::new(strip.width, 2);
    for x in 0..strip.width {
        grass.set(x, 0, Color::Green);
        if x * x % 5 != 4 {
            grass.set(x, 1, Color::Green);
        }
    }
    grass.draw(screen, strip.x, strip.bottom() - 1);
    Canvas::from_picture(COTTAGE).draw(screen, left, strip.y);
    let (pine, top) = (
        Canvas::from_picture(PINE),
        strip.bottom() - 1 - PINE_SIZE.height,
    );
    let mut distance = PINE_SIZE.width - 2;
    while strip.x + distance <= left {
        pine.draw(screen, left - distance, top);
        pine.draw(
            screen,
            left + COTTAGE_SIZE.width + distance - PINE_SIZE.width,
            top,
        );
        distance += PINE_SIZE.width + 1;
    }
    if area.height > COTTAGE_SIZE.height {
        Canvas::from_picture(MOON).draw(screen, left + 1, area.y);
    }
    art::sparkles(screen, area.split_bottom(PINE_SIZE.height).0);
}

/// Draws a picture made of characters in the middle of `area`, if it fits.
fn sketch(screen: &mut Screen, area: Rect, picture: &str) {
    let width = picture.lines().map(str::len).max().unwrap_or(0);
    let place = area.middle(width, picture.lines().count());
    for (y, line) in (place.y..)
        .zip(picture.lines())
        .filter(|_| place.width == width)
    {
        screen.text(place.x, y, line, screen.theme().text);
    }
}

#[cfg(test)]
mod tests {
    use kit::{Charset, Display, Look};

    use super::*;

    #[test]
    fn the_menu_has_a_place_on_a_screen_of_any_size() {
        for look in [Look::ANSI, Look::new(Display::Mono, Charset::Ascii)] {
            for (width, height) in (1..=80).flat_map(|x| (1..=30).map(move |y| (x, y))) {
                let mut screen = Screen::new(Size::new(width, height), look);
                let rows = 8 + (width + height) % 7;
                let menu = title(&mut screen, "Board", rows);
                if screen.size().holds(Size::SMALLEST) {
                    assert!(menu.width >= 30 && menu.height >= rows / 2, "{menu:?}");
                    assert!(menu.y > 0 && menu.right() <= width && menu.bottom() < height);
                }
            }
        }
    }
}
