//! A race on the screen: the lanes over the city, the racer's words under it, and a status line.

mod craft;
mod lanes;
mod large;
mod passage;

use kit::matches::{Game, Viewpoint};
use kit::widgets::title_bar;
use kit::{Color, Line, Rect, Screen, art};

use super::bars::{self, QUIT_BUTTON};
use crate::race::{IN_VIEW, Race, Status, seconds};

/// A window narrower than this has too little room for words in large letters.
const LEAST_WIDTH_FOR_LARGE: usize = 40;
/// The end of a racer's time is announced so many seconds ahead.
const LAST_SECONDS: u32 = 10;

pub fn draw(screen: &mut Screen, race: &Race, view: &Viewpoint) {
    title_bar(screen, "Typing Race");
    let body = screen.area().inset(0, 1);
    let small_desk = 1 + passage::ROWS;
    let has_large = body.width >= LEAST_WIDTH_FOR_LARGE
        && body.height >= race.racers.len() + small_desk + large::ROWS;
    let (sky, desk) = body.split_bottom(small_desk + usize::from(has_large) * large::ROWS);
    lanes::draw(screen, sky, race, view);
    if race.is_playing(view.seat) {
        let (top, rest) = desk.split_top(1);
        let (word, text) = rest.split_bottom(passage::ROWS);
        if !has_large {
            art::rule(screen, top.x, top.y, top.width, screen.theme().base);
        }
        if let Some(advice) = advice(screen, race, view) {
            screen.centered_line(top.y, &advice);
        }
        large::draw(screen, word, race, view.seat);
        // The countdown is no time to copy a line of words in.
        let in_view = if view.now.is_zero() { 1 } else { IN_VIEW };
        passage::draw(screen, text, race, view.seat, in_view);
    } else {
        verdict(screen, desk, race, view.seat);
    }
    status(screen, screen.area().split_bottom(1).1, race, view);
}

fn advice(screen: &Screen, race: &Race, view: &Viewpoint) -> Option<Line> {
    let (theme, racer) = (screen.theme(), &race.racers[view.seat]);
    let left = race.seconds_to_end(view.seat);
    Some(match race.wanted(view.seat)? {
        _ if view.now.is_zero() => Line::new(theme.key, " On your marks "),
        _ if left == 0 => Line::new(theme.key, " Time is up. "),
        wanted if racer.wrong.is_some() => {
            let key = match wanted {
                ' ' => "Space ".to_owned(),
                letter => format!("{letter} "),
            };
            Line::new(theme.error, " Oops! Next key: ").then(theme.key, key)
        }
        _ if left <= LAST_SECONDS => Line::new(theme.key, format!(" Seconds left: {left} ")),
        _ if view.is_player && race.word_at(view.seat) == 0 => {
            Line::new(theme.key, " Go! ").then(theme.text, "A space follows each word ")
        }
        _ => return None,
    })
}

/// Takes the place of the words for a racer who has stopped.
fn verdict(screen: &mut Screen, desk: Rect, race: &Race, seat: usize) {
    let (theme, racer) = (screen.theme(), &race.racers[seat]);
    let (headline, color, caption) = match (racer.status, race.place(seat)) {
        (Status::Finished(at), place) => {
            let caption = format!("Finished in {} at {} WPM", seconds(at), racer.wpm);
            match place {
                1 => ("WINNER!".to_owned(), Color::Brown, caption),
                _ => (ordinal(place).to_uppercase(), Color::Green, caption),
            }
        }
        _ => ("OUT".to_owned(), Color::Red, race.outcome(seat).summary),
    };
    let (above, below) = desk.split_top(1).1.split_bottom(desk.height.div_ceil(4));
    art::headline(screen, above, &headline, color, Color::Blue);
    screen.centered(below.y, &caption, theme.strong);
}

/// Leaves fields out as room runs short. Each keeps its width, so that none moves the others.
fn status(screen: &mut Screen, bar: Rect, race: &Race, view: &Viewpoint) {
    let (theme, racer) = (screen.theme(), &race.racers[view.seat]);
    let (mut inside, left) = (bar.inset(1, 0), race.seconds_left());
    screen.fill(bar, ' ', theme.bar);
    if view.is_player {
        let quit = bars::button_line(&[QUIT_BUTTON], theme.bar, theme.bar_key());
        let (rest, button) = inside.split_right(quit.width());
        screen.line(button.x, bar.y, &quit);
        bars::make_tappable(screen, button.x, bar.y, &[QUIT_BUTTON]);
        inside = rest;
    }
    let (word, words) = (race.word_at(view.seat) + 1, race.words().split(' ').count());
    let fields = [
        format!("{{{}:{:02}}}", left / 60, left % 60),
        format!("{{{}}}", ordinal(race.place(view.seat))),
        format!("WPM {{{:<3}}}", racer.wpm),
        format!("Word {{{word:>2}}} of {words}"),
        format!("Accuracy {{{:<4}}}", format!("{}%", racer.accuracy())),
    ];
    let lines = (1..=fields.len())
        .rev()
        .map(|count| fields[..count].join("  "));
    let mut lines = lines.map(|text| Line::marked(&text, theme.bar, theme.bar_key()));
    let fitting = lines.find(|line| line.width() < inside.width);
    screen.line(inside.x, bar.y, &fitting.unwrap_or_default());
}

/// For the few places that a race has.
fn ordinal(place: usize) -> String {
    let ending = match place {
        1 => "st",
        2 => "nd",
        3 => "rd",
        _ => "th",
    };
    format!("{place}{ending}")
}
