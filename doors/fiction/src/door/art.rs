//! The title page's picture and lettering.

use kit::art::{self, Canvas};
use kit::{Color, Rect, Screen, Style, widgets};

use crate::DOOR;

pub const MOTTO: &str = "You are at an open door. There is a light on.";

const PICTURE: &str = include_str!("../../content/title.txt");
/// The same scene for terminals without colour or blocks.
const SKETCH: &str = include_str!("../../content/title-sketch.txt");
/// What is right of the picture.
const PAGE: Rect = Rect::new(30, 1, 50, 21);
const MENU_TOP: usize = 8;
const MENU_ROWS: usize = 14;
const MENU_WIDTH: usize = 42;

/// Where a menu of so many rows goes.
pub fn menu_area(rows: usize) -> Rect {
    let top = MENU_TOP + MENU_ROWS.saturating_sub(rows) / 2;
    Rect::new(PAGE.center(MENU_WIDTH), top, MENU_WIDTH, rows)
}

pub fn title(screen: &mut Screen, board: &str, menu: Rect) {
    let heading = format!("{} · {}", &DOOR.title, text::clean(board));
    widgets::title_bar(screen, &heading);
    widgets::hints(screen, "{Enter} Play   {Arrows} Choose   {Q} Quit");
    if screen.look().has_color() && screen.look().has_blocks() {
        Canvas::from_picture(PICTURE).draw(screen, 0, 1);
    } else {
        for (y, line) in (2..).zip(SKETCH.lines()) {
            screen.text(1, y, line, Style::NORMAL);
        }
    }
    let left = PAGE.center(art::logo_width("FICTION"));
    art::logo(screen, left, 2, "FICTION", Color::Yellow, Color::Blue);
    screen.text(PAGE.center(MOTTO.len()), 6, MOTTO, Color::Cyan.ink());
    let frame = Rect::new(menu.x - 2, menu.y - 1, menu.width + 4, menu.height + 2);
    art::panel(screen, frame, "Stories");
}
