//! The round on a full screen, and the timing of all that moves there.

use std::time::Duration;

use kit::widgets::{Input, Leave};
use kit::{Ended, Event, Key, Line, Screen, Terminal, async_trait};
use tokio::time::Instant;

use crate::active_round::ActiveRound;
use crate::play::{Presenter, goes_on};
use crate::rules::{MoveResult, Round};
use crate::view::motion::{self, ENDING_FRAME, Reveal};
use crate::view::{self, Page, ending};
use crate::words::{self, Prompt};

const SPIN_FRAMES: usize = 20;
const SPIN_FRAME: Duration = Duration::from_millis(110);
const ENDING_FRAMES: usize = 24;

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
        Ok(key
            .and_then(|key| type_answer(input, key))
            .unwrap_or(Leave::Redraw))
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

/// Takes a key or a tap for an answer in the tiles, and says if that gives it or goes back.
pub fn type_answer(input: &mut Input, key: Key) -> Option<Leave> {
    match view::tapped_letter(key).map_or(key, Key::Char) {
        Key::Char(ch) => {
            // The capital of ß is two letters.
            for capital in ch.to_uppercase() {
                input.press(Key::Char(capital));
            }
            None
        }
        key if input.move_cursor(key) => None,
        key => (input.press(key)).filter(|leave| matches!(leave, Leave::Enter | Leave::Cancel)),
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
    for frames_left in (1..SPIN_FRAMES).rev() {
        let speed = frames_left as f32 / SPIN_FRAMES as f32;
        let (position, detail) = motion::spin(page.round.pointer, to, speed);
        let draw = |screen: &mut Screen| page.spinning(screen, position, detail);
        if let Some(key) = hold(term, SPIN_FRAME, draw).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

async fn reveal(term: &mut Terminal, page: &Page<'_>, after: &Round) -> Result<Option<Key>, Ended> {
    let reveal = Reveal::new(after, |ch| page.round.hides(ch) && !after.hides(ch));
    for step in 0..reveal.steps() {
        let draw = |screen: &mut Screen| page.revealing(screen, reveal.tiles(step));
        if let Some(key) = hold(term, reveal.step_time(), draw).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}
