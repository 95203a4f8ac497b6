//! The wall, on which players leave a line each.

use kit::widgets::{Entry, Input, hints, one_key, plain_heading, prompt, say, title_bar};
use kit::{Ended, Key, Line, Rect, Screen, Terminal, Theme, art};

use super::scenery;
use crate::ids::Person;

/// Who wrote a line, and what.
pub type WallLine = (Person, String);

const TITLE: &str = "The wall";
const EMPTY: &str = "The wall is bare. Be the first to write on it.";
const PROMPT: &str = "Your line: ";
/// In characters.
const MAX_LINE: usize = 70;
const NAME_WIDTH: usize = 30;
/// How many lines a plain terminal is shown at a time.
const PLAIN_LINES: usize = 10;
/// A lower page has no room for bricks and a headline.
const PAINTED_ROWS: usize = 17;

/// Shows `lines`, which are the newest first. Says whether the caller asked to write one.
pub async fn read(term: &mut Terminal, lines: &[WallLine]) -> Result<bool, Ended> {
    let mut skipped = 0;
    loop {
        let rest = &lines[skipped..];
        let (shown, key) = if term.needs_lines() {
            (print(term, rest), Some(one_key(term).await?))
        } else {
            let keys = "{W} Write   {O} Older   {Q} Back";
            (
                draw(term.new_screen(), rest, keys, 0).0,
                term.key_or_redraw().await?,
            )
        };
        if term.needs_lines() {
            term.print("\n");
        }
        match key.map(Key::upper) {
            Some(Key::Char('W')) => return Ok(true),
            Some(Key::Char('O') | Key::Up | Key::PageUp) if shown < rest.len() => {
                skipped += shown.max(1)
            }
            Some(Key::Char('O') | Key::Down | Key::PageDown) => skipped = 0,
            Some(Key::Char('Q') | Key::Esc | Key::Enter) => return Ok(false),
            _ => {}
        }
    }
}

/// The caller's line, unless they thought better of it.
pub async fn write(term: &mut Terminal, lines: &[WallLine]) -> Result<Option<String>, Ended> {
    let mut input = Input::new(Entry::Text, MAX_LINE);
    let field = |screen: &mut Screen| draw(screen, lines, "{Enter} Write it   {Esc} Cancel", 1).1;
    let entered = input.read(term, PROMPT, field).await?;
    Ok(Some(text::clean(&input.text)).filter(|line| entered && !line.is_empty()))
}

/// Each writer has a colour of their own.
fn rows((by, words): &WallLine, theme: Theme, width: usize) -> Vec<Line> {
    let paint = scenery::paint(by.id.0 as usize).bright().ink();
    let name = Line::new(paint, by.who(NAME_WIDTH.min(width - 2))).then(theme.faint, ": ");
    name.then(theme.strong, words).wrap(width)
}

/// Returns how many it has shown.
fn print(term: &mut Terminal, lines: &[WallLine]) -> usize {
    plain_heading(term, TITLE);
    let lines = &lines[..lines.len().min(PLAIN_LINES)];
    for (by, words) in lines.iter().rev() {
        say(term, &format!("{}: {words}", by.who(NAME_WIDTH)));
    }
    if lines.is_empty() {
        say(term, EMPTY);
    }
    prompt(
        term,
        "\nW to write, O for older lines, or Enter to go back.",
    );
    lines.len()
}

/// Draws as many lines as fit, the newest lowest, above `free` rows. Returns how many that is,
/// and those rows.
fn draw(screen: &mut Screen, lines: &[WallLine], keys: &str, free: usize) -> (usize, Rect) {
    title_bar(screen, TITLE);
    let (theme, area) = (screen.theme(), hints(screen, keys));
    let mut inside = area.inset(1, 0);
    if area.height >= PAINTED_ROWS {
        let (sky, bricks) = area.split_top(art::LOGO_HEIGHT);
        scenery::name(screen, sky, TITLE);
        scenery::wall(screen, bricks);
        let board = bricks.inset(if screen.is_compact() { 1 } else { 3 }, 2);
        art::frame(screen, board, theme.border);
        inside = board.inset(2, 1);
    }
    let (mut room, field) = inside.split_bottom(free);
    if lines.is_empty() {
        screen.paragraphs(room.middle(room.width, 2), &[Line::new(theme.text, EMPTY)]);
    }
    let mut shown = 0;
    for rows in lines.iter().map(|line| rows(line, theme, inside.width)) {
        if rows.len() > room.height {
            break;
        }
        let place;
        (room, place) = room.split_bottom(rows.len());
        for (y, row) in (place.y..).zip(&rows) {
            screen.line(place.x, y, row);
        }
        shown += 1;
    }
    (shown, field)
}
