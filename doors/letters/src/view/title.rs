//! The title page: saucers dropping words on the city.

use kit::art::{self, Canvas};
use kit::{Color, Rect, Screen};

use super::{TYPED, scenery};
use crate::THEME;

pub const MENU: Rect = Rect::new(27, 12, 26, 6);

const SAUCER: &str = "\
......CCCCC......
.....CWCGGCc.....
....cCCGGGGcc....
.WWWWWWWWWWWwwww.
wwRwwYwwRwwYwwRww
..KKKKKKKKKKKKK..";
const SCOUT: &str = "\
G.......G
.g.....g.
.GGGGGGG.
GGkkGkkGG
GGWkGWkGG
gGGGGGGGg
.g.g.g.g.
g..g.g..g";
const PLAIN_SAUCER: [&str; 3] = ["      .---.", "  ___/_o_o_\\___", " (_o__o___o__o_)"];
/// Each saucer's column, and the words under it.
const RAIDS: [(usize, [&str; 2]); 2] = [(3, ["zap", "keyboard"]), (60, ["qwerty", "invasion"])];
const SAUCER_TOP: usize = 11;
const SAUCER_WIDTH: usize = 17;

pub fn draw(screen: &mut Screen) {
    scenery::draw(screen);
    let area = screen.area();
    for (y, word, color) in [(2, "LETTER", Color::Green), (6, "INVADERS", Color::Magenta)] {
        let width = art::logo_width(word);
        let x = area.center(width);
        screen.fill(Rect::new(x, y, width, art::LOGO_HEIGHT), ' ', color.ink());
        art::logo(screen, x, y, word, color, Color::Blue);
    }
    if screen.look().has_color_blocks() {
        for x in [5, 66] {
            Canvas::from_picture(SCOUT).draw(screen, x, 2);
        }
    }
    for (x, words) in RAIDS {
        raid(screen, x, words);
    }
    let frame = Rect::new(MENU.x - 2, MENU.y - 1, MENU.width + 4, MENU.height + 2);
    art::panel(screen, frame, "");
}

fn raid(screen: &mut Screen, x: usize, [short, long]: [&str; 2]) {
    let area = Rect::new(x, SAUCER_TOP, SAUCER_WIDTH, 8);
    screen.fill(area, ' ', THEME.key);
    if screen.look().has_color_blocks() {
        Canvas::from_picture(SAUCER).draw(screen, x, area.y);
        for (y, width) in (area.y + 3..).zip([7, 9, 11, 13, 15]) {
            let beam = Rect::new(area.center(width), y, width, 1);
            screen.fill(beam, '░', Color::Cyan.ink());
        }
    } else {
        for (y, line) in (area.y..).zip(PLAIN_SAUCER) {
            screen.text(x, y, line, Color::LightCyan.ink());
        }
    }
    screen.text(area.center(short.len()), area.y + 4, short, THEME.key);
    let x = screen.text(area.center(long.len()), area.y + 6, &long[..3], TYPED);
    screen.text(x, area.y + 6, &long[3..], Color::LightGreen.ink());
}
