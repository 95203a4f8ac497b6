//! The page after a game: its figures, the keys that were missed, and the week's leaderboard.

use kit::widgets::scores;
use kit::{Color, DoorInfo, Line, Rect, Screen, Standings, Theme, art, thousands};

use super::title;
use crate::rules::Typing;

/// The most lines of the leaderboard that are shown, above the player's own.
pub const TABLE_LINES: usize = 5;
/// The rows of the table that a larger summary must leave: headings, a rule and two players.
const TABLE_ROWS: usize = 4;
/// The rows of the table that the all-time rank must leave: the leader's and the player's.
const LEAST_TABLE: usize = 2;
const FIGURES: usize = 6;
/// The columns for a figure and its label.
const FIGURE_WIDTH: usize = 18;
const FIGURES_PANEL: usize = 24;
/// The columns of the keyboard, with three to a key.
const KEYBOARD_WIDTH: usize = 42;
const BOTH_PANELS: usize = FIGURES_PANEL + KEYBOARD_WIDTH + 4;
/// A saucer and its margins.
const ESCORT_WIDTH: usize = 19;
const WORST: usize = 4;
/// Each row of keys: its indent, and its characters without and with Shift.
const KEYBOARD: [(usize, &str, &str); 4] = [
    (0, "`1234567890-=", "~!@#$%^&*()_+"),
    (3, "qwertyuiop[]\\", "QWERTYUIOP{}|"),
    (4, "asdfghjkl;'", "ASDFGHJKL:\""),
    (5, "zxcvbnm,./", "ZXCVBNM<>?"),
];

/// How a game went.
pub struct Outcome {
    /// The one that the standings are of.
    pub table: &'static DoorInfo,
    pub score: u64,
    pub level: u64,
    pub words: u64,
    pub wpm: u64,
    pub typing: Typing,
    /// What became of the score, in sentences.
    pub verdict: Vec<Line>,
    /// Whether it is stored, so that the verdict goes on to ranks and is no warning.
    pub saved: bool,
    pub standings: Option<Standings>,
}

/// The ways to show the figures and the missed keys, from the fullest down.
#[derive(Clone, Copy)]
enum Summary {
    SideBySide,
    Stacked,
    /// One panel, without the keyboard.
    Panel,
    Bare,
}

impl Summary {
    fn rows(self, width: usize) -> usize {
        let figures = FIGURES / figure_columns(width);
        match self {
            Self::SideBySide => FIGURES + 2,
            Self::Stacked => figures + 2 + KEYBOARD.len() + 3,
            Self::Panel => figures + 3,
            Self::Bare => figures + 1,
        }
    }

    /// The fullest that takes at most `rows`.
    fn fitting(width: usize, rows: usize) -> Self {
        let fullest = match width {
            BOTH_PANELS.. => Self::SideBySide,
            _ => Self::Stacked,
        };
        let mut framed = [fullest, Self::Panel].into_iter();
        let fitting = framed.find(|summary| summary.rows(width) <= rows);
        fitting.unwrap_or(Self::Bare)
    }
}

fn figure_columns(width: usize) -> usize {
    if width > 3 * FIGURE_WIDTH + 8 { 3 } else { 2 }
}

impl Outcome {
    pub fn draw(&self, screen: &mut Screen, area: Rect) {
        let area = area.middle(BOTH_PANELS + 4, area.height);
        let wrapped =
            |lines: &[Line]| Vec::from_iter(lines.iter().flat_map(|line| line.wrap(area.width)));
        let mut verdict = wrapped(&self.verdict);
        let room = area.height.saturating_sub(verdict.len() + TABLE_ROWS);
        let summary = Summary::fitting(area.width, room);
        let summary_rows = summary.rows(area.width);
        let room = area.height.saturating_sub(summary_rows);
        if self.saved && verdict.len() + LEAST_TABLE > room {
            verdict = wrapped(&self.verdict[..self.verdict.len().min(2)]);
        }
        verdict.truncate(room);
        let table = self.table(screen.theme(), area.inset(1, 0).width, room - verdict.len());

        let spare = room - verdict.len() - table.len();
        let gap = match spare {
            ..2 => 0,
            2..6 => 1,
            _ => 2,
        };
        let top = (spare - 2 * gap) / 2;
        let (above, rest) = area.split_top(top).1.split_top(summary_rows);
        let (middle, below) = rest.split_top(verdict.len() + 2 * gap);
        if above.height == summary_rows {
            self.summary(screen, above, summary);
        }
        screen.paragraphs(middle.inset(0, gap), &verdict);
        if gap > 0 {
            escort(screen, middle, widest(&verdict));
        }
        let x = below.center(widest(&table));
        for (y, line) in (below.y..).zip(&table) {
            screen.line(x, y, line);
        }
    }

    /// As much of the table as has room. The player's own line is the last to go.
    fn table(&self, theme: Theme, width: usize, rows: usize) -> Vec<Line> {
        let Some(mut standings) = self.standings.clone() else {
            return Vec::new();
        };
        let mut lines = scores::table(self.table, &standings, theme, width);
        while lines.len() > rows && standings.top.len() > 1 {
            standings.top.pop();
            lines = scores::table(self.table, &standings, theme, width);
        }
        // The rule, the headings, and then the lines from the top.
        for index in [1, 0, 0, 0] {
            if lines.len() > rows && index < lines.len() {
                lines.remove(index);
            }
        }
        lines
    }

