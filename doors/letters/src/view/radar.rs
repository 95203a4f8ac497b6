//! The leader's game, beside the player's. Its words are only blips, or a leader who is ahead
//! would give away those that come next.

use kit::art::{self, Canvas};
use kit::widgets::arcade::Leader;
use kit::{Color, Rect, Screen, Style, tagged};

use super::battle::{DANGER, WARNING};
use crate::rules::{GROUND, Invaders, Word};
use crate::words::MAX_LENGTH;

const TOWN: &str = "\
.b...bb...b..bb.
bbbYbbbbbbbbYbbb";

/// For words that fall one, two and three rows at a time.
const CRAFT: [(&str, Color); 3] = [
    ("▄█▄", Color::Cyan),
    ("█▀█", Color::Green),
    ("▀▄▀", Color::Red),
];
const CRAFT_WIDTH: usize = 3;

#[derive(Clone, Debug)]
pub struct Radar {
    name: String,
    tag: Option<String>,
    words: Vec<Word>,
    score: u64,
    lives: u64,
    is_finished: bool,
}

impl Radar {
    pub fn new(leader: &Leader) -> Self {
        Self {
            name: leader.name.clone(),
            tag: leader.tag.clone(),
            words: Vec::new(),
            score: 0,
            lives: 0,
            is_finished: false,
        }
    }

    /// The columns that it takes of a page, with its frame.
    pub fn width(page: Rect) -> usize {
        (page.width / 4).clamp(9, 18)
    }

    pub fn follow(&mut self, game: &Invaders, is_finished: bool) {
        self.words.clone_from(&game.sky.words);
        (self.score, self.lives, self.is_finished) = (game.score, game.lives, is_finished);
    }

    /// `score` is the player's. A slow line gets the figures without the blips.
    pub fn draw(&self, screen: &mut Screen, area: Rect, score: u64, with_blips: bool) {
        let theme = screen.theme();
        art::panel(screen, area, "");
        let inside = area.inset(1, 1);
        let (head, sky) = inside.split_top(3);
        let (sky, foot) = sky.split_bottom(1);
        let wide = inside.width >= 14;
        let you = if wide { "You " } else { "" };
        let (lead, ink) = match score.abs_diff(self.score) {
            0 => ("Tied".to_owned(), theme.text),
            gap if score > self.score => (format!("{you}+{gap}"), Color::LightGreen.ink()),
            gap => (format!("{you}-{gap}"), Color::LightRed.ink()),
        };
        let name = tagged(&self.name, self.tag.as_deref(), inside.width);
        screen.fill(head.split_top(1).0, ' ', theme.bar);
        let mut write = |row: Rect, text: &str, style| {
            let text = text::fit(text, row.width);
            screen.text(row.center(text.chars().count()), row.y, text, style);
        };
        write(head.row(0), &name, theme.bar);
        write(head.row(1), &self.score.to_string(), theme.key);
        write(head.row(2), &lead, ink);
        match self.is_finished {
            true => write(foot, if wide { "Finished" } else { "Done" }, theme.strong),
            false => write(foot, &format!("Lives {}", self.lives), theme.faint),
        }
        let has_town = sky.height > 8 && wide && screen.look().has_color_blocks();
        let (sky, town) = sky.split_bottom(usize::from(has_town));
        if has_town {
            let rows = TOWN.lines().map(|row| text::fit(row, town.width));
            Canvas::from_picture(&Vec::from_iter(rows).join("\n")).draw(screen, town.x, town.y);
        }
        if with_blips && !self.is_finished && sky.height > 0 {
            self.words.iter().for_each(|word| blip(screen, sky, word));
        }
    }
}

/// A bar, of which as much is lit as has been typed.
fn blip(screen: &mut Screen, sky: Rect, word: &Word) {
    let length = word.text.len();
    let width = length.div_ceil(2).min(sky.width.div_ceil(2));
    let x = sky.x + word.x * (sky.width - width) / (MAX_LENGTH - length).max(1);
    let y = sky.y + word.y * sky.height / GROUND;
    let color = match word.ticks_left() {
        ticks if ticks <= DANGER => Color::LightRed,
        ticks if ticks <= WARNING => Color::Yellow,
        _ => Color::LightGreen,
    };
    let marks = match screen.look().has_blocks() {
        true => ['█', '■'],
        false => ['#', '='],
    };
    let craft_fits = y > sky.y && sky.height > GROUND / 2 && sky.width >= CRAFT_WIDTH;
    if craft_fits && screen.look().has_color_blocks() {
        let (craft, color) = CRAFT[word.speed() - 1];
        let left = (x + width / 2).saturating_sub(1);
        screen.text(
            left.clamp(sky.x, sky.right() - CRAFT_WIDTH),
            y - 1,
            craft,
            color.ink(),
        );
    }
    let lit = (word.typed * width).div_ceil(length);
    screen.fill(Rect::new(x, y, width, 1), marks[1], color.ink());
    screen.fill(Rect::new(x, y, lit, 1), marks[0], Style::BOLD);
}
