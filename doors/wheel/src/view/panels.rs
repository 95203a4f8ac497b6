//! The category, the player's money and CHANCES, and the alphabet: either side of the wheel on
//! a standard screen, and in rows above and below it on a compact one.

use kit::{Color, Key, Line, Rect, Screen, Style, Theme};

use super::plan::Plan;
use crate::puzzle::is_vowel;
use crate::rules::Round;
use crate::words;

const ALPHABET: usize = 26;
const LETTERS_BESIDE_WHEEL: usize = 7;
const TOKEN: Style = Color::White.on(Color::Green);

/// The letter on the button that sent `key`. A tap on S, B, P or Q is never a move.
pub fn tapped_letter(key: Key) -> Option<char> {
    match key {
        Key::Click(index) => ('A'..='Z').nth(index.into()),
        _ => None,
    }
}

pub fn draw(screen: &mut Screen, plan: &Plan, round: &Round) {
    if screen.is_compact() {
        status_rows(screen, plan, round);
        keyboard(screen, plan.letters, &round.called);
    } else {
        ledge(
            screen,
            plan.ledge,
            category(screen.theme(), round, plan.ledge.width),
        );
        status_panel(screen, plan.status, round);
        letter_panel(screen, plan.letters, round);
    }
}

/// It has a label if `room` columns hold both.
pub fn category(theme: Theme, round: &Round, room: usize) -> Line {
    let name = &round.puzzle.category;
    let labelled = Line::new(theme.bar, "Category: ").then(theme.bar_key(), name);
    match labelled.width() <= room {
        true => labelled,
        false => Line::new(theme.bar_key(), name),
    }
}

/// Draws the shelf that the tiles stand on, with a plate in the middle.
pub fn ledge(screen: &mut Screen, row: Rect, plate: Line) {
    let (theme, is_rich) = (screen.theme(), screen.look().has_color_blocks());
    screen.fill(row, if is_rich { '▀' } else { '═' }, theme.border);
    screen.fill(row.middle(plate.width() + 4, 1), ' ', theme.bar);
    screen.line(row.center(plate.width()), row.y, &plate);
}

fn chances(theme: Theme, round: &Round) -> Line {
    Line::new(theme.heading, "CHANCES: ").then(theme.strong, round.chances.to_string())
}

fn pips(round: &Round, gap: &str) -> Line {
    let color = match round.chances {
        0 | 1 => Color::LightRed,
        2 => Color::Yellow,
        _ => Color::LightGreen,
    };
    let lost = round.starting_chances.saturating_sub(round.chances);
    Line::new(color.ink(), format!("■{gap}").repeat(round.chances.into()))
        .then(Style::FAINT, format!("·{gap}").repeat(lost.into()))
}

fn tokens(round: &Round) -> impl Iterator<Item = String> {
    let free_spins = (round.free_spins > 0).then(|| format!("{} FREE SPIN", round.free_spins));
    free_spins
        .into_iter()
        .chain(round.has_time.then(|| "TIME".into()))
}

fn status_panel(screen: &mut Screen, area: Rect, round: &Round) {
    let theme = screen.theme();
    screen.line(area.x, area.y, &chances(theme, round));
    screen.line(area.x, area.y + 1, &pips(round, " "));
    screen.text(area.x, area.y + 3, "MONEY", theme.heading);
    screen.text(area.x, area.y + 4, &words::dollars(round.money), theme.key);
    for (y, token) in (area.y + 6..).step_by(2).zip(tokens(round)) {
        screen.text(area.x, y, &format!(" {token} "), TOKEN);
    }
}

/// When tokens crowd the row the pips go, and then the money moves up beside the category.
/// If that is too long, the tokens are shortened instead.
fn status_rows(screen: &mut Screen, plan: &Plan, round: &Round) {
    let (theme, row) = (screen.theme(), plan.status);
    let money = words::dollars(round.money);
    let status = |with_money: bool, with_pips: bool| {
        let mut line = chances(theme, round);
        if with_money {
            line.0.insert(0, (theme.key, format!("{money}  ")));
        }
        if with_pips {
            line = line.then(theme.text, " ");
            line.0.extend(pips(round, "").0);
        }
        tokens(round).fold(line, |line, token| {
            line.then(theme.text, "  ").then(TOKEN, token)
        })
    };
    let mut lines = [status(true, true), status(true, false)].into_iter();
    let beside = format!("  {money}");
    let shared =
        category(theme, round, row.width.saturating_sub(beside.len())).then(theme.bar, beside);
    let alone = category(theme, round, row.width);
    let (plate, line) = match lines.find(|line| line.width() <= row.width) {
        Some(line) => (alone, line),
        None if shared.width() <= row.width => (shared, status(false, false)),
        None => (alone, terse_status(theme, round)),
    };
    ledge(screen, plan.ledge, plate);
    screen.centered_line(row.y, &line);
}

fn terse_status(theme: Theme, round: &Round) -> Line {
    let mut line = Line::new(theme.key, words::dollars(round.money)).then(theme.text, " ");
    line.0.extend(chances(theme, round).0);
    let held = [(round.free_spins > 0, "FREE"), (round.has_time, "TIME")];
    let held = held.into_iter().filter(|&(is_held, _)| is_held);
    held.fold(line, |line, (_, token)| {
        line.then(theme.text, " ").then(TOKEN, token)
    })
}

/// The alphabet in one or two rows, spread as widely as fingers would like.
pub fn keyboard(screen: &mut Screen, area: Rect, called: &str) {
    let columns = if area.width >= 3 * ALPHABET {
        ALPHABET
    } else {
        ALPHABET / 2
    };
    let width = (area.width / columns).min(5);
    let height = (area.height * columns / ALPHABET).max(1);
    let first = Rect::new(area.center(columns * width), area.y, width, height);
    alphabet(screen, first, columns, called);
}

/// A called letter moves from the upper list to the lower, which needs no colour to be read.
pub fn letter_panel(screen: &mut Screen, area: Rect, round: &Round) {
    let (heading, columns) = (screen.theme().heading, LETTERS_BESIDE_WHEEL);
    letter_pad(screen, area, &round.called);
    screen.text(area.x, area.y + 5, "USED", heading);
    for (index, letter) in round.called.chars().enumerate() {
        let found = round.puzzle.letters().any(|hidden| hidden == letter);
        let color = if found {
            Color::LightGreen
        } else {
            Color::LightRed
        };
        let (x, y) = (area.x + 2 * (index % columns), area.y + 6 + index / columns);
        screen.put(x, y, letter, color.ink());
    }
}

/// The alphabet in a narrow panel.
pub fn letter_pad(screen: &mut Screen, area: Rect, called: &str) {
    screen.text(area.x, area.y, "LETTERS", screen.theme().heading);
    alphabet(
        screen,
        Rect::new(area.x, area.y + 1, 2, 1),
        LETTERS_BESIDE_WHEEL,
        called,
    );
}

/// Draws each letter that has not been called as a button the size of `first`.
fn alphabet(screen: &mut Screen, first: Rect, columns: usize, called: &str) {
    let theme = screen.theme();
    for (index, letter) in ('A'..='Z').enumerate() {
        let place = Rect {
            x: first.x + index % columns * first.width,
            y: first.y + index / columns * first.height,
            ..first
        };
        let (ch, style) = match letter {
            _ if called.contains(letter) => ('·', Style::FAINT),
            _ if is_vowel(letter) => (letter, theme.key),
            _ => (letter, theme.strong),
        };
        screen.put(place.center(1), place.y, ch, style);
        if ch == letter {
            screen.button(place, Key::Click(index as u16));
        }
    }
}
