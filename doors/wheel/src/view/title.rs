//! The title page, behind its menu.

use kit::{Color, Rect, Screen, Style, art, widgets};

use super::{celebration, wheel};
use crate::DOOR;

pub const MENU: Rect = Rect::new(55, 13, 22, 4);

const SKY: Rect = Rect::new(0, 1, 80, 9);
const TEXT_WIDTH: usize = 78;
/// In the menu's box, under a rule.
const STATUS: Rect = Rect::new(54, 18, 24, 4);

/// `credit` names the BBS and its sysop, and `status` says where the player stands.
pub fn draw(screen: &mut Screen, credit: &str, status: &str) {
    widgets::title_bar(screen, &DOOR.title);
    celebration::confetti(screen, SKY, 0);
    let width = art::logo_width("WHEEL OF") + 4;
    let behind_logo = Rect::new(SKY.center(width), SKY.y, width, SKY.height);
    screen.fill(behind_logo, ' ', Style::NORMAL);
    for (y, words, color) in [(2, "WHEEL OF", Color::Cyan), (6, "FORTUNE", Color::Brown)] {
        let x = SKY.center(art::logo_width(words));
        art::logo(screen, x, y, words, color, Color::Blue);
    }
    screen.centered(10, text::fit(credit, TEXT_WIDTH), Style::BOLD);
    wheel::draw(screen, 1, 0.0, wheel::Detail::Sharp);
    menu_box(screen, status);
    widgets::hints(screen, "{Enter} or a letter chooses");
}

/// Each sentence of `status` starts a line.
fn menu_box(screen: &mut Screen, status: &str) {
    let sentences = status.split_inclusive(". ");
    let lines = sentences.flat_map(|sentence| textwrap::wrap(sentence.trim_end(), STATUS.width));
    let lines: Vec<_> = lines.take(STATUS.height).collect();
    let height = MENU.height + lines.len() + 3;
    let frame = Rect::new(STATUS.x - 1, MENU.y - 1, STATUS.width + 2, height);
    art::panel(screen, frame, "");
    art::rule(screen, MENU.x, STATUS.y - 1, MENU.width, Color::Blue);
    for (y, line) in (STATUS.y..).zip(lines) {
        screen.text(STATUS.center(line.len()), y, &line, Color::LightCyan.ink());
    }
}
