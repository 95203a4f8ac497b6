//! The words as running text. They stay where they are until a line is done, so that the eye can
//! read ahead and a key changes one cell.

use std::ops::Range;

use kit::{Color, Rect, Screen, Style};

use crate::race::Race;
use crate::view::battle::TYPED;

pub const ROWS: usize = 2;
const WIDEST: usize = 56;
const MISSED: Style = Color::Yellow.on(Color::Red);

/// Dots stand for the words beyond the `in_view`, of which the first is being typed.
pub fn draw(screen: &mut Screen, area: Rect, race: &Race, seat: usize, in_view: usize) {
    let area = area.middle(WIDEST.min(area.width.saturating_sub(2)), area.height);
    let (racer, current) = (&race.racers[seat], race.word_at(seat));
    let text = Vec::from_iter(race.words().chars());
    let lines = lines(&text, area.width).into_iter();
    let lines = lines.skip_while(|line| line.end <= racer.letters);
    let has_color = screen.look().has_color();
    for (y, line) in (area.y..area.bottom()).zip(lines) {
        let mut word = text[..line.start].iter().filter(|&&ch| ch == ' ').count();
        for (x, at) in (area.x..).zip(line) {
            let (ch, style) = match text[at] {
                ch if word < current => (ch, Color::Magenta.ink()),
                ch if at < racer.letters => (ch, TYPED),
                // Without colour, a marked letter would look like a typed one.
                ch if at == racer.letters && racer.wrong.is_some() => match has_color {
                    true => (ch, MISSED),
                    false => ('*', Style::BOLD),
                },
                ' ' if at == racer.letters => ('_', Style::BOLD),
                ch if word == current => (ch, Style::BOLD),
                ch if word < current + in_view || ch == ' ' => (ch, Color::LightGreen.ink()),
                _ => ('·', Style::FAINT),
            };
            screen.put(x, y, ch, style);
            word += usize::from(text[at] == ' ');
        }
    }
}

/// Breaks `text` after spaces, and inside a word only if it is wider than a line.
fn lines(text: &[char], width: usize) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let most = text.len().min(start + width.max(1));
        let space = text[start..most].iter().rposition(|&ch| ch == ' ');
        let end = (space.filter(|_| most < text.len())).map_or(most, |at| start + at + 1);
        lines.push(start..end);
        start = end;
    }
    lines
}
