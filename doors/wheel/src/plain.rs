//! The round line by line, for a terminal with no cursor addressing or a very small window.

use std::time::Duration;

use kit::widgets::{self, Input, Leave, plain_heading, say};
use kit::{Ended, Key, Line, Terminal, async_trait};

use crate::active_round::ActiveRound;
use crate::play::{Presenter, goes_on};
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
            say(term, &news.text());
        }
        let summary = summary(&active.round, term.line_width());
        if summary != self.printed {
            say(term, &summary);
            self.printed = summary;
        }
        let mut parts = Vec::new();
        if prompt == Prompt::Move {
            let moves = words::moves(&active.round);
            parts.extend(moves.map(|(key, [name, _])| format!("[{key}] {name}")));
        }
        parts.push(unmarked(&prompt.text()));
        let width = term.line_width().saturating_sub(1);
        widgets::prompt(term, &in_rows(&parts, "", "  ", width));
    }

    fn echo(&mut self, term: &mut Terminal, key: char) {
        term.println(&key.to_string());
    }

    async fn read(
        &mut self,
        term: &mut Terminal,
        active: &ActiveRound,
        news: &Line,
        prompt: Prompt,
        input: &mut Input,
    ) -> Result<Leave, Ended> {
        self.ask(term, active, news, prompt);
        // A phrase that would not fit after the question gets a line of its own.
        let asked = unmarked(&prompt.text()).len() + 1;
        if asked + active.round.puzzle.phrase.chars().count() > term.line_width() {
            term.print("\n");
        }
        let entered = input.ask(term, "").await?;
        Ok(if entered { Leave::Enter } else { Leave::Cancel })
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
                say(term, &words::news(term.theme(), active, result).text());
            }
            _ => {}
        }
        Ok(None)
    }

    async fn finish(&mut self, term: &mut Terminal, active: &ActiveRound) -> Result<(), Ended> {
        ending(term, &active.round, &words::winnings(active)).await
    }
}

/// Tells the end of any round, and waits for a key that [`goes_on`].
pub async fn ending(term: &mut Terminal, round: &Round, winnings: &str) -> Result<(), Ended> {
    say(term, &words::verdict(term.theme(), round).text());
    widgets::prompt(term, &format!("{winnings} {}", unmarked(words::GO_ON)));
    while !goes_on(widgets::one_key(term).await?) {}
    term.print("\n");
    Ok(())
}

pub fn unmarked(text: &str) -> String {
    text.replace(['{', '}'], "")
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

fn summary(round: &Round, width: usize) -> String {
    let mut status = vec![
        format!("Money: {}", words::dollars(round.money)),
        format!("CHANCES: {}", round.chances),
    ];
    if round.free_spins > 0 {
        status.push(format!("FREE SPINS: {}", round.free_spins));
    }
    if round.has_time {
        status.push("TIME earned".into());
    }
    let mut status = in_rows(&status, "  ", "   ", width);
    let mut used: Vec<char> = round.called.chars().collect();
    used.sort_unstable();
    if !used.is_empty() {
        status += &format!("\n  Used: {}", spaced(used));
    }
    let (category, tiles) = (&round.puzzle.category, tiles(round, width));
    format!("\n  Category: {category}\n\n{tiles}\n\n{status}\n")
}

/// The tiles are spaced out and indented, as far as the longest word allows.
pub fn tiles(round: &Round, width: usize) -> String {
    let words = |blank: char| {
        let tile = move |ch| if round.hides(ch) { blank } else { ch };
        let words = round.puzzle.phrase.split(' ');
        words.map(move |word| word.chars().map(tile))
    };
    let spread = Vec::from_iter(words(BLANK).map(spaced));
    let longest = spread.iter().map(|word| word.chars().count()).max();
    match width.checked_sub(longest.unwrap_or(0)) {
        Some(spare) => in_rows(&spread, &" ".repeat(spare.min(4)), "   ", width),
        // Underscores that touch cannot be counted.
        None => in_rows(
            &Vec::from_iter(words('-').map(String::from_iter)),
            "",
            " ",
            width,
        ),
    }
}

/// Fills rows of `width` with `parts`, each of which is kept whole.
fn in_rows(parts: &[String], indent: &str, gap: &str, width: usize) -> String {
    let mut rows: Vec<String> = Vec::new();
    for part in parts {
        match rows.last_mut() {
            Some(row) if row.chars().count() + gap.len() + part.chars().count() <= width => {
                *row += &format!("{gap}{part}");
            }
            _ => rows.push(format!("{indent}{part}")),
        }
    }
    rows.join("\n")
}

pub fn spaced(chars: impl IntoIterator<Item = char>) -> String {
    let chars: Vec<String> = chars.into_iter().map(String::from).collect();
    chars.join(" ")
}
