//! The title page: the game's name built from its own pieces.

use kit::{Color, Rect, Screen, Style, art};

use super::tile;

pub const MENU: Rect = Rect::new(45, 10, 26, 6);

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

pub fn draw(screen: &mut Screen) {
    tile::mosaic(screen, 4, 3, NAME);
    tile::mosaic(screen, 34, 15, IN_THE_AIR);
    pile(screen);
    let x = MENU.x + MENU.width / 2 - art::logo_width("TETRIS") / 2;
    art::logo(screen, x, 2, "TETRIS", Color::Cyan, Color::Blue);
    let subtitle = "F O R   T E R M I N A L S";
    screen.text(MENU.center(subtitle.len()), 7, subtitle, Style::BOLD);
    let frame = Rect::new(MENU.x - 2, MENU.y - 1, MENU.width + 4, MENU.height + 2);
    art::panel(screen, frame, "");
}

/// A heap of pieces along the foot of a page.
pub fn pile(screen: &mut Screen) {
    tile::mosaic(screen, 0, 19, PILE);
}
