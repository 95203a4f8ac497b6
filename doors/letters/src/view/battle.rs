//! What happens in the sky: craft that carry the words down, and the gun that shoots them.

use std::time::Duration;

use kit::{Color, Rect, Screen, Style};

use super::projection::{self, Invader};
use super::sprites::{self, ALIEN, DART, EXPLOSION, FIRE, GUN, SAUCER};
use crate::rules::{Event, Invaders, Word};

/// Bright like the words, so that starting a word takes a short colour code.
pub const TYPED: Style = Color::White.on(Color::Magenta);
/// A word with this few ticks left is about to land.
pub const DANGER: usize = 4;
pub const WARNING: usize = 9;
/// How long each stage of an explosion shows.
pub const BLAST_TIME: Duration = Duration::from_millis(90);
/// The most fires that burn, and the most explosions that show at once.
const MOST_MARKS: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// Whether to leave out the pictures that move, which would hold the words up on a slow line.
    pub bare: bool,
    /// Oldest first, as in the rules.
    invaders: Vec<Invader>,
    blasts: Vec<Blast>,
    /// The last words that landed.
    fires: Vec<Invader>,
    /// The last word that was shot, under which the gun stands.
    target: Option<Invader>,
    in_bonus: bool,
}

#[derive(Clone, Debug)]
struct Blast {
    invader: Invader,
    /// An index into [`EXPLOSION`].
    stage: usize,
    shot: bool,
}

impl Battle {
    /// Takes on the words of `game`, and keeps the columns that they get in `sky`.
    pub fn follow(&mut self, game: &Invaders, sky: Rect) {
        let words = game.sky.words.iter();
        self.invaders = words.map(|word| self.take(word.clone())).collect();
        self.in_bonus = game.in_bonus;
        let places = projection::places(&self.invaders, sky);
        for (invader, place) in self.invaders.iter_mut().zip(places) {
            if let Some(place) = place {
                invader.settle(sky, place);
            }
        }
    }

    /// Removes the invader that carried `word` when it was last seen, or makes a new one.
    fn take(&mut self, word: Word) -> Invader {
        let carries = |old: &Invader| old.word.x == word.x && old.word.text == word.text;
        let Some(index) = self.invaders.iter().position(carries) else {
            return Invader::new(word);
        };
        let mut invader = self.invaders.remove(index);
        invader.word = word;
        invader
    }

    pub fn note(&mut self, event: Event) {
        match event {
            Event::Landed(word) => self.land(word),
            Event::Typed(stroke) => stroke.destroyed.into_iter().for_each(|it| self.shoot(it)),
        }
    }

    /// Fires at a word that has been typed.
    pub fn shoot(&mut self, word: Word) {
        self.target = Some(self.explode(word, true));
    }

    /// Sets the city alight where a word has landed.
    pub fn land(&mut self, word: Word) {
        let invader = self.explode(word, false);
        push_bounded(&mut self.fires, invader);
    }

    fn explode(&mut self, word: Word, shot: bool) -> Invader {
        let invader = self.take(word);
        let blast = Blast {
            invader: invader.clone(),
            stage: 0,
            shot,
        };
        push_bounded(&mut self.blasts, blast);
        invader
    }

    pub fn has_blasts(&self) -> bool {
        !self.blasts.is_empty()
    }

    /// Takes every explosion to its next stage.
    pub fn age_blasts(&mut self) {
        self.blasts.iter_mut().for_each(|blast| blast.stage += 1);
        self.blasts.retain(|blast| blast.stage < EXPLOSION.len());
    }

