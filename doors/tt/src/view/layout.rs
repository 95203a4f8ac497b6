//! Where the well and the panels go on a page of any size.

use kit::{Rect, Size};

use super::shaft::{Scale, Shaft};
use crate::rules::ROWS;

/// The depth in squares, with the rows through which a piece enters.
const DEPTH: usize = (ROWS.end - ROWS.start) as usize;
/// The width of a panel that leaves nothing out.
const WIDE_PANEL: usize = 21;
/// The least width of a panel with a frame.
const FRAMED_PANEL: usize = 15;
/// The least width of a page with a tally.
const TALLY_PAGE: usize = 70;
/// The least width of the keys without a frame, beside a small well.
const BARE_KEYS: usize = 11;
const BADGE_ROWS: usize = 6;
const LOGO_ROWS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub shaft: Shaft,
    /// Whether the panels have frames. Their rectangles include them.
    pub framed: bool,
    pub figures: Rect,
    pub next: Option<Rect>,
    pub keys: Option<Rect>,
    /// For the leader's game.
    pub rival: Option<Shaft>,
    pub tally: Option<Rect>,
    /// For the game's name in its own pieces.
    pub badge: Option<Rect>,
    /// For the game's name in large letters.
    pub logo: Option<Rect>,
}

impl Layout {
    /// A page that is smaller than the smallest shows a corner of that.
    pub fn new(page: Size, preview: bool) -> Self {
        let body = body(page);
        if body.height >= DEPTH {
            Self::tall(body, preview)
        } else {
            Self::low(body, preview)
        }
    }

    /// The leader's well takes the place of the tally, or else of the keys.
    pub fn with_rival(page: Size, preview: bool) -> Self {
        let body = body(page);
        let small = Shaft::size(Scale::Half, 1, DEPTH);
        let large = Shaft::size(Scale::Full, 1, DEPTH);
        if body.height < DEPTH || body.width <= large.width + small.width + 1 {
            return Self::two_small_wells(body, preview);
        }
        let usual = Self::tall(body, preview);
        let top = usual.shaft.inside.y;
        let rows = Rect::new(0, top, body.width, body.bottom() - top);
        if let Some(tally) = usual.tally {
            let left = rows.split_left(tally.x.saturating_sub(1)).1;
            return Self {
                rival: Some(Shaft::new(left, Scale::Full, 1, DEPTH)),
                tally: None,
                badge: None,
                ..usual
            };
        }
        let column = Rect::new(usual.figures.x, top, usual.figures.width, rows.height);
        let (upper, lower) = column.split_top(large.height - small.height);
        let (figures, next) = upper.split_top(5);
        let lower = lower.middle(small.width, lower.height);
        Self {
            framed: false,
            figures,
            next: preview.then_some(next.split_top(5).0),
            keys: None,
            rival: Some(Shaft::new(lower, Scale::Half, 1, DEPTH)),
            ..usual
        }
    }

    /// The leader's well, the player's, the figures, and the keys if they fit.
    fn two_small_wells(body: Rect, preview: bool) -> Self {
        let size = Shaft::size(Scale::Half, 1, DEPTH);
        let gap = if body.width >= 44 { 2 } else { 1 };
        let step = size.width + gap;
        let figures = (body.width - 2 * step).min(8);
        let keys = match body.width - 2 * step - figures {
            room if room >= BARE_KEYS + 3 => room.min(WIDE_PANEL),
            _ => 0,
        };
        let whole = body.middle(2 * step + figures + keys, size.height);
        let (rival, rest) = whole.split_left(step);
        let (own, rest) = rest.split_left(step);
        let (figures, keys) = rest.split_top(size.height - 1).0.split_left(figures);
        let (figures, next) = figures.split_bottom(if preview { 3 } else { 0 });
        Self {
            shaft: Shaft::new(own, Scale::Half, 1, DEPTH),
            framed: false,
            figures,
            next: preview.then_some(next),
            keys: (keys.width > 0).then(|| keys.split_left(3).1.inset(0, 1)),
            rival: Some(Shaft::new(rival, Scale::Half, 1, DEPTH)),
            tally: None,
            badge: None,
            logo: None,
        }
    }

