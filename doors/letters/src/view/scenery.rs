//! A city under the stars. Nothing in it is a character that a word could have, so terminals
//! without colour or blocks get an empty sky.

use std::sync::LazyLock;

use kit::art::Canvas;
use kit::{Color, Rect, Screen};

use super::sprites;

/// The colour of the buildings.
pub const WALL: Color = Color::Blue;
pub const CITY_ROWS: usize = 3;
const CITY: &str = "\
.........r..........................bb.............................r............
........bbb..........bbbb..........bbbb..............bbbbb.........b............
..bbbb..bYb..........bbYb...bb.....bYbb.......bbb....bYbbb........bbb.....bbbb..
..bYbb..bbb.bbbbb....bbbb..bbbb....bbbb.bbbb..bbb....bbbbb.bbbb...bYb..b..bbYb..
bbbbbbb.bbbbbbbYbbb..bbbbbbbbYbbb..bbbbbbbYbb.bYbbbb.bbbYbbbbbbb.bbbbbbbb.bbbbbb
bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";
/// The city from further off, for a low sky.
const SKYLINE: &str = "\
..bb..b..bbb...bb.b...bbb..b...bb..bbb..b..bb...bbb.b...bb..bbb...b..bb..bbb..b.
bbbbbbbbbbYbbbbbbbbbbbbYbbbbbbbbbbbbYbbbbbbbbbbbbYbbbbbbbbbbbYbbbbbbbbbbbbYbbbbb";
/// The columns and rows over which the stars are spread.
const HEAVENS: (usize, usize) = (80, 20);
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

static PICTURES: LazyLock<[Canvas; 2]> =
    LazyLock::new(|| [CITY, SKYLINE].map(Canvas::from_picture));

/// The rows that the city takes at the foot of `sky`.
pub fn city_rows(sky: Rect) -> usize {
    if sprites::is_tall(sky) { CITY_ROWS } else { 1 }
}

/// Fills `sky`, which begins at the screen's left edge.
pub fn draw(screen: &mut Screen, sky: Rect) {
    draw_with_city(screen, sky, city_rows(sky));
}

/// The same with a city of [`CITY_ROWS`], of one row or of none.
pub fn draw_with_city(screen: &mut Screen, sky: Rect, rows: usize) {
    if !screen.look().has_color_blocks() || sky.height == 0 {
        return;
    }
    let (above, city) = sky.split_bottom(rows);
    // A smaller sky has fewer stars, so that it is no busier.
    let spacing = HEAVENS.0 * HEAVENS.1 / (above.width * above.height).max(1);
    for (x, y) in STARS.into_iter().step_by(spacing.clamp(1, 3)) {
        let (x, y) = (x * above.width / HEAVENS.0, y * above.height / HEAVENS.1);
        screen.put(x, above.y + y, '·', Color::LightBlue.ink());
    }
    let [near, far] = &*PICTURES;
    match rows {
        0 => {}
        CITY_ROWS => near.draw(screen, 0, city.y),
        _ => far.draw(screen, 0, city.y),
    }
}
