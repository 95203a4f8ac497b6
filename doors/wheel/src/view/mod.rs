//! From a round to the screen: the tiles on top, then the wheel with the player's money and
//! letters, and the news and the question at the foot. Each view draws on a blank screen.

pub mod bonus;
mod clock;
pub mod ending;
mod foot;
pub mod motion;
mod panels;
mod plan;
mod podiums;
#[cfg(test)]
mod tests;
pub mod three;
pub mod tiles;
pub mod title;
mod weather;
pub mod wheel;

use kit::widgets::{self, Input};
use kit::{Key, Line, Rect, Screen};

use crate::rules::Round;
use crate::wedge::WEDGES;
use crate::words::{self, Prompt};
use crate::{DOOR, solution};
pub use panels::tapped_letter;
use plan::Plan;
use tiles::Tile;
use wheel::Detail;

/// What stands for a hidden letter.
pub const BLANK: char = '_';

/// What every view of a round shows.
pub struct Page<'a> {
    pub heading: String,
    pub round: &'a Round,
    pub news: &'a Line,
}

impl Page<'_> {
    /// Waits for a move or a letter. There is no cursor, which would raise a phone's keyboard.
    pub fn asking(&self, screen: &mut Screen, prompt: Prompt) {
        let plan = self.at_rest(screen);
        tiles::draw(screen, plan.tiles, self.round, 0, |_| None);
        foot::ask(screen, plan.foot, self, prompt);
        if prompt == Prompt::Move {
            screen.button(plan.wheel, Key::Char('S'));
        }
    }

    /// Shows `input` in the blanks, with the cursor on the next one.
    pub fn solving(&self, screen: &mut Screen, prompt: Prompt, input: &Input) {
        let plan = self.at_rest(screen);
        self.answer(screen, &plan, prompt, input);
    }

    /// The tiles and the foot, with `input` in both.
    fn answer(&self, screen: &mut Screen, plan: &Plan, prompt: Prompt, input: &Input) {
        // The tiles cannot show what is left over, and would look right.
        let warning = Line::new(screen.theme().error, words::TOO_LONG);
        let is_too_long = solution::is_too_long(self.round, &input.text);
        let page = Page {
            heading: String::new(),
            round: self.round,
            news: if is_too_long { &warning } else { self.news },
        };
        let field = foot::ask(screen, plan.foot, &page, prompt);
        let end = input.draw(screen, field, screen.theme().strong);
        screen.set_cursor(Some((end, field.y)));
        let letters = solution::letters(self.round, &input.text);
        let next = input.is_at_end().then_some(Tile::Next);
        let mut blanks = letters.into_iter().map(Tile::Typed).chain(next);
        tiles::draw(screen, plan.tiles, self.round, 0, |ch| {
            self.round.hides(ch).then(|| blanks.next()).flatten()
        });
    }

    /// `turning` is given each character in order, and says how its tile looks if it is on the move.
    pub fn revealing(&self, screen: &mut Screen, turning: impl FnMut(char) -> Option<Tile>) {
        let plan = self.at_rest(screen);
        tiles::draw(screen, plan.tiles, self.round, 0, turning);
        foot::tell(screen, plan.foot, self.news);
    }

    /// `position` is the index of the wedge under the pointer, or a point between two.
    pub fn spinning(&self, screen: &mut Screen, position: f32, detail: Detail) {
        let plan = self.panels(screen);
        tiles::draw(screen, plan.tiles, self.round, 0, |_| None);
        let area = turning_wheel(screen, &plan, position, detail);
        screen.button(area, Key::Char(' '));
        foot::spinning(screen, plan.foot);
    }

    fn at_rest(&self, screen: &mut Screen) -> Plan {
        let plan = self.panels(screen);
        resting_wheel(screen, &plan, self.round);
        plan
    }

    fn panels(&self, screen: &mut Screen) -> Plan {
        let plan = Plan::of(screen);
        title_bar(screen, &self.heading);
        panels::draw(screen, &plan, self.round);
        plan
    }
}

fn resting_wheel(screen: &mut Screen, plan: &Plan, round: &Round) {
    let position = (round.pointer % WEDGES.len()) as f32;
    wheel::draw(screen, plan.wheel, position, Detail::Sharp);
    if round.has_spun() {
        wheel::hub(screen, plan.wheel, position);
    }
}

/// Returns where it turns.
fn turning_wheel(screen: &mut Screen, plan: &Plan, position: f32, detail: Detail) -> Rect {
    let area = match plan.wheel.height {
        0 => plan.letters,
        _ => plan.wheel,
    };
    wheel::draw(screen, area, position, detail);
    wheel::hub(screen, area, position);
    area
}

/// A narrow bar keeps the heading, which says whether the round counts.
fn title_bar(screen: &mut Screen, heading: &str) {
    game_title_bar(screen, &DOOR.title, heading);
}

fn game_title_bar(screen: &mut Screen, game: &str, heading: &str) {
    let title = match screen.size().width {
        ..40 => heading.to_owned(),
        40..48 => format!("Wheel · {heading}"),
        _ => format!("{game} · {heading}"),
    };
    widgets::title_bar(screen, &title);
}
