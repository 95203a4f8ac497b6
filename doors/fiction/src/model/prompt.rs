//! The story's prompt, which a save from the menu takes with it, since it may be a question.

use super::grid::LineEnd;
use super::wrap::wrap;
use super::{Cell, Model};

/// Of a longer prompt or question, only the end is shown again.
const LONGEST: usize = 300;

impl Model {
    /// The line on which the story waits. If that is only a sign such as `>`, a question just
    /// above it comes first.
    pub fn prompt(&self) -> String {
        let lines = self.lines_on_screen();
        let mut lines = lines.iter().rev().map(|line| text_of(line));
        let prompt = lines.next().unwrap_or_default();
        let above = lines.find(|line| !line.trim().is_empty() && !is_remark(line));
        match above.filter(|line| asks(line) && !prompt.contains(char::is_alphanumeric)) {
            Some(question) => format!("{question}\n{prompt}"),
            None => prompt,
        }
    }

    /// Shows what [`Model::prompt`] gave, perhaps on a screen of another width.
    pub fn show_prompt(&mut self, prompt: &str) {
        for (index, line) in prompt.splitn(2, '\n').enumerate() {
            let mut clean = text::clean(line);
            clean.retain(text::is_narrow);
            if line.ends_with(' ') {
                clean.push(' ');
            }
            let end = clean
                .chars()
                .skip(clean.chars().count().saturating_sub(LONGEST));
            let cells = Vec::from_iter(end.map(|ch| Cell::new(ch, self.pen())));
            if index > 0 {
                self.echo("\n");
            }
            for (row, line_end) in wrap(&cells, self.measure(), self.measure()) {
                self.echo(&text_of(&cells[row]));
                if line_end != LineEnd::Break {
                    self.new_line(line_end);
                }
            }
        }
    }
}

fn text_of(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.ch()).collect()
}

/// Whether a line is like `[Saved.]`.
fn is_remark(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(".]")
}

fn asks(line: &str) -> bool {
    line.trim_end_matches([' ', ']', ')', '"', '\''])
        .ends_with(['?', ':'])
}