    /// Whole squares, with the panels in a column on the right, and the tally on the left if it fits.
    fn tall(body: Rect, preview: bool) -> Self {
        let wall = if body.width < 40 { 1 } else { 2 };
        let size = Shaft::size(Scale::Full, wall, DEPTH);
        let has_tally = body.width >= TALLY_PAGE;
        let sides = 1 + usize::from(has_tally);
        let room = (body.width - size.width) / sides;
        let panel = (room - 1).min(WIDE_PANEL);
        let side = room.min(panel + 3);
        let whole = body.middle(size.width + sides * side, size.height);
        let (left, rest) = whole.split_left((sides - 1) * side);
        // The panels stay off the last row, whose last cell is never shown.
        let column = |x| Rect::new(x, whole.bottom() - DEPTH, panel, DEPTH - 1);

        let framed = panel >= FRAMED_PANEL;
        let (upper, keys) = column(whole.right() - panel).split_bottom(if framed { 9 } else { 6 });
        let (figures, next) = match (preview, framed) {
            (true, true) => upper.split_top(6),
            (false, true) => upper.split_bottom(1),
            (_, false) => upper.split_bottom(1).0.split_top(9),
        };
        let (badge, tally) = column(left.x).split_top(BADGE_ROWS);
        Self {
            shaft: Shaft::new(rest, Scale::Full, wall, DEPTH),
            framed,
            figures,
            next: preview.then_some(next),
            keys: Some(keys),
            rival: None,
            tally: has_tally.then_some(tally),
            badge: has_tally.then_some(badge),
            logo: None,
        }
    }

    /// Half squares, with the figures on the left and the keys on the right.
    fn low(body: Rect, preview: bool) -> Self {
        let thick = Shaft::size(Scale::Half, 2, DEPTH);
        let framed = body.width >= thick.width + 2 * (FRAMED_PANEL + 1);
        let wall = if framed { 2 } else { 1 };
        let size = Shaft::size(Scale::Half, wall, DEPTH);
        let gap = if body.width >= TALLY_PAGE + 6 { 2 } else { 1 };
        let room = body.width - size.width - 2 * gap;
        let (tally, figures, keys) = if body.width >= TALLY_PAGE {
            (FRAMED_PANEL + 2 + gap, FRAMED_PANEL, WIDE_PANEL)
        } else {
            let most = if framed { WIDE_PANEL } else { BARE_KEYS + 2 };
            let keys = room.div_ceil(2).clamp(BARE_KEYS, most);
            (0, (room - keys).min(keys), keys)
        };
        let has_logo = body.height >= size.height + LOGO_ROWS;
        let logo_rows = if has_logo { LOGO_ROWS } else { 0 };
        let width = tally + figures + size.width + keys + 2 * gap;
        let (logo, whole) = body
            .middle(width, logo_rows + size.height)
            .split_top(logo_rows);
        let (tally, rest) = whole.split_top(size.height - 1).0.split_left(tally);
        let (left, rest) = rest.split_left(figures);
        let (figures, next) = left.split_bottom(match (preview, framed) {
            (false, _) => 0,
            (true, false) => 3,
            (true, true) => 5,
        });
        let well = whole.split_left(rest.x + gap - whole.x).1;
        Self {
            shaft: Shaft::new(well, Scale::Half, wall, DEPTH),
            framed,
            figures,
            next: preview.then_some(next),
            // Off the last row, as above.
            keys: Some(rest.split_right(keys).1.split_top(body.height - 1).0),
            rival: None,
            tally: (tally.width > 0).then(|| tally.split_right(gap).0),
            badge: None,
            logo: has_logo.then(|| logo.split_bottom(1).0),
        }
    }
}

fn body(page: Size) -> Rect {
    let least = Size::SMALLEST;
    let (width, height) = (page.width.max(least.width), page.height.max(least.height));
    Rect::new(0, 1, width, height - 1)
}
