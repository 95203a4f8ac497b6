//! A city under the stars. Nothing in it is a character that a word could have, so terminals
//! without colour or blocks get an empty sky.

use std::sync::LazyLock;

use kit::art::Canvas;
use kit::{Cell, Color, Look, Screen, Size};

/// The city's highest row.
const ROOFS: usize = 20;
const CITY: &str = "\
.........r..........................bb.............................r............
........bbb..........bbbb..........bbbb..............bbbbb.........b............
..bbbb..bYb..........bbYb...bb.....bYbb.......bbb....bYbbb........bbb.....bbbb..
..bYbb..bbb.bbbbb....bbbb..bbbb....bbbb.bbbb..bbb....bbbbb.bbbb...bYb..b..bbYb..
bbbbbbb.bbbbbbbYbbb..bbbbbbbbYbbb..bbbbbbbYbb.bYbbbb.bbbYbbbbbbb.bbbbbbbb.bbbbbb
bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";
const STARS: [(usize, usize); 22] = [
    (6, 1),
    (47, 1),
    (71, 2),
    (24, 3),
    (58, 4),
    (2, 5),
    (37, 5),
    (77, 6),
    (15, 7),
    (51, 8),
    (66, 9),
    (29, 10),
    (5, 11),
    (43, 12),
    (74, 12),
    (19, 13),
    (60, 14),
    (10, 15),
    (34, 16),
    (69, 17),
    (49, 18),
    (22, 18),
];

static NIGHT: LazyLock<Screen> = LazyLock::new(|| {
    let mut screen = Screen::new(Size::STANDARD, Look::ANSI);
    for (x, y) in STARS {
        screen.put(x, y, '·', Color::LightBlue.ink());
    }
    Canvas::from_picture(CITY).draw(&mut screen, 0, ROOFS);
    screen
});

/// Puts back the scenery on `width` cells of one row.
pub fn restore(screen: &mut Screen, x: usize, y: usize, width: usize) {
    let shown = screen.look().has_color_blocks();
    for x in x..x + width {
        screen.set(x, y, if shown { NIGHT.get(x, y) } else { Cell::BLANK });
    }
}

/// Draws all of it.
pub fn draw(screen: &mut Screen) {
    for y in 0..crate::rules::GROUND {
        restore(screen, 0, y, Size::STANDARD.width);
    }
}
