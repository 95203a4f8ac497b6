//! Either side of the wheel: CHANCES and money on the left, the alphabet on the right.

use kit::{Color, Line, Screen, Style};

use crate::puzzle::is_vowel;
use crate::rules::Round;
use crate::words;

const LEFT: usize = 2;
const RIGHT: usize = 66;
const TOP: usize = 12;
const LETTERS_IN_ROW: usize = 7;
const LABEL: Style = Color::LightCyan.ink();

pub fn draw(screen: &mut Screen, round: &Round) {
    chances(screen, round);
    screen.text(LEFT, TOP + 3, "MONEY", LABEL);
    let money = words::dollars(round.money);
    screen.text(LEFT, TOP + 4, &money, Color::Yellow.ink());
    let token = Color::White.on(Color::Green);
    if round.free_spins > 0 {
        let free_spins = format!(" {} FREE SPIN ", round.free_spins);
        screen.text(LEFT, TOP + 6, &free_spins, token);
    }
    if round.has_time {
        screen.text(LEFT, TOP + 8, " TIME ", token);
    }
    letters(screen, round);
}

fn chances(screen: &mut Screen, round: &Round) {
    let color = match round.chances {
        0 | 1 => Color::LightRed,
        2 => Color::Yellow,
        _ => Color::LightGreen,
    };
    let count = Line::new(LABEL, "CHANCES: ").then(Style::BOLD, round.chances.to_string());
    screen.line(LEFT, TOP, &count);
    for pip in 0..round.starting_chances {
        let (ch, style) = if pip < round.chances {
            ('■', color.ink())
        } else {
            ('·', Style::FAINT)
        };
        screen.put(LEFT + 2 * usize::from(pip), TOP + 1, ch, style);
    }
}

/// A called letter moves from the upper list to the lower, which needs no colour to be read.
fn letters(screen: &mut Screen, round: &Round) {
    let place = |index: usize| (RIGHT + 2 * (index % LETTERS_IN_ROW), index / LETTERS_IN_ROW);
    screen.text(RIGHT, TOP, "LETTERS", LABEL);
    for (index, letter) in ('A'..='Z').enumerate() {
        let (ch, style) = match letter {
            _ if round.called.contains(letter) => ('·', Style::FAINT),
            _ if is_vowel(letter) => (letter, Color::Yellow.ink()),
            _ => (letter, Style::BOLD),
        };
        let (x, row) = place(index);
        screen.put(x, TOP + 1 + row, ch, style);
    }
    screen.text(RIGHT, TOP + 5, "USED", LABEL);
    for (index, letter) in round.called.chars().enumerate() {
        let found = round.puzzle.letters().any(|hidden| hidden == letter);
        let color = if found {
            Color::LightGreen
        } else {
            Color::LightRed
        };
        let (x, row) = place(index);
        screen.put(x, TOP + 6 + row, letter, color.ink());
    }
}