    fn summary(&self, screen: &mut Screen, area: Rect, summary: Summary) {
        let columns = figure_columns(area.width);
        let (figures, misses) = match summary {
            Summary::SideBySide => {
                let (left, rest) = area.split_left(FIGURES_PANEL);
                (left, rest.split_right(KEYBOARD_WIDTH + 4).1)
            }
            Summary::Stacked => area.split_top(FIGURES / columns + 2),
            Summary::Panel => {
                art::panel(screen, area, "Your game");
                return self.summary_lines(screen, area.inset(2, 1), columns);
            }
            Summary::Bare => return self.summary_lines(screen, area.inset(1, 0), columns),
        };
        art::panel(screen, figures, "Your game");
        let inside = figures.inset(2, 1);
        self.figures(screen, inside, FIGURES / inside.height);
        art::panel(screen, misses, "Missed keys");
        keyboard(screen, misses.inset(1, 1), &self.typing);
        most_missed(screen, misses.inset(1, 1).split_bottom(1).1, &self.typing);
    }

    fn summary_lines(&self, screen: &mut Screen, area: Rect, columns: usize) {
        let (figures, last) = area.split_bottom(1);
        self.figures(screen, figures, columns);
        most_missed(screen, last, &self.typing);
    }

    fn figures(&self, screen: &mut Screen, area: Rect, columns: usize) {
        let number = |figure: u64| thousands(figure as i64);
        let accuracy = self.typing.accuracy();
        let figures: [_; FIGURES] = [
            ("Score", number(self.score)),
            ("Level", number(self.level)),
            ("Words", number(self.words)),
            ("WPM", number(self.wpm)),
            ("Wrong keys", number(self.typing.wrong)),
            ("Accuracy", accuracy.map_or("-".into(), |n| format!("{n}%"))),
        ];
        let (theme, rows) = (screen.theme(), FIGURES / columns);
        let gap = if area.width < 2 * FIGURE_WIDTH { 2 } else { 4 };
        let pitch = (area.width + gap) / columns;
        let width = pitch.saturating_sub(gap);
        for (index, (label, figure)) in figures.into_iter().enumerate() {
            let (x, y) = (area.x + index / rows * pitch, area.y + index % rows);
            let (before, place) = Rect::new(x, y, width, 1).split_right(figure.len());
            let label = match label.split_once(' ') {
                Some((first, _)) if label.len() >= before.width => first,
                _ => label,
            };
            screen.text(x, y, label, theme.text);
            screen.text(place.x, y, &figure, theme.key);
        }
    }
}

fn widest(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}

/// A saucer on each side of something `between` columns wide, if there is room.
fn escort(screen: &mut Screen, area: Rect, between: usize) {
    let band = Rect::new(0, area.y, screen.size().width, area.height).middle(usize::MAX, 3);
    if band.height == 3 && band.width >= between + 2 * ESCORT_WIDTH {
        title::saucer(screen, band.split_left(ESCORT_WIDTH).0);
        title::saucer(screen, band.split_right(ESCORT_WIDTH).1);
    }
}

/// A keyboard whose keys glow by how often they were missed.
fn keyboard(screen: &mut Screen, area: Rect, typing: &Typing) {
    let missed = typing.most_missed();
    let worst = missed.first().map_or(0, |&(_, count)| count);
    let pitch = if area.width < KEYBOARD_WIDTH { 2 } else { 3 };
    let left = area.center(KEYBOARD_WIDTH * pitch / 3);
    for (y, (indent, plain, shifted)) in (area.y..).zip(KEYBOARD) {
        for (index, (key, shifted)) in plain.chars().zip(shifted.chars()).enumerate() {
            let on_key = missed.iter().filter(|(ch, _)| [key, shifted].contains(ch));
            let style = match on_key.map(|(_, count)| count).sum::<u32>() {
                0 => screen.theme().faint,
                count if 2 * count > worst => Color::White.on(Color::Red),
                _ => Color::Yellow.on(Color::Brown),
            };
            let x = left + (indent * pitch).div_ceil(3) + pitch * index;
            screen.text(x, y, &format!("{key:^pitch$}"), style);
        }
    }
}

/// Names as many of the worst keys as fit in `row`.
fn most_missed(screen: &mut Screen, row: Rect, typing: &Typing) {
    let (theme, missed) = (screen.theme(), typing.most_missed());
    let mut line = Line::new(theme.text, "Most missed:");
    for (ch, count) in missed.iter().take(WORST) {
        let longer = line
            .clone()
            .then(theme.key, format!(" {ch}"))
            .then(theme.text, format!(" ({count})"));
        if longer.width() > row.width {
            break;
        }
        line = longer;
    }
    if missed.is_empty() {
        line = line.then(theme.key, " none");
    }
    screen.line(row.center(line.width()), row.y, &line);
}
