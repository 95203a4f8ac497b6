//! The page after a game: the well as it was left, and the result beside it.

use kit::art::{self, LOGO_HEIGHT, SMALL_LOGO_HEIGHT};
use kit::{Color, Line, Look, Rect, Screen, Theme, thousands};

use super::shaft::{Scale, Shaft, Squares};
use crate::rules::{DEPTH, ROWS, Tetris};

/// The least width of a page on which the result fits beside whole squares.
const FULL_PAGE: usize = 40;
const WIDEST_TEXT: usize = 46;
/// The least width of a result in a frame.
const FRAMED_TEXT: usize = 32;
const FIGURE_GAP: &str = "   ";

pub struct Outcome {
    pub squares: Squares,
    /// The height of the pile.
    pub height: i8,
    /// Two words of at most four letters, and their colour.
    pub heading: ([&'static str; 2], Color),
    /// Labels and figures. The first matters most.
    pub figures: [(&'static str, String); 4],
    /// What became of the score.
    pub verdict: Vec<Line>,
}

impl Outcome {
    pub const GAME_OVER: ([&str; 2], Color) = (["GAME", "OVER"], Color::Red);

    pub fn classic(game: &Tetris, level: i64, verdict: Vec<Line>) -> Self {
        Self {
            squares: Squares::of(&game.well),
            height: game.well.height(),
            heading: Self::GAME_OVER,
            figures: [
                ("Score", thousands(game.score.into())),
                ("Level", level.to_string()),
                ("Pieces", thousands(game.pieces().into())),
                ("Rows", thousands(game.rows.into())),
            ],
            verdict,
        }
    }

    /// What the well takes at its smallest.
    pub const LEAST_ROWS: usize = Scale::Half.rows(DEPTH as usize);

    pub fn draw(&self, screen: &mut Screen, area: Rect) {
        let full = area.width >= FULL_PAGE && area.height >= DEPTH as usize;
        let scale = if full { Scale::Full } else { Scale::Half };
        let wall = if area.width >= FULL_PAGE { 2 } else { 1 };
        let depth = self.height.clamp(DEPTH, ROWS.end - ROWS.start) as usize;
        let size = Shaft::size(scale, wall, depth);
        let gap = (area.width / 20).saturating_sub(1).max(1);
        let whole = area.middle(size.width + gap + WIDEST_TEXT, area.height);
        let (left, right) = whole.split_left(size.width + gap);
        let shaft = Shaft::new(left.middle(left.width, size.height), scale, wall, depth);
        shaft.draw_walls(screen);
        shaft.draw_squares(screen, &self.squares);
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
        let heading = Heading::within(
            self.heading.0,
            screen.look(),
            area.width,
            area.height - text_rows,
        );
        let (top, panel) = area
            .middle(area.width, heading.spaced_rows() + text_rows)
            .split_bottom(text_rows);
        heading.draw(screen, top, self.heading);
        if framed {
            art::panel(screen, panel, "Your game");
        }
        screen.paragraphs(panel.inset(0, edge), &rows);
    }

    /// The first `count` figures, two to a row where they fit, and then the verdict.
    fn rows(&self, theme: Theme, width: usize, count: usize, spaced: bool) -> Vec<Line> {
        let figures =
            (self.figures.each_ref()).map(|(label, figure)| format!("{label} {{{figure}}}"));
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

/// How the heading is set, and the rows that each line of it takes.
#[derive(Clone, Copy)]
enum Heading {
    OneLine(usize),
    TwoLines(usize),
}

impl Heading {
    /// The largest that fits.
    fn within(words: [&str; 2], look: Look, width: usize, height: usize) -> Self {
        let widest = |measure: fn(&str) -> usize| measure(words[0]).max(measure(words[1]));
        let word = widest(art::small_logo_width);
        let both = art::small_logo_width(&words.join(" "));
        if widest(art::logo_width) <= width && 2 * LOGO_HEIGHT <= height {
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

    fn draw(self, screen: &mut Screen, area: Rect, (words, color): ([&str; 2], Color)) {
        let both = words.join(" ");
        let (rows, lines) = match self {
            Self::OneLine(rows) => (rows, &[both.as_str()][..]),
            Self::TwoLines(rows) => (rows, &words[..]),
        };
        let step = area.height / lines.len();
        for (index, line) in lines.iter().enumerate() {
            let place = Rect::new(area.x, area.y + index * step, area.width, rows);
            art::headline(screen, place, line, color, Color::Blue);
        }
    }
}
