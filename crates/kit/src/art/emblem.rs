//! Small pictures that stand beside a headline.

use super::Canvas;
use crate::Screen;

const TROPHY: &str = "\
...........
..WYYYYYy..
YYWYYYYYyYY
Y.WYYYYYy.Y
.YYWYYYyyY.
...YYYyy...
.....Y.....
....YYy....
...wwwwK...
..rrrrrrr..";

const CROWN: &str = "\
...........
.....W.....
W....Y....W
Y...YYy...y
YY.YYYYy.yy
YYYYYYYYyyy
WYRYYCYYRyy
WYYYYYYYyyy
.yyyyyyyyy.
...........";

const TELEPHONE: &str = "\
...........
..RRRRRRR..
.RRrrrrrRR.
RRR.....RRr
rrr.w.w.rrr
...RRRRr...
..RRWwWRr..
.RRRwkwRRr.
.RRRWwWRRr.
.rrrrrrrrr.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emblem {
    Trophy,
    Crown,
    Telephone,
}

impl Emblem {
    pub const COLUMNS: usize = 11;
    pub const ROWS: usize = 5;

    /// It needs a terminal with coloured blocks.
    pub fn draw(self, screen: &mut Screen, left: usize, top: usize) {
        let picture = match self {
            Self::Trophy => TROPHY,
            Self::Crown => CROWN,
            Self::Telephone => TELEPHONE,
        };
        Canvas::from_picture(picture).draw(screen, left, top);
    }
}
