//! The round on a full screen, and the timing of all that moves there.

use std::time::Duration;

use kit::widgets::{Input, Leave};
use kit::{Ended, Event, Key, Line, Screen, Terminal, async_trait};
use tokio::time::Instant;

use crate::active_round::ActiveRound;
use crate::play::{Presenter, goes_on};
use crate::rules::{MoveResult, Round};
use crate::view::tiles::Tile;
use crate::view::wheel::Detail;
use crate::view::{self, Page, ending};
use crate::wedge::WEDGES;
use crate::words::{self, Prompt};

const SPIN_FRAMES: usize = 20;
const SPIN_FRAME: Duration = Duration::from_millis(110);
/// The share of its first speed below which the wheel shows its labels.
const READABLE_SPEED: f32 = 0.5;
/// The fewest wedges that pass the pointer in a spin.
const LEAST_TRAVEL: usize = 8;
/// How long it takes to light and turn the tiles of a move, however many they are.
const REVEAL: Duration = Duration::from_millis(900);
const LONGEST_TILE_STEP: Duration = Duration::from_millis(200);
const ENDING_FRAMES: usize = 24;
const ENDING_FRAME: Duration = Duration::from_millis(150);

pub struct FullScreen;

#[async_trait]
impl Presenter for FullScreen {
    fn ask(&mut self, term: &mut Terminal, active: &ActiveRound, news: &Line, prompt: Prompt) {
        page(active, &active.round, news).asking(term.new_screen(), prompt);
    }

    async fn read(
        &mut self,
        term: &mut Terminal,
        active: &ActiveRound,
        news: &Line,
        prompt: Prompt,
        input: &mut Input,
    ) -> Result<Leave, Ended> {
        page(active, &active.round, news).solving(term.new_screen(), prompt, input);
        let key = term.key_or_redraw().await?;
        match key.map(|key| view::tapped_letter(key).map_or(key, Key::Char)) {
            Some(Key::Char(ch)) => {
                // The capital of ß is two letters.
                for capital in ch.to_uppercase() {
                    input.press(Key::Char(capital));
                }
            }
            Some(key) if !input.move_cursor(key) => {
                if let Some(leave @ (Leave::Enter | Leave::Cancel)) = input.press(key) {
                    return Ok(leave);
                }
            }
            _ => {}
        }
        Ok(Leave::Redraw)
    }

    async fn show(
        &mut self,
        term: &mut Terminal,
        before: &Round,
        active: &ActiveRound,
        result: MoveResult,
    ) -> Result<Option<Key>, Ended> {
        let news = match result {
            MoveResult::Over => Line::default(),
            _ => words::news(term.theme(), active, result),
        };
        let page = page(active, before, &news);
        match result {
            MoveResult::Landed | MoveResult::BadSpin(_) => {
                spin(term, &page, active.round.pointer).await
            }
            _ => reveal(term, &page, &active.round).await,
        }
    }

    async fn finish(&mut self, term: &mut Terminal, active: &ActiveRound) -> Result<(), Ended> {
        let winnings = words::winnings(active);
        ending(term, words::heading(active), &active.round, &winnings).await
    }
}

/// Shows the end of any round, until a key that [`goes_on`].
pub async fn ending(
    term: &mut Terminal,
    heading: String,
    round: &Round,
    winnings: &str,
) -> Result<(), Ended> {
    let news = &words::verdict(term.theme(), round);
    let page = Page {
        heading,
        round,
        news,
    };
    for frame in 0..ENDING_FRAMES {
        let draw = |screen: &mut Screen| ending::draw(screen, &page, winnings, frame);
        if hold(term, ENDING_FRAME, draw).await?.is_some_and(goes_on) {
            return Ok(());
        }
    }
    loop {
        ending::draw(term.new_screen(), &page, winnings, ENDING_FRAMES);
        if term.key_or_redraw().await?.is_some_and(goes_on) {
            return Ok(());
        }
    }
}

fn page<'a>(active: &ActiveRound, round: &'a Round, news: &'a Line) -> Page<'a> {
    Page {
        heading: words::heading(active),
        round,
        news,
    }
}

/// Shows one frame for `time`, or until a key comes. A swipe is not a key.
async fn hold(
    term: &mut Terminal,
    time: Duration,
    draw: impl Fn(&mut Screen),
) -> Result<Option<Key>, Ended> {
    let deadline = Instant::now() + time;
    loop {
        draw(term.new_screen());
        match term.next(Some(deadline)).await? {
            Event::Deadline => return Ok(None),
            Event::Redraw | Event::Key(Key::PageUp | Key::PageDown) => {}
            Event::Key(key) => return Ok(Some(key)),
        }
    }
}

/// Turns the wheel clockwise to the wedge `to`, slowing evenly.
async fn spin(term: &mut Terminal, page: &Page<'_>, to: usize) -> Result<Option<Key>, Ended> {
    let count = WEDGES.len();
    let from = page.round.pointer % count;
    let travel = LEAST_TRAVEL + (from + 2 * count - LEAST_TRAVEL - to) % count;
    for frames_left in (1..SPIN_FRAMES).rev() {
        let speed = frames_left as f32 / SPIN_FRAMES as f32;
        let position = to as f32 + travel as f32 * speed * speed;
        let detail = if speed > READABLE_SPEED {
            Detail::Blurred
        } else {
            Detail::Sharp
        };
        let draw = |screen: &mut Screen| page.spinning(screen, position, detail);
        if let Some(key) = hold(term, SPIN_FRAME, draw).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// Lights each tile that a move uncovered, then turns each, which takes two steps.
async fn reveal(term: &mut Terminal, page: &Page<'_>, after: &Round) -> Result<Option<Key>, Ended> {
    let turns = |ch: char| page.round.hides(ch) && !after.hides(ch);
    let count = after.puzzle.phrase.chars().filter(|&ch| turns(ch)).count();
    let time = LONGEST_TILE_STEP.min(REVEAL / (3 * count).max(1) as u32);
    for step in 0..3 * count {
        let tile = |nth: usize, ch| match step.checked_sub(count + 2 * nth) {
            None => (nth <= step).then_some(Tile::Lit),
            Some(0) => Some(Tile::Edge),
            Some(_) => Some(Tile::at_rest(after, ch)),
        };
        let draw = |screen: &mut Screen| {
            let mut order = 0..;
            page.revealing(screen, |ch| turns(ch).then(|| tile(order.next()?, ch))?);
        };
        if let Some(key) = hold(term, time, draw).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}
