//! The title page, behind its menu.

use kit::{Color, Rect, Screen, Style, art, widgets};

use super::{party, wheel};
use crate::DOOR;

pub const MENU: Rect = Rect::new(55, 15, 22, 4);

const SKY: Rect = Rect::new(0, 1, 80, 9);
const TEXT_WIDTH: usize = 78;

/// `credit` names the BBS and its sysop, and `status` says where the player stands.
pub fn draw(screen: &mut Screen, credit: &str, status: &str) {
    widgets::title_bar(screen, DOOR.theme, DOOR.title);
    party::confetti(screen, SKY, 0);
    let width = art::logo_width("WHEEL OF") + 4;
    screen.fill(
        Rect::new(SKY.center(width), SKY.y, width, SKY.height),
        ' ',
        Style::NORMAL,
    );
    for (y, words, color, shadow) in [
        (2, "WHEEL OF", Color::Cyan, Color::Blue),
        (6, "FORTUNE", Color::Brown, Color::Blue),
    ] {
        art::logo(
            screen,
            SKY.center(art::logo_width(words)),
            y,
            words,
            color,
            shadow,
        );
    }
    screen.centered(10, text::fit(credit, TEXT_WIDTH), Style::BOLD);
    wheel::draw(screen, 1, 0.0, wheel::Detail::Sharp);
    let frame = Rect::new(MENU.x - 2, MENU.y - 2, MENU.width + 4, MENU.height + 4);
    art::panel(screen, frame, "", DOOR.theme);
    screen.centered(22, text::fit(status, TEXT_WIDTH), Color::LightCyan.ink());
    widgets::hints(screen, DOOR.theme, "{Enter} or a letter chooses");
}
