//! The title page: the game's name built from its own pieces.

use kit::art::{self, LOGO_HEIGHT};
use kit::widgets::arcade::MENU_WIDTH;
use kit::{Color, Rect, Screen, Size};

use super::tile;

const SUBTITLE: &str = "F O R   T E R M I N A L S";
/// The least width of a page on which the name stands beside the menu.
const WIDE_PAGE: usize = 70;

const BADGE: &str = ".T...S\nTTT.SSS\n.I...Z\n.I...Z\n.II..ZZ";

const NAME: &str = "\
..OO......OO
..OO......OO
JIIIIL..JIIIIL
JJJLLL..JJJLLL
..LL......LL
..IL......IL
..IL......IL
..IT......IT
..ITTSS...ITTSS
...TSS.....TSS";

const IN_THE_AIR: &str = "ZZ\n.ZZ";

const PILE: &str = "\
I......................................I
IL.....OO.SS....................T...OO.I
ILZZ..TOOSS.J.........LZZ....SSTTJ..OOLI
ILLZZTTTIIIIJJJ.....LLL.ZZ..SS..TJJJLLLI";

/// The columns and rows that a picture takes.
fn size_of_picture(picture: &str) -> Size {
    let squares = picture.lines().map(str::len).max().unwrap_or(0);
    Size::new(2 * squares, picture.lines().count())
}

/// Draws the page, and returns the place for the menu. As room runs short the badge goes, then
/// the pile, then the menu's frame, and then the lettering shrinks.
pub fn draw(screen: &mut Screen, area: Rect, menu_rows: usize) -> Rect {
    let [name, badge_size, pile_size] = [NAME, BADGE, PILE].map(size_of_picture);
    let mut spare = area.height.saturating_sub(LOGO_HEIGHT + 1 + menu_rows);
    let mut take = |rows: usize| {
        let taken = if rows <= spare { rows } else { 0 };
        spare -= taken;
        taken
    };
    let wide = area.width >= WIDE_PAGE && area.height >= name.height;
    let (frame_rows, pile_rows) = (take(2), take(pile_size.height));
    let badge_rows = if wide { 0 } else { take(badge_size.height + 1) };
    let (margin, gaps) = (take(1), [take(1), take(1)]);

    let (mut column, foot) = area.split_top(margin).1.split_bottom(pile_rows);
    if pile_rows > 0 {
        pile(screen, foot);
    }
    if wide {
        let margin = (area.width - WIDE_PAGE) / 3;
        let left;
        (left, column) = column.split_left(margin + name.width);
        let place = left.split_left(margin).1.middle(name.width, name.height);
        tile::mosaic(screen, place.x, place.y, NAME);
        if pile_rows > 0 && place.bottom() + 4 <= foot.y {
            tile::mosaic(screen, place.right() + 1, foot.y - 4, IN_THE_AIR);
        }
    }
    let column = column.middle(column.width, column.height - spare);
    let (top, panel) = column.split_bottom(menu_rows + frame_rows);
    let (badge_area, top) = top.split_bottom(gaps[0]).0.split_top(badge_rows);
    let (top, subtitle) = top.split_bottom(1);
    if badge_rows > 0 {
        badge(screen, badge_area);
    }
    logo(screen, top.split_bottom(gaps[1]).0);
    let strong = screen.theme().strong;
    if subtitle.height > 0 {
        screen.text(
            subtitle.center(SUBTITLE.len()),
            subtitle.y,
            SUBTITLE,
            strong,
        );
    }
    if frame_rows > 0 {
        art::panel(screen, panel.middle(MENU_WIDTH + 8, panel.height), "");
    }
    panel.middle(MENU_WIDTH + 4, menu_rows)
}

/// The game's short name in its own pieces, at the top of `area`.
pub fn badge(screen: &mut Screen, area: Rect) {
    let x = area.center(size_of_picture(BADGE).width);
    tile::mosaic(screen, x, area.y, BADGE);
}

pub fn logo(screen: &mut Screen, area: Rect) {
    art::headline(screen, area, "TETRIS", Color::Cyan, Color::Blue);
}

/// The same heap as the title page has, at the foot of `area` if it fits.
pub fn heap(screen: &mut Screen, area: Rect) {
    let rows = size_of_picture(PILE).height;
    if rows <= area.height {
        pile(screen, area.split_bottom(rows).1);
    }
}

/// A heap of pieces along the foot of a page. A narrow page leaves out its middle.
fn pile(screen: &mut Screen, area: Rect) {
    let (all, shown) = (size_of_picture(PILE).width / 2, area.width / 2);
    for (x, y, tile) in tile::squares_of(PILE) {
        if x < shown / 2 {
            tile.draw(screen, area.x + 2 * x, area.y + y);
        } else if all - x <= shown.div_ceil(2) {
            tile.draw(screen, area.right() - 2 * (all - x), area.y + y);
        }
    }
}
