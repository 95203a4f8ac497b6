//! The daily challenge's banner: a leaf from a calendar, and the sun coming up.

use chrono::{Datelike, NaiveDate};

use crate::art::{self, Canvas};
use crate::{Color, Rect, Screen};

pub const ROWS: usize = 5;
const COLUMNS: usize = 13;
const NAME: &str = "DAILY";

/// Each `#` is a pixel of the day's number.
const LEAF: &str = "\
..w.......w..
RRwRRRRRRRwRr
RRRRRRRRRRRRr
wwwwwwwwwwwwK
ww#########wK
ww#########wK
ww#########wK
ww#########wK
ww#########wK
wwwwwwwwwwwK.";

const SUNRISE: &str = "\
......y......
..y...Y...y..
...Y.....Y...
.....YYY.....
yY..YWYYY..Yy
...YWYYYYy...
...YYYYYYy...
bbbbbbbbbbbbb
.bbbyyyyybbb.
...bbyyybb...";

/// Three pixels by five, row by row.
const DIGITS: [&str; 10] = [
    "xxxx.xx.xx.xxxx",
    ".x.xx..x..x.xxx",
    "xxx..xxxxx..xxx",
    "xxx..x.xx..xxxx",
    "x.xx.xxxx..x..x",
    "xxxx..xxx..xxxx",
    "xxxx..xxxx.xxxx",
    "xxx..x..x.x..x.",
    "xxxx.xxxxx.xxxx",
    "xxxx.xxxx..xxxx",
];

fn leaf(day: u32) -> String {
    let digits = day.to_string();
    let rows = (0..5).map(|y| {
        let glyphs = digits
            .bytes()
            .map(|digit| DIGITS[usize::from(digit - b'0')]);
        let row = Vec::from_iter(glyphs.map(|glyph| &glyph[3 * y..][..3])).join(".");
        format!("{row:.^9}").replace('.', "w").replace('x', "k")
    });
    rows.fold(LEAF.to_owned(), |leaf, row| {
        leaf.replacen("#########", &row, 1)
    })
}

/// As much of it as fits in `area`.
pub fn banner(screen: &mut Screen, area: Rect, today: NaiveDate) {
    let base = screen.theme().base;
    if area.height < ROWS {
        return art::headline(screen, area, "DAILY CHALLENGE", Color::Brown, base);
    }
    let (mut middle, step) = (area.split_top(ROWS).0, COLUMNS + 2);
    let (large, small) = (art::logo_width(NAME), art::small_logo_width(NAME));
    if screen.look().has_color_blocks() && small + step <= area.width {
        let with_sun = large + 2 * step <= area.width;
        let width = match large + step {
            width if with_sun => width + step + 2,
            width if width <= area.width => width,
            _ => small + step,
        };
        let place = middle.middle(width, ROWS);
        Canvas::from_picture(&leaf(today.day())).draw(screen, place.x, place.y);
        middle = place.split_left(step).1;
        if with_sun {
            Canvas::from_picture(SUNRISE).draw(screen, place.right() - COLUMNS, place.y);
            middle = middle.split_right(step).0;
        }
    }
    art::headline(screen, middle.split_top(1).1, NAME, Color::Brown, base);
    art::sparkles(screen, area);
}