    /// The words come last, so that nothing covers one.
    pub fn draw(&self, screen: &mut Screen, sky: Rect) {
        for fire in &self.fires {
            FIRE.draw(screen, sky, middle(fire.spot(sky)), sky.bottom());
        }
        let places = projection::places(&self.invaders, sky);
        let shown = self.invaders.iter().zip(places);
        let shown = shown.filter_map(|(invader, place)| Some((&invader.word, place?)));
        if self.bare {
            for blast in &self.blasts {
                screen.fill(blast.invader.spot(sky), '*', Style::BOLD);
            }
        } else {
            self.draw_fight(screen, sky, shown.clone());
        }
        for (_, place) in shown.clone().filter(|(word, _)| is_dangerous(word)) {
            landing_mark(screen, sky, place);
        }
        for (word, place) in shown {
            // A blank on each side, so that no star or roof seems part of it.
            let left = place.x.saturating_sub(1);
            let margins = Rect::new(left, place.y, place.right() + 1 - left, place.height);
            screen.fill(margins, ' ', Style::NORMAL);
            let style = self.ink(word, screen.look().has_color());
            letters(screen, place, word.text.iter().copied(), word.typed, style);
        }
    }

    /// The craft over the `shown` words, the gun, and its shots and explosions.
    fn draw_fight<'a>(
        &self,
        screen: &mut Screen,
        sky: Rect,
        shown: impl Iterator<Item = (&'a Word, Rect)>,
    ) {
        // In ASCII a craft looks too much like the random strings of a bonus round.
        if screen.look().has_blocks() || !self.in_bonus {
            for (word, place) in shown {
                craft(screen, sky, word, place);
            }
        }
        let aim = self.target.as_ref().map_or(sky, |target| target.spot(sky));
        GUN.draw(screen, sky, middle(aim), sky.bottom());
        for blast in &self.blasts {
            blast.draw(screen, sky);
        }
    }

    /// The colour tells the time that is left, which the rows of a low window show only roughly.
    fn ink(&self, word: &Word, has_color: bool) -> Style {
        match (word.ticks_left(), has_color) {
            (..=DANGER, true) => Color::LightRed.ink(),
            (..=DANGER, false) => Style::BOLD,
            (_, false) => Style::NORMAL,
            (..=WARNING, true) => Color::Yellow.ink(),
            _ if self.in_bonus => Color::LightCyan.ink(),
            _ => Color::LightGreen.ink(),
        }
    }
}

impl Blast {
    fn draw(&self, screen: &mut Screen, sky: Rect) {
        let spot = self.invader.spot(sky);
        if self.shot && self.stage == 0 {
            let muzzle = sky.bottom().saturating_sub(sprites::craft_rows(sky));
            // Dashed, because each row of it costs a cursor move.
            for y in (spot.bottom()..muzzle).rev().step_by(2) {
                sprites::put_over(screen, middle(spot), y, '│', Color::White);
            }
        }
        EXPLOSION[self.stage].draw(screen, sky, middle(spot), spot.bottom());
    }
}

fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MOST_MARKS {
        list.remove(0);
    }
    list.push(item);
}

fn middle(place: Rect) -> usize {
    place.x + place.width / 2
}

fn is_dangerous(word: &Word) -> bool {
    word.ticks_left() <= DANGER
}

/// The kind of craft tells the word's speed. It moves on every tick, even if its row is the same.
fn craft(screen: &mut Screen, sky: Rect, word: &Word, place: Rect) {
    let poses = match word.speed() {
        1 => &SAUCER,
        2 => &ALIEN,
        _ => &DART,
    };
    let pose = &poses[word.ticks_left() % poses.len()];
    pose.draw(screen, sky, pose.inside(sky, middle(place)), place.y);
}

/// Marks the ground under a word that is about to land.
fn landing_mark(screen: &mut Screen, sky: Rect, place: Rect) {
    let ch = if screen.look().has_blocks() {
        '▒'
    } else {
        '^'
    };
    let ground = Rect::new(place.x, sky.bottom() - 1, place.width, 1);
    screen.fill(ground, ch, Color::LightRed.ink());
}

/// Writes a word row by row in `place`, with the first `typed` of its letters highlighted.
pub fn letters(
    screen: &mut Screen,
    place: Rect,
    text: impl Iterator<Item = char>,
    typed: usize,
    style: Style,
) {
    let rows = place.y..place.bottom();
    let cells = rows.flat_map(|y| (place.x..place.right()).map(move |x| (x, y)));
    for (index, ((x, y), ch)) in cells.zip(text).enumerate() {
        screen.put(x, y, ch, if index < typed { TYPED } else { style });
    }
}
