//! The game's screen: words over the scenery, and the status line under them.

pub mod result;
mod scenery;
pub mod title;

use kit::{Color, Line, Rect, Screen, Size, Style, art};

use crate::THEME;
use crate::rules::{Bonus, GROUND, Invaders, Word};

/// The status line up to the terminal's own part of it, which stops short of the last cell.
const FIELDS_WIDTH: usize = Size::STANDARD.width - 1 - 34;
/// The fields of the status line.
pub const LABELS: [&str; 5] = ["Score", "Level", "Words", "Lives", "WPM"];
const SHORT_LABELS: [&str; 5] = ["Score", "Lv", "Wds", "Lives", "WPM"];
const BANNER_TOP: usize = 7;
/// Bright like the words, so that starting a word takes a short colour code.
const TYPED: Style = Color::White.on(Color::Magenta);

/// What is left of a word for a moment.
#[derive(Clone, Copy, Debug)]
pub struct Debris {
    area: Rect,
    ch: char,
    style: Style,
}

impl Debris {
    pub fn destroyed(word: &Word) -> Self {
        Self {
            area: Rect::new(word.x, word.y, word.text.len(), 1),
            ch: '-',
            style: Style::BOLD,
        }
    }

    pub fn landed(word: &Word) -> Self {
        Self {
            area: Rect::new(word.x, GROUND - 1, word.text.len(), 1),
            ch: '*',
            style: Color::Yellow.on(Color::Red),
        }
    }
}

/// The game's screen. It remembers where it drew, so that it erases only those cells.
pub struct View {
    pub debris: Vec<Debris>,
    drawn: Vec<Rect>,
    figures: Option<[u64; 5]>,
}

impl View {
    /// Draws an empty sky.
    pub fn new(screen: &mut Screen) -> Self {
        screen.clear();
        scenery::draw(screen);
        screen.reserve_status(kit::Rect::new(FIELDS_WIDTH, GROUND, 34, 1), THEME.bar);
        Self {
            debris: Vec::new(),
            drawn: Vec::new(),
            figures: None,
        }
    }

    pub fn draw(&mut self, screen: &mut Screen, game: &Invaders) {
        for area in self.drawn.drain(..) {
            scenery::restore(screen, area.x, area.y, area.width);
        }
        for debris in &self.debris {
            screen.fill(debris.area, debris.ch, debris.style);
            self.drawn.push(debris.area);
        }
        for word in &game.sky.words {
            self.drawn.push(draw_word(screen, word, game.in_bonus));
        }
        let figures = [game.score, game.level, game.words, game.lives, game.wpm];
        if self.figures.replace(figures) != Some(figures) {
            status(screen, figures);
        }
    }
}

/// Draws a word with a blank on each side, so that no star or roof seems part of it.
fn draw_word(screen: &mut Screen, word: &Word, in_bonus: bool) -> Rect {
    let left = word.x.saturating_sub(1);
    let area = Rect::new(left, word.y, word.x + word.text.len() + 1 - left, 1);
    screen.fill(area, ' ', Style::NORMAL);
    let color = match word.speed() {
        _ if in_bonus => Color::LightCyan,
        1 => Color::LightGreen,
        2 => Color::Yellow,
        _ => Color::LightRed,
    };
    for (index, &ch) in word.text.iter().enumerate() {
        let is_typed = index < word.typed;
        let style = if is_typed { TYPED } else { color.ink() };
        screen.put(word.x + index, word.y, ch, style);
    }
    area
}

/// Closes the gaps, and then shortens the labels, once the figures need the room.
fn status(screen: &mut Screen, figures: [u64; 5]) {
    let line = |labels: [&str; 5], gap: &str| {
        let fields = labels.iter().zip(figures).enumerate();
        fields.fold(Line::default(), |line, (index, (label, figure))| {
            let gap = if index == 0 { " " } else { gap };
            line.then(THEME.bar, format!("{gap}{label} "))
                .then(THEME.key.foreground().on(THEME.base), figure.to_string())
        })
    };
    let fields = [(LABELS, "  "), (LABELS, " "), (SHORT_LABELS, "  ")]
        .into_iter()
        .map(|(labels, gap)| line(labels, gap))
        .find(|fields| fields.width() <= FIELDS_WIDTH)
        .unwrap_or_else(|| line(SHORT_LABELS, " "));
    screen.fill(Rect::new(0, GROUND, FIELDS_WIDTH, 1), ' ', THEME.bar);
    screen.line(0, GROUND, &fields);
}

/// The banner and the caption for a break.
pub fn news(why: Bonus) -> (&'static str, String) {
    match why {
        Bonus::Begins => (
            "BONUS!",
            "An extra life! Now a bonus round, in which you cannot lose one.".into(),
        ),
        Bonus::Won { prize } => (
            "GET READY",
            format!("Bonus round complete: {prize} extra points!"),
        ),
        Bonus::Lost => ("GET READY", "The bonus round is over.".into()),
    }
}

/// Writes one line in the middle of the sky.
pub fn caption(screen: &mut Screen, text: &str) {
    let y = BANNER_TOP + art::LOGO_HEIGHT + 1;
    screen.centered(y, &format!(" {text} "), THEME.key);
}

/// Writes large letters across the sky, over a caption.
pub fn banner(screen: &mut Screen, headline: &str, text: &str) {
    let band = Rect::new(0, BANNER_TOP, Size::STANDARD.width, art::LOGO_HEIGHT + 2);
    screen.fill(band, ' ', Style::NORMAL);
    let x = band.center(art::logo_width(headline));
    art::logo(screen, x, BANNER_TOP, headline, Color::Magenta, Color::Blue);
    caption(screen, text);
}
