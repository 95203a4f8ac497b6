//! Scrolling text, wrapped at the terminal's own width.

use crate::{Ended, Key, Line, Style, Terminal};

/// Starts a page.
pub fn plain_heading(term: &mut Terminal, title: &str) {
    let underline = "=".repeat(title.chars().count().min(term.line_width()));
    say(term, &format!("\n{title}\n{underline}"));
}

/// Prints whole lines. A long one wraps under its own indent.
pub fn say(term: &mut Terminal, text: &str) {
    let text = wrapped(text, term.line_width());
    term.println(&text);
}

/// Prints a question, and leaves the cursor a space after it.
pub fn prompt(term: &mut Terminal, text: &str) {
    let text = wrapped(text, term.line_width().saturating_sub(1));
    term.print(&format!("{text} "));
}

/// Waits for a key that is a whole answer, as [`Terminal::answered`] means it.
pub async fn one_key(term: &mut Terminal) -> Result<Key, Ended> {
    let key = term.key().await?;
    term.answered(key);
    Ok(key)
}

/// Waits for a key after lines of text, or returns `None` once the window can hold a screen.
pub(super) async fn key_or_room(term: &mut Terminal) -> Result<Option<Key>, Ended> {
    loop {
        let key = term.key_or_redraw().await?;
        key.into_iter().for_each(|key| term.answered(key));
        if key.is_some() || !term.needs_lines() {
            return Ok(key);
        }
    }
}

fn wrapped(text: &str, width: usize) -> String {
    let lines = text
        .split('\n')
        .map(|line| Line::new(Style::NORMAL, line.trim_end()));
    let rows = lines.flat_map(|line| line.wrap(width));
    Vec::from_iter(rows.map(|row| row.text())).join("\n")
}
