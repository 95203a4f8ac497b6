//! Remembers the prompt at which `quit` was typed, since a story that has quit cannot resume.

use super::place;
use crate::game::Playthrough;
use crate::model::Model;

/// How many answers a story may take to be sure that the player means it.
const MOST_ANSWERS: usize = 3;
/// The question after a win or a death offers all of these, within so many rows of the cursor.
const LAST_CHOICES: [&str; 3] = ["restart", "restore", "quit"];
const QUESTION_ROWS: usize = 5;

/// Watches the player's lines for the story's own `quit`.
#[derive(Default)]
pub struct Quitting {
    /// What the story printed in front of the line that is being typed.
    prompt: String,
    asked: Option<Asked>,
}

struct Asked {
    place: Vec<u8>,
    offered: bool,
    answers: usize,
}

impl Quitting {
    pub fn at_prompt(&mut self, model: &Model) {
        self.prompt = model.unfinished_line();
    }

    /// Notes a line that is on the screen, but that the story has yet to read.
    pub fn on_line(&mut self, game: &Playthrough, model: &Model, line: &str) {
        let line = line.to_lowercase();
        let mut commands = line.split('.').map(str::trim);
        if commands.any(|command| matches!(command, "q" | "quit" | "quit game")) {
            let mut screen = model.clone();
            screen.echo(&self.prompt);
            let first = Asked {
                place: place::encode(game, &screen),
                offered: offers_last_choices(model),
                answers: 0,
            };
            // A second `quit` is an answer to the first one's question.
            self.asked.get_or_insert(first);
        } else if let Some(asked) = &mut self.asked {
            asked.answers += 1;
            if asked.answers > MOST_ANSWERS || line.trim_start().starts_with('n') {
                self.asked = None;
            }
        }
    }

    /// The place to go back to, unless the story had come to its end.
    pub fn take_place(&mut self) -> Option<Vec<u8>> {
        // A page of help may name the same choices, but after it the story asks again.
        let unfinished = |asked: &Asked| !asked.offered || asked.answers > 0;
        Some(self.asked.take().filter(unfinished)?.place)
    }
}

fn offers_last_choices(model: &Model) -> bool {
    let (_, y) = model.caret();
    let cells = (y.saturating_sub(QUESTION_ROWS)..y).flat_map(|y| model.row(y));
    let text: String = cells.map(|cell| cell.ch().to_ascii_lowercase()).collect();
    LAST_CHOICES.iter().all(|choice| text.contains(choice))
}
