//! The bar of keys above the sky, and the status line under it.

use kit::{Key, Line, Rect, Screen, Style};

use crate::rules::{Invaders, ROUND_WORDS};

pub const PAUSE: Key = Key::Ctrl('z');
/// Jumps to the next level.
pub const FASTER: Key = Key::Ctrl('f');

/// A key's name in `{braces}` and what it does, and the key that a tap on it counts as.
pub type Button = (&'static str, Key);

pub const QUIT_BUTTON: Button = ("{Esc} Quit", Key::Esc);
pub const FASTER_BUTTON: Button = ("{^F} Faster", FASTER);
const KEYS: [Button; 3] = [("{^Z} Pause", PAUSE), QUIT_BUTTON, FASTER_BUTTON];
const BUTTON_GAP: &str = "  ";
/// The columns that the keys leave for the time left and the watchers.
const LEAST_STATUS: usize = 11;
const LABELS: [&str; 5] = ["Score", "Level", "Words", "Lives", "WPM"];
/// The fields that are left out as room runs short.
const OMISSIONS: [&[&str]; 4] = [&[], &["WPM"], &["WPM", "Words"], &["WPM", "Words", "Level"]];

/// How a row of `buttons` reads.
pub fn button_line(buttons: &[Button], text: Style, key: Style) -> Line {
    let labels = Vec::from_iter(buttons.iter().map(|(label, _)| *label));
    Line::marked(&labels.join(BUTTON_GAP), text, key)
}

/// Lets each part of a [`button_line`] that begins at `x` and `y` be tapped.
pub fn make_tappable(screen: &mut Screen, mut x: usize, y: usize, buttons: &[Button]) {
    for &(label, key) in buttons {
        let width = label.len() - "{}".len();
        screen.button(Rect::new(x, y, width, 1), key);
        x += width + BUTTON_GAP.len();
    }
}

pub fn keys(screen: &mut Screen, bar: Rect) {
    let (theme, inside) = (screen.theme(), bar.inset(1, 0));
    let line = |keys| button_line(keys, theme.bar, theme.bar_key());
    let all_fit = line(&KEYS).width() + LEAST_STATUS < inside.width;
    let keys = if all_fit { &KEYS[..] } else { &KEYS[..2] };
    screen.fill(bar, ' ', theme.bar);
    let end = screen.line(inside.x, bar.y, &line(keys));
    make_tappable(screen, inside.x, bar.y, keys);
    screen.reserve_status(inside.split_left(end).1, theme.bar);
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// One for each of [`LABELS`].
    figures: [u64; 5],
    round_words: u64,
}

impl Status {
    pub fn of(game: &Invaders) -> Self {
        Self {
            figures: [game.score, game.level, game.words, game.lives, game.wpm],
            round_words: game.round_words(),
        }
    }

    pub fn score(&self) -> u64 {
        self.figures[0]
    }

    /// Closes the gaps, and then leaves fields out, once the figures need the room.
    pub fn draw(&self, screen: &mut Screen, bar: Rect) {
        let (theme, inside) = (screen.theme(), bar.inset(1, 0));
        let line = |omitted: &[&str], gap: &str| {
            let fields = LABELS.iter().zip(self.figures);
            let fields = fields.filter(|(label, _)| !omitted.contains(label));
            let fields = fields.map(|(label, figure)| format!("{label} {{{figure}}}"));
            let text = Vec::from_iter(fields).join(gap);
            Line::marked(&text, theme.bar, theme.bar_key())
        };
        let wordings = OMISSIONS.into_iter();
        let mut wordings = wordings.flat_map(|omitted| ["  ", " "].map(|gap| (omitted, gap)));
        let fitting = wordings.find_map(|(omitted, gap)| {
            Some(line(omitted, gap)).filter(|line| line.width() <= inside.width)
        });
        screen.fill(bar, ' ', theme.bar);
        let end = screen.line(inside.x, bar.y, &fitting.unwrap_or_default());

        let (done, to_do) = (
            self.round_words,
            ROUND_WORDS.saturating_sub(self.round_words),
        );
        let meter = Line::new(theme.bar, "Round ")
            .then(theme.bar_key(), "■".repeat(done as usize))
            .then(theme.bar, "·".repeat(to_do as usize));
        if end + 2 + meter.width() <= inside.right() {
            screen.line(inside.right() - meter.width(), bar.y, &meter);
        }
    }
}
