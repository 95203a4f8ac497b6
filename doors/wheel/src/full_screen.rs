//! The round on a full screen, and the timing of all that moves there.

use std::time::Duration;

use kit::widgets::{Input, Leave};
use kit::{Ended, Key, Line, Rect, Terminal, async_trait};

use crate::DOOR;
use crate::active_round::ActiveRound;
use crate::play::Presenter;
use crate::rules::{MoveResult, Phase, Round};
use crate::view::tiles::{self, TileState};
use crate::view::wheel::{self, Detail};
use crate::view::{self, celebration};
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
const CELEBRATION_FRAMES: usize = 24;
const CELEBRATION_FRAME: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct FullScreen {
    /// Where an answer to the last question is typed.
    field: Option<Rect>,
}

#[async_trait]
impl Presenter for FullScreen {
    fn ask(&mut self, term: &mut Terminal, active: &ActiveRound, news: &Line, prompt: Prompt) {
        let screen = term.screen();
        view::round(screen, &words::heading(active), &active.round);
        view::news(screen, news);
        self.field = view::prompt(screen, prompt, &active.round);
    }

    async fn read(&mut self, term: &mut Terminal, input: &mut Input) -> Result<bool, Ended> {
        while let Some(field) = self.field {
            match input.edit(term, field, DOOR.theme.bar).await? {
                Leave::Enter => return Ok(true),
                Leave::Cancel => break,
                Leave::Next | Leave::Previous | Leave::Click(_) | Leave::Redraw => {}
            }
        }
        Ok(false)
    }

    async fn show(
        &mut self,
        term: &mut Terminal,
        before: &Round,
        active: &ActiveRound,
        result: MoveResult,
    ) -> Result<Option<Key>, Ended> {
        view::round(term.screen(), &words::heading(active), before);
        if matches!(result, MoveResult::Landed | MoveResult::BadSpin(_)) {
            return spin(term, before.pointer, active.round.pointer).await;
        }
        if result != MoveResult::Over {
            view::news(term.screen(), &words::news(active, result));
        }
        reveal(term, before, &active.round).await
    }

    async fn finish(&mut self, term: &mut Terminal, active: &ActiveRound) -> Result<Key, Ended> {
        let round = &active.round;
        let screen = term.screen();
        view::round(screen, &words::heading(active), round);
        view::news(screen, &words::verdict(round));
        let last_words = format!("{} Press {{Enter}} to go on.", words::winnings(active));
        view::hint(screen, &last_words);
        if round.phase == Phase::Won {
            for frame in 0..CELEBRATION_FRAMES {
                tiles::lights(term.screen(), frame);
                celebration::draw(term.screen(), round.prize(), frame);
                if let Some(key) = term.key_within(CELEBRATION_FRAME).await? {
                    return Ok(key);
                }
            }
        }
        term.key().await
    }
}

/// Turns the wheel clockwise from one wedge to another, slowing evenly.
async fn spin(term: &mut Terminal, from: usize, to: usize) -> Result<Option<Key>, Ended> {
    let count = WEDGES.len();
    let travel = LEAST_TRAVEL + (from % count + 2 * count - LEAST_TRAVEL - to) % count;
    let hint = "Round it goes... {Space} skips, or type your letter now.";
    view::hint(term.screen(), hint);
    for frames_left in (1..SPIN_FRAMES).rev() {
        let speed = frames_left as f32 / SPIN_FRAMES as f32;
        let position = to as f32 + travel as f32 * speed * speed;
        let detail = if speed > READABLE_SPEED {
            Detail::Blurred
        } else {
            Detail::Sharp
        };
        wheel::draw(term.screen(), view::WHEEL_LEFT, position, detail);
        wheel::hub(term.screen(), view::WHEEL_LEFT, position);
        if let Some(key) = term.key_within(SPIN_FRAME).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// Lights each tile that a move uncovered, then turns each.
async fn reveal(term: &mut Terminal, before: &Round, after: &Round) -> Result<Option<Key>, Ended> {
    let mut tiles = tiles::lay_out(&after.puzzle.phrase);
    tiles.retain(|tile| before.hides(tile.ch) && !after.hides(tile.ch));
    let lighting = tiles.iter().map(|tile| (tile, TileState::Lit));
    let turn = |tile| [(tile, TileState::Edge), (tile, TileState::Shown)];
    let turning = tiles.iter().flat_map(turn);
    let steps: Vec<_> = lighting.chain(turning).collect();
    let step = LONGEST_TILE_STEP.min(REVEAL / steps.len().max(1) as u32);
    for (tile, state) in steps {
        tile.draw(term.screen(), state);
        if let Some(key) = term.key_within(step).await? {
            return Ok(Some(key));
        }
    }
    Ok(None)
}
