//! The page after a game: its figures, the keys that were missed, and the week's leaderboard.

use kit::widgets::scores;
use kit::{Color, Line, Rect, Screen, Standings, Style, art, thousands};

use crate::rules::{Invaders, Typing};
use crate::{DOOR, THEME};

/// How many lines of the leaderboard there is room for, above the player's own.
pub const TABLE_LINES: usize = 5;
const FIGURES: Rect = Rect::new(3, 2, 26, 8);
const MISSES: Rect = Rect::new(31, 2, 46, 8);
const VERDICT_TOP: usize = 10;
const TABLE_TOP: usize = 14;
const WORST: usize = 4;
/// Each row of keys: its indent, and its characters without and with Shift.
const KEYBOARD: [(usize, &str, &str); 4] = [
    (0, "`1234567890-=", "~!@#$%^&*()_+"),
    (3, "qwertyuiop[]\\", "QWERTYUIOP{}|"),
    (4, "asdfghjkl;'", "ASDFGHJKL:\""),
    (5, "zxcvbnm,./", "ZXCVBNM<>?"),
];

pub fn draw(
    screen: &mut Screen,
    game: &Invaders,
    wpm: u64,
    verdict: &[Line],
    standings: Option<&Standings>,
) {
    figures(screen, game, wpm);
    misses(screen, &game.typing);
    for (y, line) in (VERDICT_TOP + usize::from(verdict.len() == 1)..).zip(verdict) {
        screen.centered_line(y, line);
    }
    if let Some(standings) = standings {
        let table = scores::table(&DOOR, standings, screen.theme(), 78);
        let x = screen.area().center(table.first().map_or(0, Line::width));
        for (y, line) in (TABLE_TOP..).zip(&table) {
            screen.line(x, y, line);
        }
    }
}

fn figures(screen: &mut Screen, game: &Invaders, wpm: u64) {
    art::panel(screen, FIGURES, "Your game");
    let number = |figure: u64| thousands(figure as i64);
    let accuracy = game.typing.accuracy();
    let lines = [
        ("Score", number(game.score)),
        ("Level", number(game.level)),
        ("Words", number(game.words)),
        ("WPM", number(wpm)),
        ("Wrong keys", number(game.typing.wrong)),
        ("Accuracy", accuracy.map_or("-".into(), |n| format!("{n}%"))),
    ];
    for (y, (label, figure)) in (FIGURES.y + 1..).zip(lines) {
        screen.text(FIGURES.x + 2, y, label, Style::NORMAL);
        let x = FIGURES.x + FIGURES.width - 2 - figure.len();
        screen.text(x, y, &figure, THEME.key);
    }
}

/// A keyboard whose keys glow by how often they were missed, and the worst of them in words.
fn misses(screen: &mut Screen, typing: &Typing) {
    art::panel(screen, MISSES, "Missed keys");
    let missed = typing.most_missed();
    let worst = missed.first().map_or(0, |&(_, count)| count);
    for (y, (indent, plain, shifted)) in (MISSES.y + 1..).zip(KEYBOARD) {
        for (index, (key, shifted)) in plain.chars().zip(shifted.chars()).enumerate() {
            let on_key = missed.iter().filter(|(ch, _)| [key, shifted].contains(ch));
            let style = match on_key.map(|(_, count)| count).sum::<u32>() {
                0 => Color::LightBlue.ink(),
                count if 2 * count > worst => Color::White.on(Color::Red),
                _ => Color::Yellow.on(Color::Brown),
            };
            let x = MISSES.x + 2 + indent + 3 * index;
            screen.text(x, y, &format!(" {key} "), style);
        }
    }
    let mut line = Line::new(Style::NORMAL, "Most missed:");
    for (ch, count) in missed.iter().take(WORST) {
        line = line
            .then(THEME.key, format!(" {ch}"))
            .then(Style::NORMAL, format!(" ({count})"));
    }
    if missed.is_empty() {
        line = line.then(THEME.key, " none");
    }
    screen.line(MISSES.center(line.width()), MISSES.y + 6, &line);
}
