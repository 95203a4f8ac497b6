//! From a round to the screen: the tiles on top, the wheel below it between two panels, and
//! the news and the question on the last two rows.

pub mod celebration;
mod panels;
pub mod tiles;
pub mod title;
pub mod wheel;

use kit::{Line, Rect, Screen, Style, widgets};

use crate::DOOR;
use crate::rules::Round;
use crate::wedge::WEDGES;
use crate::words::Prompt;

/// What stands for a hidden letter.
pub const BLANK: char = '_';
/// The wheel's first column during a round.
pub const WHEEL_LEFT: usize = 15;

const NEWS_ROW: usize = 22;
const PROMPT_ROW: usize = 23;
const FIELD_WIDTH: usize = 40;

/// Draws all but the last two rows, on a cleared screen.
pub fn round(screen: &mut Screen, heading: &str, round: &Round) {
    screen.clear();
    widgets::title_bar(screen, &format!("{} · {heading}", &DOOR.title));
    tiles::draw(screen, round);
    let position = (round.pointer % WEDGES.len()) as f32;
    wheel::draw(screen, WHEEL_LEFT, position, wheel::Detail::Sharp);
    if round.has_spun() {
        wheel::hub(screen, WHEEL_LEFT, position);
    }
    panels::draw(screen, round);
}

pub fn news(screen: &mut Screen, news: &Line) {
    screen.centered_line(NEWS_ROW, news);
}

/// Text for the last row, with its keys in braces.
pub fn hint(screen: &mut Screen, hint: &str) {
    widgets::hints(screen, hint);
}

/// Draws the question. If its answer is a line, returns the field for it.
pub fn prompt(screen: &mut Screen, prompt: Prompt, round: &Round) -> Option<Rect> {
    let line = Line::marked(&prompt.text(round), Style::NORMAL, DOOR.theme.key);
    let takes_line = matches!(prompt, Prompt::Answer | Prompt::LastTry);
    let room = if takes_line { FIELD_WIDTH } else { 1 };
    let left = screen.area().center(line.width() + room);
    let end = screen.line(left, PROMPT_ROW, &line);
    screen.set_cursor(Some((end, PROMPT_ROW)));
    takes_line.then_some(Rect::new(end, PROMPT_ROW, room, 1))
}
