//! The page after a game: the well as it was left, and the result beside it.

use kit::art::{self, LOGO_HEIGHT, SMALL_LOGO_HEIGHT};
use kit::{Color, Line, Look, Rect, Screen, Theme, thousands};

use super::shaft::{Scale, Shaft, Squares};
use crate::rules::{DEPTH, Tetris};

/// The least width of a page on which the result fits beside whole squares.
const FULL_PAGE: usize = 40;
const WIDEST_TEXT: usize = 46;
/// The least width of a result in a frame.
const FRAMED_TEXT: usize = 32;
const FIGURE_GAP: &str = "   ";

pub struct Outcome {
    pub game: Tetris,
    pub level: i64,
    /// What became of the score.
    pub verdict: Vec<Line>,
}

impl Outcome {
    /// What the well takes at its smallest.
    pub const LEAST_ROWS: usize = Scale::Half.rows(DEPTH as usize);

    pub fn draw(&self, screen: &mut Screen, area: Rect) {
        let full = area.width >= FULL_PAGE && area.height >= DEPTH as usize;
        let scale = if full { Scale::Full } else { Scale::Half };
        let wall = if area.width >= FULL_PAGE { 2 } else { 1 };
        let depth = self.game.well.height().max(DEPTH) as usize;
        let size = Shaft::size(scale, wall, depth);
        let gap = (area.width / 20).saturating_sub(1).max(1);
        let whole = area.middle(size.width + gap + WIDEST_TEXT, area.height);
        let (left, right) = whole.split_left(size.width + gap);
        let shaft = Shaft::new(left.middle(left.width, size.height), scale, wall, depth);
        shaft.draw_walls(screen);
        shaft.draw_squares(screen, &Squares::of(&self.game.well));
        self.draw_result(screen, right);
    }

    /// As room runs short the heading shrinks, then the frame goes, and then the lesser figures.
    fn draw_result(&self, screen: &mut Screen, area: Rect) {
        let theme = screen.theme();
        let in_frame = self.rows(theme, area.width.saturating_sub(4), 4, true);
        let framed = area.width >= FRAMED_TEXT && in_frame.len() + 3 <= area.height;
        let mut rows = in_frame;
        if !framed {
            rows = self.rows(theme, area.width, 4, true);
            for figures in [4, 1] {
                if rows.len() >= area.height {
                    rows = self.rows(theme, area.width, figures, false);
                }
            }
            rows.truncate(area.height);
        }
        let edge = match area.height - rows.len() {
            _ if !framed => 0,
            spare if spare >= 2 * LOGO_HEIGHT + 6 => 2,
            _ => 1,
        };
        let text_rows = rows.len() + 2 * edge;
        let heading = Heading::within(screen.look(), area.width, area.height - text_rows);
        let (top, panel) = area
            .middle(area.width, heading.spaced_rows() + text_rows)
            .split_bottom(text_rows);
        heading.draw(screen, top);
        if framed {
            art::panel(screen, panel, "Your game");
        }
        screen.paragraphs(panel.inset(0, edge), &rows);
    }

    /// The first `count` figures, two to a row where they fit, and then the verdict.
    fn rows(&self, theme: Theme, width: usize, count: usize, spaced: bool) -> Vec<Line> {
        let figures = [
            ("Score", thousands(self.game.score.into())),
            ("Level", self.level.to_string()),
            ("Pieces", thousands(self.game.pieces().into())),
            ("Rows", thousands(self.game.rows.into())),
        ];
        let figures = figures.map(|(label, figure)| format!("{label} {{{figure}}}"));
        let in_rows = |each| {
            let row = |row: &[String]| Line::marked(&row.join(FIGURE_GAP), theme.text, theme.key);
            Vec::from_iter(figures[..count].chunks(each).map(row))
        };
        let mut lines = in_rows(2);
        if lines.iter().any(|line| line.width() > width) {
            lines = in_rows(1);
        }
        lines.extend(spaced.then(Line::default));
        let lines = lines.iter().chain(&self.verdict);
        lines.flat_map(|line| line.wrap(width)).collect()
    }
}

/// How "GAME OVER" is set, and the rows that each line of it takes.
#[derive(Clone, Copy)]
enum Heading {
    OneLine(usize),
    TwoLines(usize),
}

impl Heading {
    /// The largest that fits.
    fn within(look: Look, width: usize, height: usize) -> Self {
        let [word, both] = ["GAME", "GAME OVER"].map(art::small_logo_width);
        if art::logo_width("GAME") <= width && 2 * LOGO_HEIGHT <= height {
            Self::TwoLines(LOGO_HEIGHT)
        } else if !look.has_blocks() {
            Self::OneLine(height.min(1))
        } else if both <= width && SMALL_LOGO_HEIGHT <= height {
            Self::OneLine(SMALL_LOGO_HEIGHT)
        } else if word <= width && 2 * SMALL_LOGO_HEIGHT <= height {
            Self::TwoLines(SMALL_LOGO_HEIGHT)
        } else {
            Self::OneLine(height.min(1))
        }
    }

    /// Its rows, with a blank one after each line.
    fn spaced_rows(self) -> usize {
        match self {
            Self::OneLine(rows) => rows + 1,
            Self::TwoLines(rows) => 2 * (rows + 1),
        }
    }

    fn draw(self, screen: &mut Screen, area: Rect) {
        let (rows, lines) = match self {
            Self::OneLine(rows) => (rows, &["GAME OVER"][..]),
            Self::TwoLines(rows) => (rows, &["GAME", "OVER"][..]),
        };
        let step = area.height / lines.len();
        for (index, line) in lines.iter().enumerate() {
            let place = Rect::new(area.x, area.y + index * step, area.width, rows);
            art::headline(screen, place, line, Color::Red, Color::Blue);
        }
    }
}
