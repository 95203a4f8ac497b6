//! The bonus round line by line. Only what has changed is printed.

use kit::widgets::{self, plain_heading, say};
use kit::{Terminal, Typing};

use super::GIVEN;
use crate::plain::{spaced, tiles, unmarked};
use crate::view::BLANK;
use crate::view::bonus::Stage;
use crate::words::{self, Prompt};

#[derive(Default)]
pub struct Lines {
    puzzle: String,
    news: String,
    /// The question on the last line, and what stands after it.
    asked: Option<(Prompt, Vec<char>)>,
}

impl Lines {
    pub fn show(&mut self, term: &mut Terminal, stage: &Stage) {
        let (round, news) = (&stage.bonus.round, stage.news.text());
        let (category, tiles) = (&round.puzzle.category, tiles(round, term.line_width()));
        let puzzle = format!("\n  Category: {category}\n\n{tiles}\n");
        let asked = self.asked.as_ref().map(|(prompt, _)| *prompt);
        if (asked, &news, &puzzle) != (stage.prompt, &self.news, &self.puzzle) {
            self.end(term);
            if self.puzzle.is_empty() {
                plain_heading(term, words::bonus::HEADING);
            }
            if news != self.news && !news.is_empty() {
                say(term, &news);
            }
            if puzzle != self.puzzle {
                say(term, &puzzle);
            }
            (self.news, self.puzzle) = (news, puzzle);
            if let Some(prompt) = stage.prompt {
                ask(term, stage, prompt);
                self.asked = Some((prompt, Vec::new()));
            }
        }
        if let Some((Prompt::BonusAnswer, echoed)) = &mut self.asked {
            let typed = Vec::from_iter(stage.input.text.chars());
            while !typed.starts_with(echoed) {
                echoed.pop();
                term.backspace();
                term.print(" ");
                term.backspace();
            }
            term.print(&String::from_iter(&typed[echoed.len()..]));
            *echoed = typed;
        }
    }

    /// Acknowledges the key that answered the question.
    pub fn echo(&mut self, term: &mut Terminal, key: char) {
        if self.asked.is_some() {
            term.print(&key.to_string());
            self.end(term);
        }
    }

    /// Ends the line of the question, if one is open.
    pub fn end(&mut self, term: &mut Terminal) {
        if self.asked.take().is_some() {
            term.print("\n");
            term.set_typing(Typing::Keys);
        }
    }
}

fn ask(term: &mut Terminal, stage: &Stage, prompt: Prompt) {
    let question = unmarked(&prompt.text());
    if prompt == Prompt::BonusAnswer {
        // The answer gets a line of its own, so that it has the whole width.
        say(term, &format!("[{} s] {question}", stage.seconds));
        term.set_typing(Typing::Text);
        return;
    }
    let picks = stage.bonus.picks.places().into_iter();
    let picks = spaced(picks.map(|pick| pick.unwrap_or(BLANK)));
    say(term, &format!("  {} + {picks}", spaced(GIVEN.chars())));
    widgets::prompt(term, &question);
}
