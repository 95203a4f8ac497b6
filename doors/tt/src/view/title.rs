//! The title page: the game's name built from its own pieces.

use kit::{Color, Rect, Screen, Style, art};

use super::tile;
use crate::THEME;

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

const PILE: &str = "\
.................ZZ
I.................ZZ
I
I.......................................
IL....T................................I
JL...TTT.OO..SS.......L..ZZ....T....OO.I
JLLZZ.JJ.OO.SSJ.....LLL.T.ZZSS.TTJ..OOLI
JJ..ZZJIIII.T.JJJ..OOIIIITTSS.LT.JJJLLLI";

pub fn draw(screen: &mut Screen) {
    tile::mosaic(screen, 4, 3, NAME);
    tile::mosaic(screen, 0, 15, PILE);
    let x = MENU.center(art::logo_width("TETRIS"));
    art::logo(screen, x, 2, "TETRIS", Color::Cyan, Color::Blue);
    let subtitle = "F O R   T E R M I N A L S";
    screen.text(MENU.center(subtitle.len()), 7, subtitle, Style::BOLD);
    let frame = Rect::new(MENU.x - 2, MENU.y - 1, MENU.width + 4, MENU.height + 2);
    art::panel(screen, frame, "", THEME);
}
