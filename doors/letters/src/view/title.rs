//! The title page: saucers dropping words on the city.

use kit::art::{self, Canvas, LOGO_HEIGHT, SMALL_LOGO_HEIGHT};
use kit::widgets::arcade::{self, ArcadeGame, MENU_WIDTH};
use kit::{Color, Rect, Screen, Style};

use super::sprites::{self, Figure};
use super::{battle, scenery};
use crate::play::Visit;

const NAME: [(&str, Color); 2] = [("LETTER", Color::Green), ("INVADERS", Color::Magenta)];
const ONE_LINE: &str = "LETTER INVADERS";
const MENU_ROWS: usize = arcade::MENU_ROWS + Visit::EXTRAS.len();
const PANEL_WIDTH: usize = MENU_WIDTH + 6;
const PANEL_ROWS: usize = MENU_ROWS + 2;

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
const SAUCER_WIDTH: usize = 17;
const SAUCER_ROWS: usize = 3;
const SCOUT_WIDTH: usize = 9;
/// A saucer, and a beam that holds one word.
const LEAST_RAID: usize = SAUCER_ROWS + 1;
/// The words in the beams of the saucers on the left and on the right.
const RAIDS: [[&str; 2]; 2] = [["zap", "keyboard"], ["qwerty", "invasion"]];

/// Returns the place for the menu. The menu gets its rows first, then the name, then the pictures.
pub fn draw(screen: &mut Screen, area: Rect) -> Rect {
    let framed = area.height > PANEL_ROWS + SMALL_LOGO_HEIGHT;
    let menu_rows = if framed { PANEL_ROWS } else { MENU_ROWS };
    let spare = area.height.saturating_sub(menu_rows + 1);
    let name_rows = name_rows(area.width, spare);
    let city_rows = match scenery::city_rows(area) {
        rows if name_rows + menu_rows + rows <= area.height => rows,
        _ => 1,
    };
    scenery::draw_with_city(screen, area, city_rows);
    let above_city = area.split_bottom(city_rows).0;
    let left_over = above_city.height.saturating_sub(name_rows + menu_rows);
    let beside = area.width >= PANEL_WIDTH + 2 * (SAUCER_WIDTH + 1);
    let raid_rows = match left_over {
        LEAST_RAID.. if !beside => left_over.min(LEAST_RAID + 4),
        _ => 0,
    };
    let gaps = left_over - raid_rows;
    let (name, rest) = area.split_top(gaps.div_ceil(3)).1.split_top(name_rows);
    let (raid_area, rest) = rest.split_top(gaps / 3).1.split_top(raid_rows);
    let band = rest.split_top(menu_rows).0;
    draw_name(screen, name);
    let panel = band.middle(PANEL_WIDTH, menu_rows);
    if beside {
        let sides = [band.split_left(panel.x).0, band.split_left(panel.right()).1];
        for (side, words) in sides.into_iter().zip(RAIDS) {
            raid(screen, side, words);
        }
    } else if raid_rows > 0 {
        raid(screen, raid_area, RAIDS[0]);
        scouts(screen, raid_area, SAUCER_WIDTH);
    }
    if !framed {
        return panel.inset(2, 0);
    }
    art::panel(screen, panel, "");
    panel.inset(2, 1)
}

/// The rows for the name: two lines of large or small letters, or else one line.
fn name_rows(width: usize, spare: usize) -> usize {
    let longer = NAME[1].0;
    if spare >= 2 * LOGO_HEIGHT && width >= art::logo_width(longer) {
        2 * LOGO_HEIGHT
    } else if spare >= 2 * SMALL_LOGO_HEIGHT && width >= art::small_logo_width(longer) {
        2 * SMALL_LOGO_HEIGHT
    } else {
        spare.min(SMALL_LOGO_HEIGHT)
    }
}

fn draw_name(screen: &mut Screen, area: Rect) {
    screen.fill(area, ' ', Style::NORMAL);
    if area.height > SMALL_LOGO_HEIGHT {
        let (upper, lower) = area.split_top(area.height / 2);
        for (place, (word, color)) in [upper, lower].into_iter().zip(NAME) {
            art::headline(screen, place, word, color, Color::Blue);
        }
        if upper.height == LOGO_HEIGHT {
            scouts(screen, upper, art::logo_width(NAME[0].0));
        }
    } else if area.width >= art::small_logo_width(ONE_LINE) && screen.look().has_blocks() {
        art::headline(screen, area, ONE_LINE, Color::Green, Color::Blue);
    } else {
        let (above, row) = area.split_bottom(1);
        parade(screen, above);
        art::headline(screen, row, ONE_LINE, Color::Green, Color::Blue);
    }
}

/// The three kinds of craft in a row.
fn parade(screen: &mut Screen, area: Rect) {
    let kinds: [&Figure; 3] = [&sprites::ALIEN[0], &sprites::SAUCER[0], &sprites::ALIEN[1]];
    for (place, figure) in [1, 3, 5].into_iter().zip(kinds) {
        let x = area.width * place / 6;
        match area.height {
            ..2 => figure.draw(screen, area, x, area.bottom()),
            _ => figure.draw_tall(screen, area, x, area.bottom()),
        }
    }
}

/// An alien on each side of something `between` columns wide, if there is room.
fn scouts(screen: &mut Screen, area: Rect, between: usize) {
    let side = area.width.saturating_sub(between) / 2;
    if side > SCOUT_WIDTH && screen.look().has_color_blocks() {
        for side in [area.split_left(side).0, area.split_right(side).1] {
            Canvas::from_picture(SCOUT).draw(screen, side.center(SCOUT_WIDTH), side.y);
        }
    }
}

/// Draws the large saucer at the top of `area`, in the middle.
pub fn saucer(screen: &mut Screen, area: Rect) {
    let x = area.center(SAUCER_WIDTH);
    if screen.look().has_color_blocks() {
        Canvas::from_picture(SAUCER).draw(screen, x, area.y);
    } else {
        for (y, line) in (area.y..area.bottom()).zip(PLAIN_SAUCER) {
            screen.text(x, y, line, Color::LightCyan.ink());
        }
    }
}

/// A saucer with words in its beam, of which the lowest is half typed.
fn raid(screen: &mut Screen, area: Rect, [short, long]: [&str; 2]) {
    let area = area.middle(SAUCER_WIDTH, area.height);
    if area.height < LEAST_RAID {
        return;
    }
    screen.fill(area, ' ', Style::NORMAL);
    saucer(screen, area);
    let beam = area.split_top(SAUCER_ROWS).1;
    if screen.look().has_color_blocks() {
        for (y, width) in (beam.y..beam.bottom()).zip((7..).step_by(2)) {
            let row = Rect::new(beam.center(width), y, width, 1);
            screen.fill(row, '░', Color::Cyan.ink());
        }
    }
    let words = match beam.height {
        ..4 => vec![(beam.height / 2, long, 3)],
        _ => vec![(1, short, 0), (3, long, 3)],
    };
    for (row, word, typed) in words {
        let place = beam.row(row).middle(word.len(), 1);
        battle::letters(screen, place, word.chars(), typed, Color::LightGreen.ink());
    }
}
