//! The round line by line, for a terminal with no cursor addressing.

use std::time::Duration;

use kit::widgets::{Input, plain_heading};
use kit::{Ended, Key, Line, Terminal, async_trait};

use crate::game::Game;
use crate::play::Presenter;
use crate::rules::{Outcome, Round};
use crate::view::BLANK;
use crate::words::{self, Prompt};

const CLICKS: u32 = 6;
const LAST_CLICK: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Plain {
    /// The board and status as last printed, so that they are repeated only when they change.
    printed: String,
}

#[async_trait]
impl Presenter for Plain {
    fn ask(&mut self, term: &mut Terminal, game: &Game, news: &Line, prompt: Prompt) {
        if self.printed.is_empty() {
            plain_heading(term, &words::heading(game));
        }
        if news.width() > 0 {
            term.println(&news.text());
        }
        let summary = summary(&game.round);
        if summary != self.printed {
            term.println(&summary);
            self.printed = summary;
        }
        term.print(&prompt.text(&game.round).replace(['{', '}'], ""));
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
        game: &Game,
        outcome: Outcome,
    ) -> Result<Option<Key>, Ended> {
        term.print("\n");
        match outcome {
            Outcome::Landed | Outcome::BadSpin(_) => return spin(term).await,
            Outcome::Found { .. } if game.round.is_over() => {
                term.println(&words::news(game, outcome).text());
            }
            _ => {}
        }
        Ok(None)
    }

    async fn finish(&mut self, term: &mut Terminal, game: &Game) -> Result<Key, Ended> {
        term.println(&words::verdict(&game.round).text());
        term.print(&format!("{} Press Enter to go on.", words::winnings(game)));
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
    let mut status = format!(
        "Money: {}   CHANCES: {}",
        words::dollars(round.money),
        round.chances
    );
    if round.free_spins > 0 {
        status += &format!("   FREE SPINS: {}", round.free_spins);
    }
    if round.has_time {
        status += "   TIME earned";
    }
    if !used.is_empty() {
        status += &format!("\n  Used: {}", spaced(used));
    }
    let category = &round.puzzle.category;
    format!(
        "\n  Category: {category}\n\n    {}\n\n  {status}\n",
        spaced(tiles)
    )
}

fn spaced(chars: impl IntoIterator<Item = char>) -> String {
    let chars: Vec<String> = chars.into_iter().map(String::from).collect();
    chars.join(" ")
}
