//! The last row: the keys that work now, the story's name and the time left.

use kit::{Key, Line, Rect, Screen, Size};

/// The columns that the keys leave for the time left, and those that the name leaves.
const LEAST_STATUS: usize = 5;
const FULL_STATUS: usize = 13;
const GAP: usize = 2;

/// A text such as `{Esc} Menu`, and the key that a tap on it stands for.
pub type Hint = (&'static str, Key);

pub const MENU: Hint = ("{Esc} Menu", Key::Esc);
pub const BACK: Hint = ("{Esc} Back", Key::Esc);
pub const EXIT: Hint = ("{^X} Exit", Key::Ctrl('x'));
pub const EARLIER: Hint = ("{PgUp} Earlier", Key::PageUp);

/// The last of `hints` go where room is short, and so does `title`.
pub fn draw(screen: &mut Screen, story_width: usize, hints: &[Hint], title: &str) {
    let theme = screen.theme();
    let foot = screen.area().split_bottom(1).1;
    screen.fill(foot, ' ', theme.faint);
    let width = story_width.max(Size::STANDARD.width);
    let mut free = foot.middle(width, 1).inset(1, 0);
    for &(hint, key) in hints {
        let line = Line::marked(hint, theme.faint, theme.key);
        if line.width() + LEAST_STATUS > free.width {
            break;
        }
        screen.line(free.x, free.y, &line);
        screen.button(Rect::new(free.x, free.y, line.width(), 1), key);
        free = free.split_left(line.width() + GAP).1;
    }
    let length = title.chars().count();
    if length + GAP + FULL_STATUS <= free.width {
        let room = free.split_right(FULL_STATUS).0;
        let x = foot.center(length).clamp(room.x + 1, room.right() - length);
        let end = screen.text(x, free.y, title, theme.heading);
        free = free.split_left(end - free.x).1;
    }
    screen.reserve_status(free, theme.faint);
}
