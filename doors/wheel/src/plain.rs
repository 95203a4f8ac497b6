//! The round line by line, for a terminal with no cursor addressing.

use std::time::Duration;

use kit::widgets::{Input, plain_heading};
use kit::{Ended, Key, Line, Terminal, async_trait};

use crate::active_round::ActiveRound;
use crate::play::Presenter;
use crate::rules::{MoveResult, Round};
use crate::view::BLANK;
use crate::words::{self, Prompt};

const CLICKS: u32 = 6;
const LAST_CLICK: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Plain {
    /// The puzzle and status as last printed, so that they are repeated only when they change.
    printed: String,
}

#[async_trait]
impl Presenter for Plain {
    fn ask(&mut self, term: &mut Terminal, active: &ActiveRound, news: &Line, prompt: Prompt) {
        if self.printed.is_empty() {
            plain_heading(term, &words::heading(active));
        }
        if news.width() > 0 {
            term.println(&news.text());
        }
        let summary = summary(&active.round);
        if summary != self.printed {
            term.println(&summary);
            self.printed = summary;
        }
        term.print(&prompt.text(&active.round).replace(['{', '}'], ""));
    }

    fn echo(&mut self, term: &mut Terminal, key: char) {
        term.println(&key.to_string());
    }

    async fn read(&mut self, term: &mut Terminal, input: &mut Input) -> Result<bool, Ended> {
        input.ask(term, "").await
    }

    async fn show(
        &mut self,
        term: &mut Terminal,
        _before: &Round,
        active: &ActiveRound,
        result: MoveResult,
    ) -> Result<Option<Key>, Ended> {
        term.print("\n");
        match result {
            MoveResult::Landed | MoveResult::BadSpin(_) => return spin(term).await,
            MoveResult::Found { .. } if active.round.is_over() => {
                term.println(&words::news(active, result).text());
            }
            _ => {}
        }
        Ok(None)
    }

    async fn finish(&mut self, term: &mut Terminal, active: &ActiveRound) -> Result<Key, Ended> {
        term.println(&words::verdict(&active.round).text());
        let winnings = words::winnings(active);
        term.print(&format!("{winnings} Press Enter to go on."));
        term.key().await
    }
}

/// Clicks ever more slowly. A key skips the wait.
async fn spin(term: &mut Terminal) -> Result<Option<Key>, Ended> {
    let mut key = None;
    term.print("Spinning");
    for to_go in (1..=CLICKS).rev() {
        term.print(" .");
        if key.is_none() {
            key = term.key_within(LAST_CLICK / to_go).await?;
        }
    }
    term.print("\n");
    Ok(key)
}

fn summary(round: &Round) -> String {
    let tiles = round.puzzle.phrase.chars();
    let tiles = tiles.map(|ch| if round.hides(ch) { BLANK } else { ch });
    let mut used: Vec<char> = round.called.chars().collect();
    used.sort_unstable();
    let money = words::dollars(round.money);
    let mut status = format!("Money: {money}   CHANCES: {}", round.chances);
    if round.free_spins > 0 {
        status += &format!("   FREE SPINS: {}", round.free_spins);
    }
    if round.has_time {
        status += "   TIME earned";
    }
    if !used.is_empty() {
        status += &format!("\n  Used: {}", spaced(used));
    }
    let (category, tiles) = (&round.puzzle.category, spaced(tiles));
    format!("\n  Category: {category}\n\n    {tiles}\n\n  {status}\n")
}

fn spaced(chars: impl IntoIterator<Item = char>) -> String {
    let chars: Vec<String> = chars.into_iter().map(String::from).collect();
    chars.join(" ")
}
